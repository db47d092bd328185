import type { Asset } from '../../graph';
import type { Column, Scope } from '../../lineage/types';
import type { Card, CardColumn, CardKind, ViewGap } from '../../protocol';
import { uniqueBy } from '../../support/collections';
import { clip, sentence } from '../../support/words';
import { replaceHoles } from '../../text/fragment';
import { spanContains } from '../../text/span';
import { columnOf, scopeName } from '../assets';
import type { Context } from '../context';
import { assetOfOutput, locate, type Unit } from '../document';
import { bodyOf, clausesOf } from '../sql/clauses';
import { allColumns, derivationOf } from '../sql/columns';
import { gapsOf } from '../sql/gaps';
import { dedented, macrosIn, oneLine } from '../sql/text';
import { assetTags, columnTags, tagBadges, tagFacts } from '../tags/shown';
import { assetFacts, cardKindOf, columnFacts, queryOf } from './facts';
import type { QueryIndex } from './query-index';

const MAX_SQL = 20_000;

export function scopeCard(context: Context, index: QueryIndex, scope: Scope, verb: string): Card {
  const { unit } = index;
  const asset = assetOfScope(context, unit, scope);
  const names = [...(scope.nameSpan ? [scope.nameSpan] : []), ...index.mentions(scope)];
  const isTable = scope.kind === 'table';
  const tags = asset ? assetTags(context, asset) : [];
  // The `*` of a table with unknown columns is worth a row only when something takes it.
  const columns = allColumns(scope).filter((column) => !isTable || !column.wildcard || index.isRead(column));
  return {
    id: index.cardId(scope) ?? '',
    ...heading(context, unit, scope, asset, verb),
    parent: scope.owner && index.cardId(scope.owner),
    columns: columns.map((column) => cardColumn(context, index, column, asset)),
    rowSources: index.sources(scope.rowSources),
    clauses: clausesOf(unit, scope).map(({ kind, text, span }) => ({ kind, text, location: locate(unit, span) })),
    gaps: cardGaps(unit, scope),
    imports: isImport(scope) || undefined,
    location: locate(unit, scope.span),
    mentions: uniqueBy(names, ({ start }) => start).map((span) => locate(unit, span)),
    sql: isTable ? undefined : clip(dedented(unit, bodyOf(scope)?.span ?? scope.span), MAX_SQL),
    copyable: scope.cte && true,
    asset: asset?.id,
    query: isTable && asset ? queryOf(context, asset) : undefined,
    badges: tagBadges(tags),
    facts: asset && [...assetFacts(context, asset), ...tagFacts(tags)],
  };
}

function assetOfScope(context: Context, unit: Unit, scope: Scope): Asset | undefined {
  const output = scope.statement.outputs.find((candidate) => candidate.scope === scope);
  const id = output ? assetOfOutput(unit, output) : scope.table?.asset;
  return id === undefined ? undefined : context.graph().asset(id);
}

type Heading = Pick<Card, 'kind' | 'name' | 'detail'>;

function heading(context: Context, unit: Unit, scope: Scope, asset: Asset | undefined, verb: string): Heading {
  const { table, kind, placement } = scope;
  if (table) {
    const name = scopeName(context, unit, scope) ?? table.displayName;
    if (kind === 'target') return { kind: 'target', name, detail: verb };
    if (table.temporary) return { kind: 'temporary', name };
    return { kind: cardKindOf(asset?.kind ?? table.kind), name, detail: asset?.materialized };
  }
  const detail = detailOf(scope);
  if (placement === 'cte') return { kind: 'cte', name: scope.name ?? 'CTE', detail };
  if (placement === 'result') {
    const isOutput = scope.statement.outputs.some((output) => output.scope === scope);
    const name = isOutput ? (scopeName(context, unit, scope) ?? 'Result') : 'SELECT';
    return { kind: 'result', name, detail: detail ?? asset?.materialized };
  }
  const name = scope.name ?? (kind === 'select' ? unnamedSelect(context, unit, scope) : (detail ?? kind.toUpperCase()));
  return { kind: nestedKind(scope), name, detail: detail === name ? undefined : detail };
}

function nestedKind({ kind, placement }: Scope): CardKind {
  if (kind === 'select' || kind === 'target') return placement === 'branch' ? 'branch' : 'subquery';
  return kind === 'unpivot' || kind === 'match' ? 'pivot' : kind;
}

