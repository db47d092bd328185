import { metricsOf, type Asset } from '../../graph';
import type { Column, Reference, Scope } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import { COMMANDS } from '../../protocol';
import { groupBy, reach } from '../../support/collections';
import { count, kindWords, sentence, shortList } from '../../support/words';
import { scopeName } from '../assets';
import type { Context } from '../context';
import { locatePlace, type Unit } from '../document';
import { bold, code, commandLink, dotted, link, plain } from '../markdown';
import { rowChoicesOfScopes } from '../provenance/rows';
import { allColumns } from '../sql/columns';
import { gapsOf } from '../sql/gaps';
import type { Subject } from '../subject';
import { assetTags } from '../tags/shown';
import { descriptionOf, doubtsSection, footer, lineageLink, rowsSection, section, tagList } from './parts';

const MAX_COLUMNS = 16;
const MAX_INPUTS = 5;

interface ListedColumn {
  readonly name: string | null;
  readonly type?: string | undefined;
}

/** A table, CTE or subquery. */
export function scopeHover(
  context: Context,
  subject: Subject,
  unit: Unit,
  scope: Scope,
): (string | undefined)[] | undefined {
  const { table } = scope;
  const asset = table?.asset === undefined ? undefined : context.graph().asset(table.asset);
  if (asset && (asset.defined || scope.kind === 'target')) return assetHover(context, subject, asset.id);
  const name = table ? scopeName(context, unit, scope) : scope.name;
  const inputs = scope.inputs.flatMap((input) =>
    input.scope.table || input.scope.placement === 'cte' ? (scopeName(context, unit, input.scope) ?? []) : [],
  );
  const columns = table?.schema && scope.kind === 'target' ? table.schema.columns : allColumns(scope);
  return [
    dotted([name && `${bold(name)}${aliasOf(subject, name)}`, scopeKind(scope), columnCount(columns)]),
    columnList(columns),
    table
      ? undefined
      : section('Reads', inputs.length > 0 ? [shortList([...new Set(inputs)].map(code), MAX_INPUTS)] : []),
    rowsSection(context, subject, rowChoicesOfScopes(context, unit, [scope])),
    doubtsSection([
      ...unknownColumns(context, unit, scope.columns),
      ...gapsOf(unit, scope).map(({ reason }) => reason),
    ]),
    footer([asset && reachOf(context, asset.id), lineageLink(context, subject), copyLink(context, subject, scope)]),
  ];
}

export function assetHover(context: Context, subject: Subject, id: AssetId): (string | undefined)[] | undefined {
  const asset = context.graph().asset(id);
  if (!asset) return undefined;
  const built = asset.materialized === asset.kind ? undefined : asset.materialized;
  const kind = [asset.status, kindWords(asset.kind), built && `(${kindWords(built)})`];
  const columns = asset.open === undefined ? asset.columns : [...asset.columns, { name: '*' }];
  return [
    dotted([
      link(bold(asset.name), locatePlace(context, asset.place)) + aliasOf(subject, asset.name),
      plain(kind.filter(Boolean).join(' ')),
      columnCount(columns),
    ]),
    descriptionOf(asset.description),
    columnList(columns),
    assetFacts(context, asset),
    doubtsSection([...new Set([asset.open ?? [], asset.incomplete].flat().map(sentence))]),
    footer([reachOf(context, id), lineageLink(context, subject)]),
  ];
}

export function starHover(
  context: Context,
  unit: Unit,
  star: Extract<Reference, { kind: 'star' }>,
): (string | undefined)[] {
  const columns = star.bindings.map(({ column }) => column);
  if (columns.length === 0) return [dotted([bold('*'), 'names no column here'])];
  const groups = [...groupBy(star.bindings, ({ input, column }) => input ?? column.scope).values()];
  const limit = Math.max(4, Math.floor(MAX_COLUMNS / groups.length));
  const items = groups.map((bindings) => {
    const [first] = bindings;
    const owner = first && (scopeName(context, unit, first.column.scope) ?? first.input?.alias?.text);
    return `${plain(owner ?? 'subquery')}: ${
      columnList(
        bindings.map(({ column }) => column),
        limit,
      ) ?? 'all of its columns'
    }`;
  });
  const rest = items.length > MAX_INPUTS ? `and ${items.length - MAX_INPUTS} more` : undefined;
  return [
    dotted([bold('*'), columnCount(columns)]),
    section('From', items.slice(0, MAX_INPUTS), rest),
    doubtsSection(unknownColumns(context, unit, columns)),
  ];
}

