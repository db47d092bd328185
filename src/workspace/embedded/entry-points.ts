import { unreadCode, type EntryPoint } from '../../embedded';
import type { AssetFacts, AssetId } from '../../model/asset';
import type { FlowColumn } from '../../model/flow';
import { lastBy } from '../../support/collections';
import { dataQuery, readText, type State } from '../state';
import type { StatementSummary } from '../types';
import { fingerprintOf } from '../units/fingerprint';
import { flowOf } from '../units/flows';
import { Locator } from '../units/locator';
import { Reads } from '../units/reads';
import { EMPTY_RESULT, unitQuery, type UnitResult } from '../units/unit';
import { codeHost, entryPointsOf } from './code-host';
import { columnsOf, consumerFacts, consumersOf, entryId, writesRows } from './consumers';

/** Something that an entry point calls: a function that holds queries, or a route. */
interface Callee {
  readonly id: AssetId;
  readonly path: string;
  /** What it returns. `*` stands for columns that are not known. */
  readonly columns: readonly string[];
  /** The tables that it writes, with the columns whose values come from the code. */
  readonly writes: readonly { readonly table: AssetId; readonly columns: readonly string[] }[];
}

/** The assets of a file of application code. They are made after its unit, since they take in other files' results. */
export function codeResult(state: State, path: string): UnitResult {
  const entries = entryPointsOf(state, path);
  const fault = unreadCode(path, codeHost(state));
  const text = readText(state, path) ?? '';
  const locator = new Locator(path, text);
  const own = state.engine.get(unitQuery, path).flows;
  const assets: AssetFacts[] = [];
  const flows: StatementSummary[] = [];
  const upstreamFiles: string[] = [];
  for (const entry of entries) {
    const id = entryId(entry);
    const callees = [...functionsOf(state, entry), ...routesOf(state, entry)].filter((callee) => callee.id !== id);
    const links = linksOf(entry, callees, locator);
    flows.push(...links);
    upstreamFiles.push(...callees.map((callee) => callee.path).filter((other) => other !== path));
    assets.push(
      consumerFacts({ id, name: entry.name, kind: entry.kind }, [...own, ...links], {
        origin: 'code',
        place: locator.place(entry.span),
      }),
    );
  }
  for (const consumer of new Map(consumersOf(state, path).map((each) => [each.id, each])).values()) {
    const first = own.find(
      ({ target, upstream }) => target === consumer.id || upstream.some(({ asset }) => asset === consumer.id),
    );
    if (first && !assets.some(({ id }) => id === consumer.id))
      assets.push(consumerFacts(consumer, own, first.evidence));
  }
  const problems =
    fault === undefined
      ? []
      : [locator.problem({ code: 'unsupported', severity: 'info', message: fault, span: { start: 0, end: 0 } })];
  // Any of the text may name a table in a way that is not read.
  return { ...EMPTY_RESULT, assets, flows, upstreamFiles, problems, fingerprint: fingerprintOf([text]) };
}

/** An entry point is downstream of all that it calls, since it fails with them. A route is also upstream of what they write. */
function linksOf(entry: EntryPoint, callees: readonly Callee[], locator: Locator): StatementSummary[] {
  const id = entryId(entry);
  const link = (
    target: AssetId,
    operation: string,
    source: AssetId | undefined,
    names: readonly string[],
  ): StatementSummary => {
    const reads = new Reads();
    const line = locator.line(entry.span);
    if (source !== undefined) reads.addAsset({ asset: source, line });
    const columns = names.map((name): FlowColumn => ({
      name,
      line,
      sources: [{ asset: source ?? null, column: name, role: 'identity' }],
    }));
    return { ...flowOf({ locator, evidence: { origin: 'code' } }, entry.span, target, operation, reads), columns };
  };
  const writes = entry.kind === 'api' ? callees.flatMap((callee) => callee.writes) : [];
  return [
    ...callees.map((callee) => link(id, 'read', callee.id, callee.columns)),
    ...writes.map(({ table, columns }) => link(table, 'write', id, columns)),
    ...(entry.incomplete.length > 0 ? [{ ...link(id, 'read', undefined, []), incomplete: entry.incomplete }] : []),
  ];
}

function functionsOf(state: State, { queries }: EntryPoint): Callee[] {
  const callees = queries.flatMap(({ path, index }) => calleesIn(state, path)[index] ?? []);
  return lastBy(callees, ({ id }) => id);
}

function routesOf(state: State, { requests, root }: EntryPoint): Callee[] {
  return requests.map(({ name, routePath }) => {
    const route = entryPointsOf(state, routePath).find((entry) => entry.name === name);
    const columns = route ? functionsOf(state, route).flatMap((callee) => callee.columns) : [];
    return { id: entryId({ kind: 'api', name, root }), path: routePath, columns: [...new Set(columns)], writes: [] };
  });
}

/** One for each query of a file. It holds no positions, so that moving a query does not disturb the pages that use it. */
const calleesIn = dataQuery((state, path): (Callee | undefined)[] => {
  const { flows } = state.engine.get(unitQuery, path);
  return consumersOf(state, path).map(({ id }) => {
    const reading = flows.filter(({ target }) => target === id);
    const { columns = [], open } = columnsOf(id, reading);
    const writes = flows
      .filter((flow) => writesRows(flow) && flow.upstream.some(({ asset }) => asset === id))
      .map((flow) => ({ table: flow.target, columns: columnsOf(id, [flow]).columns?.map(({ name }) => name) ?? [] }));
    const names = [...columns.map(({ name }) => name), ...(open === undefined ? [] : ['*'])];
    return reading.length + writes.length > 0 ? { id, path, columns: names, writes } : undefined;
  });
});
