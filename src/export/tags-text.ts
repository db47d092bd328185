import type { TagPlace, TagSpread, TagsReport, TagStep } from '../protocol';
import { csvCell } from './csv';

const HEADER = ['tag', 'section', 'asset', 'kind', 'column', 'how', 'from', 'path', 'file', 'line'];

/** Where tags go, for people, in the terminal and in the editor. */
export function tagsText({ tags }: TagsReport): string {
  if (tags.length === 0) return 'No column has a tag. Set one in dbt, SQL or headwater.yml.\n';
  return `${tags.flatMap(spreadBlocks).join('\n\n')}\n`;
}

export function tagsCsv({ tags }: TagsReport): string {
  const rows = tags.flatMap(({ tag, origins, paths, filters, gaps }) => {
    const row = (section: string, place: TagPlace, how: string, path: readonly TagStep[] = []): string[] => [
      ...[tag, section, place.name, place.kind, place.column ?? '', how],
      ...[path[0] ? nameOf(path[0]) : '', pathWords(path), place.file ?? '', String(place.line ?? '')],
    ];
    return [
      ...origins.map((origin) => row('origin', origin, origin.set)),
      ...paths.map((path) => row('path', path, path.handling, path.path)),
      ...filters.map((filter) => row('filter', filter, filter.role, filter.path)),
      ...gaps.map((gap) => row('gap', gap, gap.reason)),
    ];
  });
  return [HEADER, ...rows].map((row) => `${row.map(csvCell).join(',')}\r\n`).join('');
}

function spreadBlocks({ tag, sensitive, origins, paths, filters, gaps }: TagSpread): string[] {
  const assets = new Set(paths.map(({ asset }) => asset)).size;
  return [
    `${tag}${sensitive ? ' (sensitive)' : ''} reaches ${assets} ${assets === 1 ? 'asset' : 'assets'}`,
    ...section('Set on', origins, ({ set }) => `, ${set}`),
    ...section(
      'Values reach',
      paths,
      ({ kind, handling, path }) => ` (${kind}), ${handling}\n      ${pathWords(path)}`,
    ),
    ...section('Only chooses rows of', filters, ({ role, path }) => `, in a ${role}\n      ${pathWords(path)}`),
    ...section('Gaps', gaps, ({ reason }) => `: ${reason}`),
  ];
}

function section<Item extends TagPlace>(title: string, items: readonly Item[], rest: (item: Item) => string): string[] {
  const lines = items.map(
    (item) =>
      `  ${item.file === null ? '(warehouse)' : `${item.file}:${item.line ?? 1}`}  ${nameOf(item)}${rest(item)}`,
  );
  return lines.length > 0 ? [[`${title} (${lines.length})`, ...lines].join('\n')] : [];
}

function nameOf({ name, column }: Pick<TagStep, 'name' | 'column'>): string {
  return column === null ? name : `${name}.${column}`;
}

function pathWords(path: readonly TagStep[]): string {
  return path
    .map((step) => nameOf(step) + (step.handling && step.handling !== 'copied' ? ` (${step.handling})` : ''))
    .join(' → ');
}
