import { atStatementEnd } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { impliedStar } from '../expression/nodes';
import { parseColumnPath, parseRenaming } from '../expression/star';
import { parseOrderBy } from '../expression/window';
import { commaList } from '../lists';
import { parseColumnName } from '../names';
import type { Parser } from '../parser';
import { parseAlias } from '../relation/alias';
import { atJoin, continueJoins } from '../relation/joins';
import { parseRelation, parseRelationSuffixes } from '../relation/relation';
import type { Query, Relation, Select, SelectItem, StarExpression } from '../tree';
import { parseNamedWindow } from './clauses';
import { itemOf, selectAllFrom, type Draft } from './nodes';
import { parseLimit } from './ordering';
import { atSetOperator, parseBracketedQuery, parseQuery, parseSetOperator } from './query';
import { parseSelectList } from './select';
import { parseSelectItem, parseSelectItems } from './select-items';

export function parsePipe(p: Parser, input: Query, start: number): Query {
  const steps: Query[] = [];
  while (p.at('|>')) steps.push(parseStep(p));
  return { kind: 'pipe', input, steps, span: p.span(start) };
}

function parseStep(p: Parser): Query {
  const { start } = p.next();
  const here = { start, end: start };
  const previous: Relation = { kind: 'previous', span: here };
  const select = selectAllFrom(previous, here);
  if (atSetOperator(p)) {
    const operator = parseSetOperator(p);
    const branches = [select, ...(p.at('(') ? commaList(p, parseBracketedQuery) : [parseQuery(p)])];
    return { kind: 'set', ...operator, branches, span: p.span(start) };
  }
  if (!parseColumnStep(p, select) && !parseRowStep(p, select, previous)) {
    const { token } = p;
    while (!p.at('|>') && !p.at(')') && !atStatementEnd(p)) p.skip();
    if (token.kind === 'word')
      p.report('unsupported', `The pipe operator ${token.text} is not understood, so was skipped.`, p.span(start));
    else p.fail('a pipe operator');
  }
  if (p.eat('window')) select.windows = commaList(p, parseNamedWindow);
  select.span = p.span(start);
  return select;
}

function parseColumnStep(p: Parser, select: Draft<Select>): boolean {
  const { start } = p.token;
  const star = (modifiers: Partial<StarExpression>): SelectItem[] => [
    itemOf({ ...impliedStar(p.span(start)), ...modifiers }),
  ];
  if (p.at('select')) parseSelectList(p, select);
  else if (p.eat('extend') || p.eat('window')) select.items = [...select.items, ...parseSelectItems(p)];
  else if (p.eat('set')) select.items = star({ replace: commaList(p, parseNewValue) });
  else if (p.eat('drop')) select.items = star({ exclude: commaList(p, parseColumnPath) });
  else if (p.eat('rename')) select.items = star({ rename: commaList(p, parseRenaming) });
  else if (p.eat('aggregate')) parseAggregate(p, select);
  else return false;
  return true;
}

function parseNewValue(p: Parser): NonNullable<StarExpression['replace']>[number] {
  const name = parseColumnName(p);
  p.expect('=');
  return { name, expression: parseExpression(p) };
}

/** The keys come first in the result, then the aggregates. */
function parseAggregate(p: Parser, select: Draft<Select>): void {
  const aggregates = p.at('group') ? [] : commaList(p, parseSortedItem);
  const { start } = p.token;
  const isGrouped = p.eatAll('group', 'by') || p.eatAll('group', 'and', 'order', 'by');
  const keys = isGrouped ? commaList(p, parseSortedItem) : [];
  if (isGrouped) select.groupBy = { all: false, items: keys.map(({ expression }) => expression), span: p.span(start) };
  const columns = keys.flatMap((key) => {
    const { expression } = key;
    return expression.kind === 'call' && /^(?:rollup|cube)$/i.test(expression.name[0]?.text ?? '')
      ? expression.arguments.map(({ value }) => itemOf(value))
      : [key];
  });
  select.items = [...columns, ...aggregates];
}

function parseSortedItem(p: Parser): SelectItem {
  const item = parseSelectItem(p);
  if (!p.eat('asc')) p.eat('desc');
  if (p.eat('nulls')) p.next();
  const tookDirection = !item.alias?.quoted && /^(?:asc|desc)$/i.test(item.alias?.text ?? '');
  return tookDirection ? itemOf(item.expression) : item;
}

function parseRowStep(p: Parser, select: Draft<Select>, previous: Relation): boolean {
  const { start } = previous.span;
  if (p.eat('where')) select.where = parseExpression(p);
  else if (p.at('order')) select.orderBy = parseOrderBy(p);
  else if (p.at('limit') || p.at('offset')) select.limit = parseLimit(p);
  else if (p.eat('distinct')) select.distinct = true;
  else if (p.at('as')) select.from = { kind: 'previous', alias: parseAlias(p), span: p.span(start) };
  else if (p.eat('call')) select.from = passPrevious(p, parseRelation(p), previous);
  else if (atJoin(p)) select.from = continueJoins(p, previous, start);
  else {
    const { index } = p;
    select.from = parseRelationSuffixes(p, previous, start);
    return p.index > index;
  }
  return true;
}

/** CALL gives the function the step before as its first argument. */
function passPrevious(p: Parser, relation: Relation, previous: Relation): Relation {
  if (relation.kind !== 'function') return relation;
  const { span } = previous;
  const input = { value: { kind: 'subquery', form: 'table', query: selectAllFrom(previous, span), span } } as const;
  const call = { ...relation.call, arguments: [input, ...relation.call.arguments], span: p.span(span.start) };
  return { ...relation, call, span: call.span };
}