function aliasOf({ meaning }: Subject, name: string): string {
  const alias = meaning.kind === 'alias' ? meaning.input.alias?.text : undefined;
  return alias === undefined || alias === name ? '' : ` as ${bold(alias)}`;
}

function scopeKind({ table, placement, kind }: Scope): string {
  if (table) return plain(`${table.temporary ? 'temporary ' : ''}${kindWords(table.kind)}`);
  if (placement === 'cte') return 'CTE';
  if (kind === 'function') return 'table function';
  return kind === 'select' || kind === 'set' ? 'subquery' : kind;
}

function columnCount(columns: readonly ListedColumn[]): string | undefined {
  const known = columns.filter(({ name }) => name !== '*').length;
  if (known === columns.length) return known > 0 ? count(known, 'column') : undefined;
  return known > 0 ? `at least ${count(known, 'column')}` : 'columns not known';
}

function columnList(columns: readonly ListedColumn[], limit = MAX_COLUMNS): string | undefined {
  const items = columns
    .filter(({ name }) => name !== '*')
    .map(({ name, type }) => `${name === null ? '*unnamed*' : code(name)}${type ? ` ${plain(type)}` : ''}`);
  return items.length > 0 ? shortList(items, limit) : undefined;
}

function unknownColumns(context: Context, unit: Unit, columns: readonly Column[]): string[] {
  const wildcards = (among: readonly Column[]): Column[] => among.filter(({ wildcard }) => wildcard);
  const tables = [...reach(wildcards(columns), ({ sources }) => wildcards(sources.map(({ column }) => column)))]
    .filter(({ scope, sources }) => scope.table && sources.length === 0)
    .map(({ scope }) => ({ name: scopeName(context, unit, scope) ?? '', reason: scope.table?.schema?.open }));
  const undescribed = [...new Set(tables.flatMap(({ name, reason }) => (reason === undefined ? [name] : [])))];
  const remedy = 'Add the DDL to the workspace, or name a file in the headwater.schema setting.';
  return [
    ...new Set(tables.flatMap(({ reason }) => (reason === undefined ? [] : [sentence(reason)]))),
    ...(undescribed.length > 0 ? [`Nothing lists the columns of ${shortList(undescribed, 3)}. ${remedy}`] : []),
  ];
}

function assetFacts(context: Context, asset: Asset): string | undefined {
  const { name, relation, owners, rowCount, usage, lastWrittenAt } = asset;
  const address = relation && [relation.database, relation.schema, relation.name].filter(Boolean).join('.');
  return (
    dotted([
      address && address.toLowerCase() !== name.toLowerCase() ? code(address) : undefined,
      owners?.length ? `owned by ${plain(shortList(owners, 2))}` : undefined,
      tagList(assetTags(context, asset)),
      rowCount === undefined ? undefined : count(rowCount, 'row'),
      lastWrittenAt && `written ${plain(lastWrittenAt.slice(0, 10))}`,
      usage && `read by ${count(usage.queries, 'query')}${usage.users ? ` of ${count(usage.users, 'user')}` : ''}`,
    ]) || undefined
  );
}

function reachOf(context: Context, id: AssetId): string {
  const { upstream, downstream, depth, impactScore } = metricsOf(context.graph(), id);
  const counts = `${upstream} upstream · ${downstream} downstream`;
  return context.indexing() ? `${counts} so far` : `${counts} · depth ${depth} · impact ${impactScore}`;
}

function copyLink(context: Context, { document, span }: Subject, scope: Scope): string | undefined {
  if (!context.commands || !scope.cte) return undefined;
  const argument = { uri: document.uri, position: document.lines.positionAt(span.start) };
  return commandLink('Copy query up to this CTE', COMMANDS.copyQueryUpToCte, argument);
}
