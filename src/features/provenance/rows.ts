import type { Input, Scope } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import type { Role } from '../../model/role';
import type { Clause } from '../../protocol';
import { groupBy, reach, uniqueBy } from '../../support/collections';
import type { Span } from '../../text/span';
import { neighbours, scopeName, writerFiles } from '../assets';
import type { Context } from '../context';
import { documentAt, locate, outputsFor, type Unit } from '../document';
import { perFile } from '../remembered';
import { bodyOf, clausesOf } from '../sql/clauses';
import { joinsOf } from '../sql/joins';
import { writtenAt, type Written } from './steps';

/** A clause that decides which rows come out. */
export interface RowChoice extends Written {
  /** As SQL: `where status = 'paid'`, `left join customers c on …`. */
  readonly text: string;
  /** The CTE or subquery that holds it. */
  readonly owner: string | undefined;
}

export interface RowChoices {
  /** The nearest few. */
  readonly choices: readonly RowChoice[];
  /** How many more there are in the same files. */
  readonly undescribed: number;
  /** Upstream assets that choose rows too, and were not looked into. */
  readonly unopened: readonly AssetId[];
}

/** What chose the rows of some scopes, in their own script and upstream. `route` is the assets that a value came through. */
export function rowChoicesOfScopes(
  context: Context,
  unit: Unit,
  scopes: readonly Scope[],
  route: readonly AssetId[] = [],
): RowChoices {
  const feeding = feedingScopes(scopes);
  const tables = feeding.flatMap(({ kind, table, inputs }) =>
    kind === 'table' && inputs.length === 0 && table?.asset !== undefined ? [table.asset] : [],
  );
  return withUpstream(context, localChoices(context, unit, feeding), tables, route);
}

export function rowChoicesOfAsset(context: Context, asset: AssetId, route: readonly AssetId[]): RowChoices {
  return withUpstream(context, { choices: [], undescribed: 0 }, [asset], route);
}

const MAX_FILES_OPENED = 4;
const ENOUGH = 3;
const rememberChoices = perFile<LocalChoices[]>();

type LocalChoices = Omit<RowChoices, 'unopened'>;

function withUpstream(
  context: Context,
  local: LocalChoices,
  assets: readonly AssetId[],
  route: readonly AssetId[],
): RowChoices {
  const graph = context.graph();
  const upstream = reach(assets, (id) => neighbours(graph, id, 'upstream'));
  const onRoute = new Set(route.filter((id) => upstream.has(id)));
  const unopened: AssetId[] = [];
  const [near, far]: [RowChoice[], RowChoice[]] = [[...local.choices], []];
  let { undescribed } = local;
  let opened = 0;
  for (const asset of new Set([...onRoute, ...upstream])) {
    const has = (test: (role: Role) => boolean): boolean =>
      graph.writers(asset).some(({ rowSources }) => rowSources.some(({ role }) => test(role)));
    if (!has((role) => role !== 'sort')) continue;
    const wanted = near.length + far.length < ENOUGH || (onRoute.has(asset) && has((role) => role === 'filter'));
    if (!wanted || opened >= MAX_FILES_OPENED) {
      unopened.push(asset);
      continue;
    }
    for (const path of writerFiles(graph, asset).slice(0, MAX_FILES_OPENED)) {
      opened++;
      for (const found of rememberChoices(context, path, asset, () => choicesInFile(context, path, asset))) {
        for (const choice of found.choices) (onRoute.has(asset) ? near : far).push(choice);
        undescribed += found.undescribed;
      }
    }
  }
  // A filter on the value's own way explains a wrong number most often, then a join, and last a grouping or a limit.
  const all = [...near, ...far];
  const ranked = [...near.filter(isFilter), ...all.filter(dropsRows), ...all];
  return { choices: uniqueBy(ranked, ({ path, line, text }) => `${path}:${line}:${text}`), undescribed, unopened };
}

function isFilter({ text }: RowChoice): boolean {
  return /^(where|having|qualify)/.test(text);
}

function dropsRows({ text }: RowChoice): boolean {
  return !/^(group|distinct|limit)/.test(text);
}

