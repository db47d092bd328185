import type { Input, Scope } from '../../lineage/types';
import type { CardEdge, View, ViewRequest } from '../../protocol';
import type { Context } from '../context';
import { fileName, locate, type Document } from '../document';
import { bodyOf } from '../sql/clauses';
import { joinsOf } from '../sql/joins';
import { oneLine } from '../sql/text';
import { viewOfNothing } from './empty';
import { Ids } from '../ids';
import { scopeCard } from './query-card';
import { QueryIndex } from './query-index';
import { brokenReason, statementIndexAt, statementList, statementsOf, type FileStatement } from '../statements';

/** The most cards that one picture holds. A union of thousands of branches shows its first ones. */
const MAX_CARDS = 1000;

/** One statement: a card for each table, CTE, subquery and result. */
export function queryView(context: Context, document: Document, request: ViewRequest): View {
  const statements = statementsOf(context, document);
  const position = chooseStatement(statements, document, request);
  const chosen = statements[position];
  if (!chosen) return viewOfNothing('query', document);
  const { unit, statement } = chosen;
  const scopes = withinLimit(statement.scopes);
  const index = new QueryIndex(context, unit, scopes);
  const last = statement.outputs.at(-1)?.scope;
  const leftOut = statement.scopes.length - scopes.length;
  return {
    kind: 'query',
    key: `query:${document.uri}#${chosen.id}`,
    title: statements.length > 1 ? `${fileName(document.path)} · ${chosen.label}` : fileName(document.path),
    uri: document.uri,
    dialect: unit.dialect.name,
    cards: scopes.map((scope) => scopeCard(context, index, scope, chosen.verb)),
    edges: scopes.flatMap((scope) => edgesInto(index, scope)),
    anchor: last && index.cardId(last),
    statements: statementList(statements, document),
    statement: position,
    notices:
      leftOut > 0
        ? [{ message: `This statement is too large to draw whole: ${leftOut} parts are left out.`, tone: 'warning' }]
        : undefined,
    broken: brokenReason(document, { start: chosen.span.start, end: endOfStretch(statements, chosen, document) }),
  };
}

function chooseStatement(statements: readonly FileStatement[], document: Document, request: ViewRequest): number {
  if (request.statement !== undefined && statements[request.statement]) return request.statement;
  if (request.position) return statementIndexAt(statements, document, request.position);
  return Math.max(
    0,
    statements.findLastIndex(({ unit }) => unit.variant === 'full'),
  );
}

/** Text that was skipped just after a statement may be the rest of it. */
function endOfStretch(statements: readonly FileStatement[], { span }: FileStatement, document: Document): number {
  const next = statements.find((other) => other.span.start > span.end)?.span.start ?? document.text.length + 1;
  const semicolon = document.text.indexOf(';', span.end - 1);
  return semicolon >= 0 && semicolon < next ? semicolon : next - 1;
}

/** Outer scopes are kept before those nested in them, so that every card's owner is drawn. */
function withinLimit(scopes: readonly Scope[]): readonly Scope[] {
  if (scopes.length <= MAX_CARDS) return scopes;
  const depthOf = ({ owner, placement }: Scope): number =>
    owner ? depthOf(owner) + 1 : Number(placement !== 'result');
  const kept = new Set([...scopes].sort((a, b) => depthOf(a) - depthOf(b)).slice(0, MAX_CARDS));
  return scopes.filter((scope) => kept.has(scope));
}

function edgesInto(index: QueryIndex, scope: Scope): CardEdge[] {
  const ids = new Ids();
  const joins = joinsOf(index.unit, scope);
  const to = index.cardId(scope);
  return scope.inputs.flatMap((input) => {
    const from = index.cardId(input.scope);
    if (to === undefined || from === undefined || input.use === 'earlier') return [];
    const { unit } = index;
    return {
      id: ids.take(`${from}>${to}`),
      from,
      to,
      use: input.use === 'self' ? 'from' : input.use,
      alias: input.alias?.text,
      join: joins.get(input),
      label: edgeLabel(index, scope, input),
      sql: input.join?.node.on && oneLine(unit, input.join.node.on.span),
      location: locate(unit, input.join?.node.span ?? input.span),
    };
  });
}

function edgeLabel({ unit }: QueryIndex, owner: Scope, input: Input): string | undefined {
  if (input.use === 'self') return 'existing rows';
  const body = bodyOf(owner);
  if (body?.kind === 'set' && body.operator === 'except' && input !== owner.inputs[0]) return 'EXCEPT';
  if (input.node?.kind !== 'subquery' || (input.node.form !== 'exists' && input.node.form !== 'list')) return undefined;
  // The operator is not part of the subquery's node, but stands just before its query.
  const { start } = input.node.query.span;
  const before = unit.fragment.sql.slice(Math.max(0, start - 80), start);
  return /\b((?:not\s+)?(?:exists|in)|any|all|some)[\s(]*$/i.exec(before)?.[1]?.replace(/\s+/, ' ').toUpperCase();
}
