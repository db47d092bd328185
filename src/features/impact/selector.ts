import type { ImpactReport } from '../../protocol';

const BUILT_NODE = /^(?:model|seed|snapshot)\.[^.]+\.(.+)$/;

/** The dbt command that rebuilds only the nodes whose result may differ, if there are any. */
export function rebuildCommand({ changes, findings }: ImpactReport): string | undefined {
  const nameOf = ({ asset }: { asset: string }): string[] => BUILT_NODE.exec(asset)?.slice(1) ?? [];
  const remaining = changes.filter(({ kind }) => kind !== 'asset-removed');
  const edited = remaining.flatMap((change) =>
    change.kind === 'asset-renamed' && change.to ? nameOf(change).map(() => change.to ?? '') : nameOf(change),
  );
  const names = [...new Set([...edited, ...findings.flatMap(nameOf)])].sort();
  const refresh = findings.some(({ fullRefresh }) => fullRefresh) ? ' --full-refresh' : '';
  return names.length === 0 ? undefined : `dbt build --select ${names.map(shellWord).join(' ')}${refresh}`;
}

/** A model is named by its file, which may hold anything. */
function shellWord(name: string): string {
  return /^\w[\w.-]*$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
}