/** A subquery with no alias is told from its siblings by what it reads. */
function unnamedSelect(context: Context, unit: Unit, scope: Scope): string {
  const first = scope.inputs.find(({ use }) => use === 'from')?.scope;
  const source = first?.table ? scopeName(context, unit, first) : first?.name;
  const noun = scope.placement === 'branch' ? 'branch' : scope.placement === 'step' ? 'step' : 'subquery';
  return source === undefined ? noun : `from ${source}`;
}

function detailOf(scope: Scope): string | undefined {
  const node = bodyOf(scope);
  if (node?.kind === 'set') {
    const recursive = scope.inputs.some((branch) => branch.scope.inputs.some((input) => input.scope === scope));
    const operator = `${node.operator}${node.all ? ' all' : ''}${node.byName ? ' by name' : ''}`.toUpperCase();
    return recursive ? `recursive ${operator}` : operator;
  }
  if (node?.kind === 'function') return node.call.name.map(({ text }) => text).join('.');
  if (scope.kind === 'match') return 'MATCH_RECOGNIZE';
  return scope.kind === 'pivot' || scope.kind === 'unpivot' || scope.kind === 'values'
    ? scope.kind.toUpperCase()
    : undefined;
}

/** `name as (select * from x)`, and nothing more. */
function isImport(scope: Scope): boolean {
  const { node, placement, inputs, rowSources, gaps } = scope;
  if (placement !== 'cte' || node?.kind !== 'select' || scope.cte?.columns) return false;
  const [item] = node.items;
  const star = node.items.length === 1 && item?.expression.kind === 'star' ? item.expression : undefined;
  const changes = star?.exclude ?? star?.replace ?? star?.rename ?? star?.pattern ?? node.where ?? node.limit;
  const plain = star !== undefined && changes === undefined && !node.distinct && node.from?.kind === 'table';
  return plain && inputs.length === 1 && rowSources.length === 0 && gaps.length === 0;
}

function cardGaps(unit: Unit, scope: Scope): ViewGap[] | undefined {
  const gaps = gapsOf(unit, scope);
  const faults = scope.statement.faults.filter(({ span }) => innermostScope(scope, span) === scope);
  const all = [
    ...gaps.map(({ reason, remedy, span }) => ({ reason, remedy, location: locate(unit, span) })),
    ...faults.map(({ message, span }) => ({ reason: message, location: locate(unit, span) })),
  ];
  return all.length > 0 ? uniqueBy(all, ({ reason }) => sentence(reason)) : undefined;
}

function innermostScope({ statement }: Scope, span: Scope['span']): Scope | undefined {
  return statement.scopes
    .filter((scope) => scope.kind !== 'table' && spanContains(scope.span, span))
    .reduce<Scope | undefined>(
      (inner, scope) => (inner && spanContains(scope.span, inner.span) ? inner : scope),
      undefined,
    );
}

function cardColumn(context: Context, index: QueryIndex, column: Column, asset: Asset | undefined): CardColumn {
  const { unit } = index;
  const { expression, scope } = column;
  const written = expression && expression.kind !== 'star' ? expression.span : undefined;
  const known = column.name === null ? undefined : columnOf(asset, column.name);
  const mentions = index.mentions(column).map((span) => locate(unit, span));
  const macros = expression ? macrosIn(unit, column.span) : [];
  const tags = asset && column.name !== null ? columnTags(context, [{ asset: asset.id, column: column.name }]) : [];
  const facts = [
    ...columnFacts(known),
    ...tagFacts(tags),
    ...macros.map((value) => ({ label: 'Made by macro', value })),
  ];
  return {
    id: index.columnId(column),
    name: replaceHoles(column.name ?? (written ? clip(oneLine(unit, written), 60) : '(unnamed)')),
    derivation: derivationOf(column),
    type: column.type ?? known?.type,
    expression: written && clip(dedented(unit, written), MAX_SQL),
    sources: index.sources(column.sources),
    // A table's column, or one that a star gives, has no text of its own for the cursor to be in.
    location: scope.kind === 'table' ? mentions[0] : locate(unit, column.span),
    mentions: mentions.length > 0 ? mentions : undefined,
    badges: tagBadges(tags),
    facts: facts.length > 0 ? facts : undefined,
  };
}
