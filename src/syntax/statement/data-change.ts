import { isName, startsQuery } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { columnOf, operation } from '../expression/nodes';
import { parseOrderBy } from '../expression/window';
import { bracketList, commaList, skipGroup } from '../lists';
import { makeIdentifier, parseNameList, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { takeClauseHole } from '../query/clauses';
import { parseLimit, skipClosingOptions } from '../query/ordering';
import { atTop, parseTop } from '../query/select';
import { parseSelectItems } from '../query/select-items';
import { atJoin, continueJoins, parseFrom } from '../relation/joins';
import { finishTable } from '../relation/relation';
import { OPAQUE } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type {
  Assignment,
  ColumnExpression,
  Delete,
  Expression,
  Identifier,
  Insert,
  Ordering,
  Relation,
  Statement,
  TableRelation,
  Update,
  WithClause,
} from '../tree';
import { parseInsert } from './insert';
import { parseMerge } from './merge';

const OPTIONS = wordSet('low_priority high_priority delayed quick ignore');
const COMPOUND = wordSet('+= -= *= /= %= &= |= ^=');

export function atDataChange(p: Parser): boolean {
  const isKeyword = p.at('insert') || p.at('update') || p.at('delete') || p.at('merge');
  return isKeyword && p.peek().kind !== 'symbol';
}

export function parseDataChange(p: Parser, ctes: WithClause | undefined): Statement {
  const start = ctes?.span.start ?? p.token.start;
  const { value } = p.token;
  const statement =
    value === 'update'
      ? parseUpdate(p)
      : value === 'delete'
        ? parseDelete(p)
        : value === 'merge'
          ? parseMerge(p)
          : parseInsert(p);
  skipClosingOptions(p);
  return { ...statement, with: ctes, span: p.span(start) };
}

/** Passes the verb and its options, and returns any TOP. */
export function parseVerb(p: Parser): Ordering['limit'] {
  p.next();
  while (p.peek().value !== 'set' && p.eatAny(OPTIONS));
  return atTop(p) ? parseTop(p) : undefined;
}

export function parseTargetTable(p: Parser): TableRelation {
  const { start } = p.token;
  if (p.at('only') && isName(p.peek())) p.next();
  return finishTable(p, parseTargetName(p), start);
}

function parseUpdate(p: Parser): Update {
  const { start } = p.token;
  const top = parseVerb(p);
  const target = parseFrom(p);
  let from = p.eat('from') ? parseFrom(p) : undefined;
  p.expect('set');
  const assignments = parseAssignments(p);
  const output = parseReturning(p);
  if (p.eat('from')) from = parseFrom(p);
  const where = parseWhere(p);
  const orderBy = p.at('order') ? parseOrderBy(p) : undefined;
  const limit = parseLimit(p) ?? top;
  const returning = parseReturning(p) ?? output;
  return { kind: 'update', target, assignments, from, where, orderBy, limit, returning, span: p.span(start) };
}

function parseDelete(p: Parser): Delete {
  const { start } = p.token;
  const top = parseVerb(p);
  p.eat('from');
  const targets = commaList(p, parseDeleteTarget);
  const output = parseReturning(p);
  let from: Relation | undefined = p.eat('from') || p.eat('using') ? parseFrom(p) : undefined;
  if (!from && targets[0] && atJoin(p)) from = continueJoins(p, targets[0], targets[0].span.start);
  const where = parseWhere(p);
  const orderBy = p.at('order') ? parseOrderBy(p) : undefined;
  const limit = parseLimit(p) ?? top;
  const returning = parseReturning(p) ?? output;
  return { kind: 'delete', targets, from, where, orderBy, limit, returning, span: p.span(start) };
}

function parseDeleteTarget(p: Parser): TableRelation {
  const table = parseTargetTable(p);
  p.eatAll('.', '*');
  return table;
}

export function parseWhere(p: Parser): Expression | undefined {
  const { start } = p.token;
  const parts: Expression[] = [];
  while (p.token.flags & OPAQUE && p.peek().value === 'where') takeClauseHole(p);
  if (p.eatAll('where', 'current', 'of')) {
    p.eat('global');
    p.next();
  } else if (p.eat('where')) parts.push(parseExpression(p));
  while (p.token.flags & OPAQUE) parts.push(parseExpression(p));
  return parts.length > 1 ? operation(p, 'and', parts, start) : parts[0];
}

export function parseAssignments(p: Parser): Assignment[] {
  const assignments = commaList(p, parseAssignment);
  while (p.atKind('hole') && p.peek().value === ',') assignments.push(...commaList(p, parseAssignment));
  return assignments;
}

function parseAssignment(p: Parser): Assignment {
  const { start } = p.token;
  const isHidden = p.token.flags & OPAQUE && p.peek().value !== '=' && p.peek().value !== '.';
  if (isHidden) return { targets: [], value: parseExpression(p), span: p.span(start) };
  // T-SQL's `@variable = column = value` sets both.
  if (p.atKind('parameter') && p.peek(3).value === '=' && isName(p.peek(2))) p.skipThrough(p.index + 1);
  const isVariable = p.atKind('parameter') && p.token.text.startsWith('@');
  const targets = p.at('(') ? bracketList(p, parseAssignedColumn) : [parseAssignedColumn(p)];
  const [first] = targets;
  if (p.at('(') && first) {
    // A method that changes its column, as `doc.WRITE(…)` does.
    const column = columnOf(first.name.slice(0, Math.max(1, first.name.length - 1)));
    return {
      targets: [column],
      value: operation(p, 'method', [column, parseExpression(p)], start),
      span: p.span(start),
    };
  }
  const compound = p.eatAny(COMPOUND);
  if (!compound && !p.eat(':=')) p.expect('=');
  const given = parseExpression(p);
  const value = compound && first && !isVariable ? operation(p, compound.charAt(0), [first, given], start) : given;
  return { targets: isVariable ? [] : targets, value, span: p.span(start) };
}

function parseAssignedColumn(p: Parser): ColumnExpression {
  const column = columnOf(parseQualifiedName(p, 'a column name'));
  while (p.at('[') || (p.previous.value === ']' && p.eat('.'))) p.skip();
  return column;
}

/** RETURNING, OUTPUT or THEN RETURN. */
export function parseReturning(p: Parser): Insert['returning'] {
  if (!p.eat('returning') && !p.eat('output') && !p.eatAll('then', 'return')) return undefined;
  if (p.atPair('with', '(')) p.skipThrough(p.peek().close);
  const items = parseSelectItems(p);
  if (!p.eat('into')) return { items };
  if (p.inBody && !p.grammar.batches) {
    p.eat('strict');
    commaList(p, parseQualifiedName);
    return { items };
  }
  const name = parseQualifiedName(p);
  const into = { name, columns: p.at('(') && !startsQuery(p) ? parseNameList(p) : undefined };
  // A second OUTPUT goes to the client.
  if (p.eat('output')) parseSelectItems(p);
  return { items, into };
}

/** A table on a linked server, as in `OPENQUERY(server, '…')`, has a name that is known only there. */
export function parseTargetName(p: Parser): Identifier[] {
  if (!/^open(?:query|rowset|datasource)$/.test(p.token.value) || p.peek().value !== '(') return parseQualifiedName(p);
  const { start, text } = p.next();
  skipGroup(p);
  return p.eat('.') ? parseQualifiedName(p) : [makeIdentifier(p, `${text}(…)`, false, p.span(start), true)];
}
