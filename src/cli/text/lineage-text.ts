import { isCheckKind } from '../../model/asset';
import type { AssetReport, Hop, LineageReport, ReportedProblem } from '../../protocol';
import { style } from '../output';
import { treeText, withRole, type Branch } from './tree';

type NameOf = (assetId: string) => string;

/** Longer names push their own arrow out, not every other. */
const WIDEST_NAME = 32;

export function lineageText({ assets, problems }: LineageReport, outsideName: NameOf): string {
  const names = new Map(assets.map(({ id, name }) => [id, name]));
  const nameOf: NameOf = (id) => names.get(id) ?? outsideName(id);
  const defined = assets.filter((asset) => asset.file !== null);
  const trees = defined.filter((asset) => !isBareCheck(asset)).map((asset) => treeText(assetTree(asset, nameOf)));
  const checks = defined.length - trees.length;
  if (checks > 0)
    trees.push(style.dim(`Tests and contracts with no columns of their own: ${checks} (--format json lists them)`));
  const blocks = trees.length > 0 ? trees : ['No lineage was found. "headwater doctor" says what was read.'];
  if (problems.length > 0) blocks.push(problems.map(problemLine).join('\n'));
  return `${blocks.join('\n\n')}\n`;
}

function isBareCheck({ kind, columns }: AssetReport): boolean {
  return isCheckKind(kind) && columns.length === 0;
}

function assetTree(asset: AssetReport, nameOf: NameOf): Branch {
  const { name, kind, file, complete, columns, rowSources, upstream } = asset;
  const about = style.dim([kind, file !== name && file].filter(Boolean).join(', '));
  const width = Math.min(
    WIDEST_NAME,
    columns.reduce((widest, column) => Math.max(widest, columnName(column).length), 0),
  );
  const named = new Set([...columns.flatMap((column) => column.sources), ...rowSources].map((hop) => hop.asset));
  const others = upstream.filter((id) => !named.has(id));
  return {
    label: `${style.bold(name)}  ${about}${complete ? '' : `  ${style.warning('incomplete')}`}`,
    children: [
      ...columns.map((column) => columnTree(column, width, nameOf)),
      ...rowTree(rowSources, nameOf),
      ...(others.length > 0
        ? [{ label: `${style.dim(named.size > 0 ? 'also reads' : 'reads')} ${others.map(nameOf).join(', ')}` }]
        : []),
    ],
  };
}

function columnName({ name }: AssetReport['columns'][number]): string {
  return name ?? '(no name)';
}

function columnTree(column: AssetReport['columns'][number], width: number, nameOf: NameOf): Branch {
  const sources = column.sources.map((hop) => `${style.dim('←')} ${withRole(hopName(hop, nameOf), hop.role)}`);
  const name = columnName(column).padEnd(width);
  const [first = '', ...others] = sources;
  return {
    label: `${name} ${first}`.trimEnd(),
    continued: others.map((source) => `${' '.repeat(name.length)} ${source}`),
  };
}

function rowTree(rowSources: readonly Hop[], nameOf: NameOf): Branch[] {
  const roles = [...new Set(rowSources.map((hop) => hop.role))];
  const children = roles.map((role) => {
    const names = rowSources.filter((hop) => hop.role === role).map((hop) => hopName(hop, nameOf));
    return { label: `${style.dim(role.padEnd(6))} ${[...new Set(names)].join(', ')}` };
  });
  return children.length > 0 ? [{ label: style.dim('rows chosen by'), children }] : [];
}

function hopName({ asset, column, path, candidates = [] }: Hop, nameOf: NameOf): string {
  const name = path ? `${column} ${style.dim(`(${path})`)}` : column;
  if (asset !== null) return `${nameOf(asset)}.${name}`;
  return `${name} ${style.warning(candidates.length > 0 ? `(of ${candidates.map(nameOf).join(' or ')})` : '(table unknown)')}`;
}

export function problemLine({ file, line, severity, code, message }: ReportedProblem): string {
  const colour = severity === 'error' || severity === 'warning' ? style[severity] : style.info;
  return `${file}:${line}: ${colour(severity)}: ${message} ${style.dim(`[${code}]`)}`;
}