function choicesInFile(context: Context, path: string, asset: AssetId): LocalChoices[] {
  const document = documentAt(context, path);
  return [...groupBy(document ? outputsFor(document, asset) : [], ({ unit }) => unit)].map(([unit, own]) => {
    const found = localChoices(context, unit, feedingScopes(own.map(({ output }) => output.scope)));
    // The incremental run repeats the clauses of the full one.
    return unit.variant === 'incremental' ? { ...found, undescribed: 0 } : found;
  });
}

/** A subquery in WHERE is shown as part of that clause, so its own clauses are left out. */
function feedingScopes(scopes: readonly Scope[]): Scope[] {
  const feeds = ({ use }: Input): boolean => use === 'from' || use === 'branch' || use === 'earlier';
  return [...reach(scopes, ({ inputs }) => inputs.filter(feeds).map(({ scope }) => scope))];
}

const KEYWORDS: Partial<Record<Clause['kind'], string>> = {
  where: 'where',
  having: 'having',
  qualify: 'qualify',
  limit: 'limit',
  group: 'group by',
  distinct: 'distinct',
};

/** A long query has hundreds, and putting each into words would cost more than the rest of a hover. */
const MAX_DESCRIBED = 8;

function localChoices(context: Context, unit: Unit, scopes: readonly Scope[]): LocalChoices {
  const choices: RowChoice[] = [];
  let undescribed = 0;
  let dropping = 0;
  for (const scope of scopes) {
    const known = dropping >= MAX_DESCRIBED ? plainCount(scope) : undefined;
    undescribed += known ?? 0;
    if (known !== undefined) continue;
    for (const { text, span } of [
      ...clauseChoices(unit, scope),
      ...joinChoices(context, unit, scope),
      ...setChoices(scope),
    ]) {
      const choice = { ...writtenAt(unit, locate(unit, span)), text, owner: ownerName(scope) };
      choices.push(choice);
      if (dropsRows(choice)) dropping++;
    }
  }
  return { choices, undescribed };
}

/** The number of a select's choices, when its tree alone tells. WHERE may hold nothing but the keys of comma joins. */
function plainCount(scope: Scope): number | undefined {
  const node = bodyOf(scope);
  const joins = scope.inputs.filter(({ join }) => join);
  if (node?.kind !== 'select' || node.hierarchy || joins.some(({ join }) => !join?.node.on)) return undefined;
  const { where, groupBy, having, qualify, limit, distinct, distinctOn } = node;
  return joins.length + [where, groupBy, having, qualify, limit, distinct || distinctOn].filter(Boolean).length;
}

function ownerName({ name, table, owner }: Scope): string | undefined {
  return (table ? undefined : name) ?? (owner && ownerName(owner));
}

interface Choice {
  readonly text: string;
  readonly span: Span;
}

function clauseChoices(unit: Unit, scope: Scope): Choice[] {
  return clausesOf(unit, scope, { windows: false }).flatMap(({ kind, text, span }) => {
    const keyword = KEYWORDS[kind];
    return keyword ? [{ text: `${keyword} ${text}`.trim(), span }] : [];
  });
}

function joinChoices(context: Context, unit: Unit, scope: Scope): Choice[] {
  return [...joinsOf(unit, scope)].map(([input, join]) => {
    const { table, placement } = input.scope;
    const name = table || placement === 'cte' ? scopeName(context, unit, input.scope) : undefined;
    const alias = input.alias?.text === name ? undefined : input.alias?.text;
    const relation = [name, alias].filter(Boolean).join(' ') || '(…)';
    const condition = join.keys.length > 0 ? ` on ${join.keys.join(' and ')}` : '';
    return { text: `${join.type === 'inner' ? '' : `${join.type} `}join ${relation}${condition}`, span: input.span };
  });
}

function setChoices(scope: Scope): Choice[] {
  const node = bodyOf(scope);
  if (node?.kind !== 'set' || node.operator === 'union') return [];
  return node.branches.slice(1).map(({ span }) => ({ text: `${node.operator} (…)`, span }));
}
