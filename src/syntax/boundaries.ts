import type { Parser } from './parser';
import { CONTEXTUAL, FIRST_ON_LINE, RESERVED, STATEMENT_WORD, TERMINATOR, type Token } from './tokens/token';
import { wordSet } from './tokens/vocabulary';

const JOIN_WORDS = wordSet('join outer inner left right full semi anti');
const AFTER_ALIAS = wordSet(', from');
const AFTER_NAME = wordSet(', ) . = from as on where join left inner');
const DATA_STATEMENTS = wordSet('insert update delete merge create alter drop truncate grant');
/** After these, a statement's keyword is part of the statement in hand: `GRANT SELECT`, `FOR UPDATE`. */
const BINDS_NEXT = wordSet(', . = for of after before or grant revoke deny with then do instead as to');
/** In T-SQL, ALTER, DROP or MERGE before these goes on with the statement in hand. */
const SUBORDINATE_OBJECTS = wordSet('column member encryption filter block range constraint file');
const CLAUSES = wordSet('select from where having union intersect into');
const CONTEXTUAL_CLAUSES = wordSet('except minus limit offset fetch qualify window connect start returning');

/** Whether a query begins `distance` tokens ahead, perhaps inside further brackets. */
export function startsQuery(p: Parser, distance = 0): boolean {
  let ahead = distance;
  while (p.peek(ahead).value === '(') ahead++;
  const next = p.peek(ahead + 1);
  switch (p.peek(ahead).value) {
    case 'select':
    case 'with':
    case 'from':
      return true;
    case 'values':
      return next.value === '(' || next.value === 'row' || (next.kind !== 'symbol' && !(next.flags & RESERVED));
    case 'table':
      return isName(next);
    case 'pivot':
    case 'unpivot':
    case 'pivot_wider':
    case 'pivot_longer':
      return isName(next) || (next.value === '(' && p.afterGroup(ahead + 1).value === 'on');
    default:
      return false;
  }
}

/** Whether the bracket here holds one whole query, as against `((SELECT 1) + 2)` or `((SELECT 1) a JOIN b)`. */
export function bracketHoldsQuery(p: Parser): boolean {
  if (!p.at('(')) return false;
  let distance = 1;
  for (; p.peek(distance).value === '('; distance++) {
    const after = p.afterGroup(distance);
    if (continuesQuery(after)) return true;
    if (after.value !== ')' && after.kind !== 'end') return false;
  }
  if (p.peek(distance).kind !== 'hole') return startsQuery(p, distance);
  return continuesQuery(p.peek(distance + 1)) || p.peek(distance + 1).value === 'select';
}

function continuesQuery({ value }: Token): boolean {
  return (
    value === 'union' ||
    value === 'intersect' ||
    value === 'except' ||
    value === 'minus' ||
    value === 'order' ||
    value === 'limit' ||
    value === 'offset' ||
    value === 'fetch' ||
    value === '|>'
  );
}

export function isName(token: Token): boolean {
  return token.kind === 'word' ? (token.flags & RESERVED) === 0 : token.kind === 'quoted' || token.kind === 'dynamic';
}

/** Whether the token here can be an alias that has no AS before it. */
export function atBareAlias(p: Parser): boolean {
  const { token } = p;
  if (token.kind !== 'word') return token.kind === 'quoted' || token.kind === 'dynamic';
  if (token.flags & RESERVED) return false;
  if (p.grammar.batches && (token.flags & STATEMENT_WORD || atLabel(p))) return false;
  return (token.flags & CONTEXTUAL) === 0 || !contextualWordIsKeyword(p);
}

export function atLabel(p: Parser): boolean {
  return p.atKind('word') && p.peek().value === ':' && p.touches(1) && p.atLineStart();
}

