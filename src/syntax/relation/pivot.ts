import { atBareAlias, startsQuery } from '../boundaries';
import { parseExpression, parseOperand } from '../expression/expression';
import { parseOrderBy } from '../expression/window';
import { bracketList, closeBracket, commaList, skipGroup } from '../lists';
import { makeIdentifier, parseAliasName, parseColumnName, parseNameList, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { parseGroupBy } from '../query/clauses';
import { parseBracketedQuery } from '../query/query';
import { parseSelectItem } from '../query/select-items';
import type { Expression, Pivot, Relation, SelectItem, Unpivot } from '../tree';
import { parseAlias } from './alias';
import { parseFrom } from './joins';

type PivotKeys = Pick<Pivot, 'on' | 'values' | 'valuesQuery'>;

export function parsePivot(p: Parser, input: Relation, start: number): Pivot {
  p.next();
  const open = p.token;
  p.expect('(');
  const aggregates = commaList(p, parseSelectItem);
  p.expect('for');
  const keys = [parsePivotKeys(p)];
  for (let before = -1; p.index > before && p.peek().value === 'in';) {
    before = p.index;
    keys.push(parsePivotKeys(p));
  }
  if (p.eatAll('default', 'on', 'null')) skipGroup(p);
  const groupBy = p.at('group') ? parseGroupBy(p).items : undefined;
  if (open.value === '(') closeBracket(p, open);
  return { kind: 'pivot', input, aggregates, ...combine(keys), groupBy, alias: parseAlias(p), span: p.span(start) };
}

/** With several IN lists the columns are their cross product, which is left to run time. */
function combine(keys: readonly PivotKeys[]): PivotKeys {
  return keys[0] && keys.length === 1 ? keys[0] : { on: keys.flatMap(({ on }) => on) };
}

function parsePivotKeys(p: Parser, inIsOptional = false): PivotKeys {
  const on = inIsOptional ? membersOf(parseOperand(p)) : commaList(p, parseOperand).flatMap(membersOf);
  if (inIsOptional ? !p.eat('in') : !p.expect('in')) return { on };
  if (startsQuery(p)) return { on, valuesQuery: parseBracketedQuery(p) };
  const open = p.token;
  if (p.eatAll('(', 'any')) {
    if (p.at('order')) parseOrderBy(p);
    closeBracket(p, open);
  } else if (p.at('(')) {
    const values = bracketList(p, parsePivotValue);
    return values.some(({ expression }) => expression.kind === 'hole') ? { on } : { on, values };
  } else parseOperand(p);
  return { on };
}

function parsePivotValue(p: Parser): SelectItem {
  const { start } = p.token;
  const expression = parseExpression(p);
  const hasAs = p.eat('as');
  const isPlain = p.atKind('number') || p.atKind('string') || atBareAlias(p);
  const alias = isPlain ? takeIdentifier(p) : hasAs ? parseAliasName(p) : undefined;
  return { expression, alias, span: p.span(start) };
}

function membersOf(value: Expression): readonly Expression[] {
  return value.kind === 'operation' && value.operator === 'row' ? value.operands : [value];
}

export function parseUnpivot(p: Parser, input: Relation, start: number): Unpivot {
  p.next();
  const includeNulls = !p.eatAll('exclude', 'nulls') && p.eatAll('include', 'nulls');
  const open = p.token;
  p.expect('(');
  const valueColumns = p.at('(') ? parseNameList(p) : [parseColumnName(p)];
  p.expect('for');
  const nameColumn = parseColumnName(p);
  p.expect('in');
  const groups = bracketList(p, parseUnpivotGroup);
  if (open.value === '(') closeBracket(p, open);
  return {
    kind: 'unpivot',
    input,
    valueColumns,
    nameColumn,
    groups,
    includeNulls,
    alias: parseAlias(p),
    span: p.span(start),
  };
}

function parseUnpivotGroup(p: Parser): Unpivot['groups'][number] {
  const { expression, alias } = parsePivotValue(p);
  return { columns: membersOf(expression), label: alias?.text };
}

/** DuckDB's `PIVOT t ON … USING …` and `UNPIVOT t ON … INTO NAME … VALUE …`. */
export function parseSimplifiedPivot(p: Parser): Relation {
  const { start, value } = p.next();
  const input = parseFrom(p);
  if (value === 'unpivot' || value === 'pivot_longer') return parseSimplifiedUnpivot(p, input, start);
  const keys = p.eat('on') ? commaList(p, () => parsePivotKeys(p, true)) : [];
  const aggregates = p.eat('using') ? commaList(p, parseSelectItem) : [];
  const groupBy = p.at('group') ? parseGroupBy(p).items : undefined;
  return { kind: 'pivot', input, aggregates, ...combine(keys), groupBy, span: p.span(start) };
}

function parseSimplifiedUnpivot(p: Parser, input: Relation, start: number): Unpivot {
  p.expect('on');
  const groups = commaList(p, () => {
    const columns = membersOf(parseExpression(p));
    return { columns, label: p.eat('as') ? parseAliasName(p).text : undefined };
  });
  const here = p.span(p.previous.end);
  const isNamed = p.eatAll('into', 'name');
  const nameColumn = isNamed ? parseColumnName(p) : makeIdentifier(p, 'name', false, here);
  if (isNamed && !p.eat('values')) p.expect('value');
  const valueColumns = isNamed ? commaList(p, parseColumnName) : [makeIdentifier(p, 'value', false, here)];
  return { kind: 'unpivot', input, valueColumns, nameColumn, groups, includeNulls: false, span: p.span(start) };
}
