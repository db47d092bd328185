import type { AssetId } from '../../model/asset';
import type { Flow } from '../../model/flow';
import type { CardEdge } from '../../protocol';
import { uniqueBy } from '../../support/collections';
import { clip } from '../../support/words';
import { LineIndex } from '../../text/line-index';
import { textOf } from '../../text/span';
import type { Context } from '../context';
import { locatePlace } from '../document';
import { evidenceFacts } from './facts';

interface Use {
  readonly asset: AssetId;
  readonly line: number | undefined;
  readonly flow: Flow;
}

/** One edge for each upstream asset on show, however many statements or warehouses speak of it. */
export function edgesInto(context: Context, to: AssetId, shown: ReadonlySet<AssetId>, detailed: boolean): CardEdge[] {
  const graph = context.graph();
  const target = graph.asset(to);
  const usesOf = (asset: AssetId): Use[] =>
    graph
      .flowsBetween(asset, to)
      .map((flow) => ({ asset, flow, line: flow.upstream.find((use) => use.asset === asset)?.line }));
  const isView = /view$/.test(target?.materialized ?? target?.kind ?? '');
  // The graph no longer walks the flows into what was dropped.
  const candidates = target?.status === 'dropped' ? [...shown] : graph.upstream(to);
  return candidates
    .filter((from) => from !== to && shown.has(from))
    .map((from) => ({ from, own: usesOf(from) }))
    .filter(({ own }) => own.length > 0)
    .map(({ from, own }) => ({
      id: `${from}>${to}`,
      from,
      to,
      use: own.every(onlyChoosesRows) ? 'filter' : 'flow',
      label: operationsOf(own),
      viewDependency: isView || own.some(({ flow }) => flow.operation === 'dependency') || undefined,
      origin: originOf(own),
      ...(detailed ? evidenceOf(context, own) : {}),
    }));
}

function onlyChoosesRows({ asset, flow }: Use): boolean {
  const feeds = flow.columns.some(({ sources }) =>
    sources.some((hop) => hop.asset === asset || hop.candidates?.includes(asset)),
  );
  return !feeds && flow.incomplete.length === 0 && flow.rowSources.some((hop) => hop.asset === asset);
}

const WORTH_A_LABEL: ReadonlySet<string> = new Set(['insert', 'update', 'delete', 'merge', 'copy', 'call']);

function operationsOf(uses: readonly Use[]): string | undefined {
  return (
    [...new Set(uses.map(({ flow }) => flow.operation))].filter((name) => WORTH_A_LABEL.has(name)).join(', ') ||
    undefined
  );
}

function originOf(uses: readonly Use[]): CardEdge['origin'] {
  const origins = new Set(uses.map(({ flow }) => flow.evidence.origin));
  if (origins.has('warehouse')) return origins.has('code') ? 'both' : 'warehouse';
  if (origins.has('code')) return 'code';
  return origins.has('declared') ? 'declared' : 'imported';
}

function evidenceOf(context: Context, uses: readonly Use[]): Pick<CardEdge, 'sql' | 'location' | 'facts'> {
  const written =
    uses.find(({ flow }) => flow.evidence.origin === 'code') ?? uses.find(({ flow }) => flow.evidence.place);
  const place = written?.flow.evidence.place;
  const recorded = uses.find(({ flow }) => flow.evidence.sql)?.flow.evidence.sql;
  const facts = uses.flatMap(({ flow }) => evidenceFacts(flow.evidence));
  return {
    sql: (written && statementText(context, written)) ?? (recorded && clip(recorded, MAX_SQL)),
    location: place && locatePlace(context, { file: place.file, line: written.line ?? place.line }),
    facts: facts.length > 0 ? uniqueBy(facts, ({ label, value }) => `${label}:${value}`) : undefined,
  };
}

const MAX_SQL = 3000;
const LINES_BEFORE = 20;
const LINES_AFTER = 10;

/** The whole statement or, of a long one, the lines around the use. */
function statementText(context: Context, { flow, line }: Use): string | undefined {
  const { place } = flow.evidence;
  const statement =
    place &&
    context.workspace
      .summary(place.file)
      ?.flows.find((own) => own.target === flow.target && own.evidence.place?.line === place.line);
  const text = statement && context.workspace.text(place.file);
  if (!statement || text === undefined) return undefined;
  const span = statement.span.end > statement.span.start ? statement.span : { start: 0, end: text.length };
  if (span.end - span.start <= MAX_SQL) return textOf(text, span).trim();
  const lines = new LineIndex(text);
  const use = (line ?? place.line) - 1;
  const start = Math.max(span.start, lines.offsetAt({ line: use - LINES_BEFORE, character: 0 }));
  const end = Math.min(span.end, lines.offsetAt({ line: use + LINES_AFTER, character: 0 }));
  return `${start > span.start ? '-- …\n' : ''}${clip(text.slice(start, end).trimEnd(), MAX_SQL)}${end < span.end ? '\n-- …' : ''}`;
}
