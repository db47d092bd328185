import { atBareAlias, atClause, isName, startsCte } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { operation } from '../expression/nodes';
import { bracketed, commaList } from '../lists';
import { parseIdentifier, parseNameList } from '../names';
import type { Parser } from '../parser';
import { takeClauseHole } from '../query/clauses';
import { atSetOperator } from '../query/query';
import { OPAQUE } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression, Join, JoinType, Relation } from '../tree';
import { parseAlias } from './alias';
import { parseFunctionCall } from './functions';
import { atPivot, parseRelation, parseRelationSuffixes } from './relation';

const JOIN_STARTS = wordSet('join inner left right full cross natural outer semi anti asof positional straight_join');
const JOIN_HINTS = wordSet('hash loop merge remote directed broadcast shuffle reduce replicate redistribute');

export function parseFrom(p: Parser): Relation {
  const { start } = p.token;
  return continueJoins(p, parseRelation(p), start);
}

export function atJoin(p: Parser): boolean {
  if (JOIN_STARTS.has(p.token.value)) return !atSetOperator(p);
  return p.atPair('lateral', 'view') || p.atPair('directed', 'join');
}

export function continueJoins(p: Parser, left: Relation, start: number): Relation {
  const depth = p.depth;
  const isOpenList = left.kind === 'joined' && !left.alias;
  let first = isOpenList ? left.first : left;
  let joins = isOpenList ? [...left.joins] : [];
  const joined = (): Relation =>
    joins.length === 0 ? first : { kind: 'joined', first, joins, alias: undefined, span: p.span(start) };
  for (;;) {
    if (p.at(',')) {
      if (startsCte(p, 1)) break;
      const comma = p.next();
      if (p.grammar.trailingFromCommas && (atClause(p) || p.atTerminator() || p.at(')'))) break;
      const lateral = p.at('lateral');
      joins.push(makeJoin(p, 'comma', lateral, parseRelation(p), comma.start));
    } else if (p.atPair('lateral', 'view')) joins.push(parseLateralView(p));
    else if (atJoin(p)) joins.push(parseJoin(p));
    else if (p.token.flags & OPAQUE) joins.push(...parseHiddenJoin(p));
    else if (atPivot(p)) {
      first = parseRelationSuffixes(p, joined(), start);
      joins = [];
    } else break;
  }
  p.depth = depth;
  return joined();
}

/** A hole among the joins. One that a condition follows is a join of something unknown. */
function parseHiddenJoin(p: Parser): Join[] {
  const { token } = p;
  const aliasLength = isName(p.peek()) ? 1 : p.peek().value === 'as' ? 2 : 0;
  const isJoin =
    token.kind === 'hole' && p.peek(aliasLength + 1).value === 'on' && p.peek(aliasLength + 2).value !== 'conflict';
  if (isJoin) return [parseJoinCondition(p, makeJoin(p, 'inner', false, parseRelation(p), token.start))];
  takeClauseHole(p);
  return [];
}

function makeJoin(
  p: Parser,
  type: JoinType,
  lateral: boolean,
  relation: Relation,
  start: number,
  natural = false,
): Join {
  return { type, lateral, natural, relation, on: undefined, using: undefined, match: undefined, span: p.span(start) };
}

function parseJoin(p: Parser): Join {
  const { start } = p.token;
  const natural = p.eat('natural');
  if (p.eatAll('cross', 'apply') || p.eatAll('outer', 'apply')) {
    return makeJoin(p, p.peek(-2).value === 'cross' ? 'cross' : 'left', true, parseRelation(p), start);
  }
  const type = parseJoinType(p);
  p.eatAny(JOIN_HINTS);
  if (!p.eat('straight_join')) p.expect('join');
  const lateral = p.at('lateral');
  const takesCondition = !natural && type !== 'cross' && type !== 'positional';
  const right = parseRelation(p);
  const join = makeJoin(p, type, lateral, takesCondition ? parseNestedJoins(p, right) : right, start, natural);
  const full = parseJoinCondition(p, join);
  const mayBeHidden = right.kind === 'missing' || right.kind === 'hole';
  if (full === join && takesCondition && p.grammar.joinsNeedConditions && !mayBeHidden) p.fail('ON or USING');
  return full;
}