function contextualWordIsKeyword(p: Parser): boolean {
  const next = p.peek();
  switch (p.token.value) {
    case 'semi':
    case 'anti':
    case 'asof':
    case 'positional':
      return JOIN_WORDS.has(next.value);
    case 'connect':
    case 'cluster':
    case 'distribute':
    case 'sort':
      return next.value === 'by';
    case 'start':
      return next.value === 'with';
    case 'version':
    case 'timestamp':
      return next.value === 'as' && p.peek(2).value === 'of';
    case 'use':
    case 'force':
    case 'ignore':
      return next.value === 'index' || next.value === 'key';
    case 'at':
      return next.value === '(' || isName(next);
    case 'before':
    case 'changes':
    case 'partition':
    case 'option':
    case 'match_condition':
    case 'resample':
      return next.value === '(' || next.value === 'by';
    case 'lock':
      return next.value === 'in';
    case 'pivot':
    case 'unpivot':
      return next.value === '(' || next.value === 'include' || next.value === 'exclude';
    case 'sample':
    case 'window':
    case 'output':
    case 'exclude':
    case 'watermark':
    case 'offset':
    case 'until':
      return !AFTER_NAME.has(next.value) && !(next.flags & (TERMINATOR | RESERVED));

    case 'do':
    case 'loop':
      return p.inBody || next.value === 'update' || next.value === 'nothing';

    default:
      return !AFTER_ALIAS.has(next.value);
  }
}

/** Whether a clause of a query begins here. Recovery stops at these. */
export function atClause(p: Parser): boolean {
  const { value, flags } = p.token;
  if (!(flags & (RESERVED | CONTEXTUAL))) return value === '|>';
  if (value === 'group' || value === 'order') return p.previous.value !== 'within';
  if (value === 'from') return p.previous.value !== 'distinct';
  return CLAUSES.has(value) || (CONTEXTUAL_CLAUSES.has(value) && contextualWordIsKeyword(p));
}

/** Whether the statement in hand is over: at a terminator, or where another plainly begins without one. */
export function atStatementEnd(p: Parser): boolean {
  const { token } = p;
  if (token.flags & TERMINATOR) return true;
  if (!(token.flags & STATEMENT_WORD) || BINDS_NEXT.has(p.previous.value)) return false;
  const next = p.peek();
  if (!p.grammar.batches) {
    return (token.flags & FIRST_ON_LINE) !== 0 && DATA_STATEMENTS.has(token.value) && startsDataStatement(p);
  }
  if (token.value === 'end' && p.previous.value === 'row') return false;
  // `ON DELETE CASCADE`, as against `SET NOCOUNT ON DELETE FROM t`.
  if (p.previous.value === 'on' && ['cascade', 'set', 'no', 'restrict'].includes(next.value)) return false;
  if (token.value === 'bulk') return next.value === 'insert';
  if (['alter', 'drop', 'merge'].includes(token.value) && SUBORDINATE_OBJECTS.has(next.value)) return false;
  if (token.value === 'if') return next.value !== 'exists' || p.peek(2).value === '(';
  if (token.value === 'set') return next.value !== '(' && next.value !== 'null' && next.value !== 'default';
  return token.value !== 'rollback' || p.atLineStart();
}

function startsDataStatement(p: Parser): boolean {
  const next = p.peek().value;
  switch (p.token.value) {
    case 'insert':
    case 'merge':
      return next === 'into' || next === 'overwrite';
    case 'delete':
      return next === 'from';
    case 'update':
      return p.peek(2).value === 'set' || p.peek(2).value === '.';
    default:
      return next === 'table' || next === 'view' || next === 'or';
  }
}

/** Whether `name AS (SELECT` begins `distance` tokens ahead. */
export function startsCte(p: Parser, distance = 0): boolean {
  if (p.peek(distance + 1).value !== 'as' || p.peek(distance + 2).value !== '(') return false;
  const first = p.peek(distance + 3);
  return first.kind === 'hole' || DATA_STATEMENTS.has(first.value) || startsQuery(p, distance + 3);
}
