import { expect } from 'vitest';
import type { Workspace } from '../../src/workspace';

/** An asset's columns as `name <- asset.column + asset.column`, with dbt's id prefixes left out. */
export function columnsOf(workspace: Workspace, name: string): string[] {
  const asset = assetOf(workspace, name);
  return asset.columns.map(({ name: column, sources }) => {
    const hops = sources.map((hop) => `${short(hop.asset ?? '?')}.${hop.column}`);
    return hops.length > 0 ? `${column} <- ${hops.join(' + ')}` : String(column);
  });
}

export function assetOf(workspace: Workspace, name: string) {
  const graph = workspace.graph();
  const ids = graph.find(name);
  expect(ids, `the assets named ${name}`).toHaveLength(1);
  const asset = graph.asset(ids[0] ?? '');
  if (!asset) throw new Error(`No asset is named ${name}.`);
  return asset;
}

export function upstreamOf(workspace: Workspace, name: string): string[] {
  return workspace.graph().upstream(assetOf(workspace, name).id).map(short).sort();
}

/** Every fault as `file:line code name`. */
export function faultsOf(workspace: Workspace): string[] {
  return workspace
    .files()
    .flatMap((path) => (workspace.summary(path)?.faults ?? []).map((fault) => ({ path, ...fault })))
    .map(({ path, line, code, name, guessed }) =>
      `${path}:${line} ${code} ${name ?? ''}${guessed ? ' (guessed)' : ''}`.trim(),
    );
}

/** How many files or nodes an edit has analysed again, by the time that the graph is up to date. */
export function analysedAfter(workspace: Workspace, edit: () => void): number {
  workspace.graph();
  const before = workspace.stats.analysed;
  edit();
  workspace.graph();
  return workspace.stats.analysed - before;
}

function short(id: string): string {
  return id.replace(/^(?:model|source|seed|snapshot)\.shop\./, '');
}