function parseJoinType(p: Parser): JoinType {
  if (p.eat('cross')) return 'cross';
  if (p.eat('positional')) return 'positional';
  const isAsof = p.eat('asof');
  const side = p.eat('left') ? 'left' : p.eat('right') ? 'right' : p.eat('full') ? 'full' : 'inner';
  if (p.eat('semi')) return side === 'right' ? 'right-semi' : 'semi';
  if (p.eat('anti')) return side === 'right' ? 'right-anti' : 'anti';
  if (!p.eat('outer')) p.eat('inner');
  return isAsof ? 'asof' : side;
}

/** In `a JOIN b JOIN c ON x ON y`, the first ON belongs to the inner join. */
function parseNestedJoins(p: Parser, right: Relation): Relation {
  if (!atJoin(p) || !hasSpareCondition(p)) return right;
  const depth = p.descend();
  const nested = continueJoins(p, right, right.span.start);
  p.depth = depth;
  return nested;
}

const LONGEST_NEST = 2000;

function hasSpareCondition(p: Parser): boolean {
  let open = 0;
  for (let index = p.index; index < p.index + LONGEST_NEST; index = Math.max(index, p.tokenAt(index).close) + 1) {
    const { value, kind } = p.tokenAt(index);
    if (value === 'join' && p.tokenAt(index - 1).value !== 'cross') open++;
    else if (value === 'on' || value === 'using') {
      if (--open < 0) return !['conflict', 'duplicate'].includes(p.tokenAt(index + 1).value);
    } else if (kind === 'end' || kind === 'hole' || /^(?:[;,)]|where|select|group|order|when|set)$/.test(value)) break;
  }
  return false;
}

function parseJoinCondition(p: Parser, join: Join): Join {
  const match = p.eat('match_condition') ? bracketed(p, parseExpression) : undefined;
  const isOn = p.at('on') && p.peek().value !== 'conflict' && p.peek().value !== 'duplicate' && p.eat('on');
  const on = isOn ? parseOn(p) : undefined;
  const using = !on && p.atPair('using', '(') && p.eat('using') ? parseNameList(p) : undefined;
  if (using && p.eat('as')) parseIdentifier(p);
  if (!match && !on && !using) return join;
  const { type, lateral, natural, relation } = join;
  return { type, lateral, natural, relation, on, using, match, span: p.span(join.span.start) };
}

/** A hole between two parts of a condition is a part too. */
function parseOn(p: Parser): Expression {
  const { start } = p.token;
  const first = parseExpression(p);
  const operands = [first];
  while (p.atKind('hole') && (p.peek().value === 'and' || p.peek().value === 'or')) operands.push(parseExpression(p));
  return operands.length === 1 ? first : operation(p, 'and', operands, start);
}

/** `LATERAL VIEW [OUTER] explode(x) t AS a, b`. */
function parseLateralView(p: Parser): Join {
  const { start } = p.token;
  p.eatAll('lateral', 'view');
  const type = p.eat('outer') ? 'left' : 'cross';
  const call = parseFunctionCall(p);
  const aliasStart = p.token.start;
  const named = p.at('as') ? undefined : parseAlias(p);
  const hasColumns = p.eat('as') || (named !== undefined && atBareAlias(p));
  const columns = !hasColumns ? named?.columns : p.at('(') ? parseNameList(p) : commaList(p, parseIdentifier);
  const alias = named || columns ? { name: named?.name, columns, span: p.span(aliasStart) } : undefined;
  return makeJoin(p, type, true, { kind: 'function', call, alias, span: p.span(call.span.start) }, start);
}
