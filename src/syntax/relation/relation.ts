import { bracketHoldsQuery, isName, startsQuery } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { columnOf, impliedCall, missing } from '../expression/nodes';
import { bracketed, bracketList, closeBracket, commaList, skipGroup } from '../lists';
import { atTableName, holeIndex, parseIdentifier, parseQualifiedName, splitName, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { takeClauseHole } from '../query/clauses';
import { draftSelect, selectAllFrom } from '../query/nodes';
import { parseBracketedQuery, parseValues } from '../query/query';
import { parseWrite } from '../query/with';
import { atDataChange } from '../statement/data-change';
import { CONTEXTUAL } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { FunctionRelation, Identifier, Location, Query, Relation, SelectItem, TableRelation } from '../tree';
import { atTableHint, parseAlias, parseHiddenAlias } from './alias';
import { finishFunction, parseFunctionCall, parseFunctionRelation } from './functions';
import { atJoin, parseFrom } from './joins';
import { atLocation, parseLocation } from './location';
import { parseMatchRecognize } from './match';
import { parseTableModifiers } from './modifiers';
import { parsePivot, parseUnpivot } from './pivot';

const FILE_FORMATS = wordSet('parquet delta csv json orc text avro binaryfile xml iceberg');

/** One item of FROM, without joins. */
export function parseRelation(p: Parser): Relation {
  const depth = p.descend();
  const { start } = p.token;
  const leading = p.grammar.colonAliases && isName(p.token) && p.peek().value === ':' ? takeIdentifier(p) : undefined;
  if (leading) p.next();
  let relation = parseSource(p, start);
  if (leading) relation = { ...relation, alias: { name: leading, span: leading.span }, span: p.span(start) };
  if (p.atKind('word')) relation = parseRelationSuffixes(p, relation, start);
  p.depth = depth;
  return relation;
}

export function atPivot(p: Parser): boolean {
  return p.at('pivot') || p.at('unpivot') || p.at('match_recognize');
}

export function parseRelationSuffixes(p: Parser, input: Relation, start: number): Relation {
  let relation = input;
  for (parseTableModifiers(p); atPivot(p); parseTableModifiers(p)) {
    p.descend();
    if (p.at('pivot')) relation = parsePivot(p, relation, start);
    else relation = p.at('unpivot') ? parseUnpivot(p, relation, start) : parseMatchRecognize(p, relation, start);
  }
  return relation;
}

function parseSource(p: Parser, start: number): Relation {
  // A hole before a dotted name or a call cannot be the relation itself.
  if (p.atKind('hole') && isName(p.peek()) && (p.peek(2).value === '.' || p.peek().value === 'unnest'))
    takeClauseHole(p);
  const lateral = p.eat('lateral');
  const { token } = p;
  const next = p.peek();
  switch (token.value) {
    case '(':
      return parseBracketedSource(p, lateral, start);
    case 'values':
      if (startsQuery(p)) return derived(p, parseValues(p), lateral, start);
      break;
    case 'table':
      if (next.value === '(') return parseTableOf(p, start);
      break;
    case 'stream':
    case 'only':
      if (next.value === '(') return parseWrappedTable(p, start);
      if (isName(next) && !(next.flags & CONTEXTUAL) && (token.value === 'only' || p.grammar.looseKeywords)) p.next();
      break;
    case 'semantic_view':
      if (next.value === '(') return parseSemanticQuery(p, start);
      break;
    case 'rows':
      if (next.value === 'from' && p.peek(2).value === '(') return parseRowsFrom(p, start);
      break;
    case 'unpivot':
      if (isName(next) && (p.peek(2).value === '.' || p.peek(4).value === 'at')) return parseObjectUnpivot(p, start);
      break;
  }
  if (atLocation(p)) return parseFile(p, start);
  if (token.kind === 'hole' && !(p.touches(1) && (next.value === '.' || next.value === '('))) {
    p.next();
    return { kind: 'hole', index: holeIndex(token), alias: parseAlias(p), span: p.span(start) };
  }
  const beginsJoin =
    token.flags & CONTEXTUAL &&
    atJoin(p) &&
    next.kind === 'word' &&
    (next.value === 'join' || next.value === 'outer' || token.value === 'join');
  return atTableName(p) && !beginsJoin ? parseNamedSource(p, start) : missing(p, 'a table or a subquery');
}

function derived(p: Parser, query: Query, lateral: boolean, start: number): Relation {
  parseTableModifiers(p);
  return { kind: 'derived', query, lateral, alias: parseAlias(p) ?? parseHiddenAlias(p), span: p.span(start) };
}

function parseBracketedSource(p: Parser, lateral: boolean, start: number): Relation {
  if (bracketHoldsQuery(p) || (p.peek().kind === 'hole' && p.peek(2).value === ')'))
    return derived(p, parseBracketedQuery(p), lateral, start);
  const open = p.next();
  const inner = atDataChange(p) ? derived(p, parseWrite(p), lateral, start) : parseFrom(p);
  closeBracket(p, open);
  parseTableModifiers(p);
  const alias = parseAlias(p);
  if (!alias) return inner;
  if (!inner.alias) return { ...inner, alias, span: p.span(start) };
  return { kind: 'derived', query: selectAllFrom(inner, inner.span), lateral, alias, span: p.span(start) };
}

function parseNamedSource(p: Parser, start: number): Relation {
  const name = parseQualifiedName(p);
  if (p.at('(') && !atTableHint(p) && !(p.atLineStart() && startsQuery(p)))
    return parseFunctionRelation(p, name, start);
  const location = pathTable(p, name);
  if (location) {
    parseTableModifiers(p);
    return { kind: 'location', location, alias: parseAlias(p), span: p.span(start) };
  }
  while ((p.at('[') || p.at('.') || p.previous.value === '.') && p.touches() && !p.atTerminator()) p.skip();
  const table = finishTable(p, name, start);
  return p.atPair('with', 'offset') || (p.at('at') && isName(p.peek())) ? parseIndexedUnnest(p, table) : table;
}

/** Spark's ``parquet.`/path` `` names files, not a table. */
export function pathTable(p: Parser, name: readonly Identifier[]): Location | undefined {
  const format = name[0];
  const path = name[1];
  if (!format || !path?.quoted || name.length > 2 || !FILE_FORMATS.has(format.key) || !/[/:.]/.test(path.text))
    return undefined;
  return { type: 'path', name: [], path: path.text, span: p.span(format.span.start) };
}

/** What follows a table's name. */
export function finishTable(p: Parser, name: readonly Identifier[], start: number): TableRelation {
  p.eat('*');
  const before = parseTableModifiers(p);
  const alias = parseAlias(p) ?? parseHiddenAlias(p);
  const after = alias && parseTableModifiers(p);
  const modifiers = before !== undefined && after !== undefined ? `${before} ${after}` : (before ?? after);
  return { kind: 'table', name, alias, modifiers, span: p.span(start) };
}

/** `STREAM(t)`, `STREAM(read_files(…))` and `ONLY (t)`. */
function parseWrappedTable(p: Parser, start: number): Relation {
  p.next();
  const inner = bracketHoldsQuery(p) ? derived(p, parseBracketedQuery(p), false, start) : bracketed(p, parseRelation);
  if (inner.kind === 'table') return finishTable(p, inner.name, start);
  return { ...inner, alias: parseAlias(p) ?? inner.alias, span: p.span(start) };
}

/** `TABLE(f(…))`, or a table named by a string or a variable. */
function parseTableOf(p: Parser, start: number): Relation {
  p.next();
  if (bracketHoldsQuery(p)) return derived(p, parseBracketedQuery(p), false, start);
  const open = p.next();
  const name = p.atKind('string') ? splitName(p, p.next()) : parseQualifiedName(p, 'a table function');
  if (p.eat('!')) name.push(parseIdentifier(p));
  const call = p.at('(') ? parseFunctionCall(p, name) : undefined;
  closeBracket(p, open);
  if (call) return finishFunction(p, call, start);
  return name.length > 0 ? finishTable(p, name, start) : missing(p, 'a table name');
}

function parseFile(p: Parser, start: number): Relation {
  const location = parseLocation(p);
  if (p.atPair('with', '(')) p.skipThrough(p.peek().close);
  if (p.peek(2).value === '=>') skipGroup(p);
  const alias = parseAlias(p);
  if (p.peek(2).value === '=>') skipGroup(p);
  return { kind: 'location', location, alias, span: p.span(start) };
}

/** PostgreSQL's `ROWS FROM (f(), g())` sets functions side by side, as a many-argument UNNEST does. */
function parseRowsFrom(p: Parser, start: number): Relation {
  p.eatAll('rows', 'from');
  const values = bracketList(p, () => {
    const value = parseFunctionCall(p);
    parseAlias(p);
    return { value };
  });
  return finishFunction(p, impliedCall(p, 'unnest', values, start), start);
}

/** Redshift's `UNPIVOT c.object AS value AT key`. */
function parseObjectUnpivot(p: Parser, start: number): Relation {
  p.next();
  const call = impliedCall(p, 'unnest', [{ value: parseExpression(p) }], start);
  return withIndex(p, { kind: 'function', call, alias: parseAlias(p), span: p.span(start) });
}

/** Redshift's `c.array AS element AT index`, and BigQuery's `c.array WITH OFFSET`. */
function parseIndexedUnnest(p: Parser, { name, alias, span }: TableRelation): Relation {
  const call = impliedCall(p, 'unnest', [{ value: { kind: 'column', name, span } }], span.start);
  const relation = p.at('at') ? withIndex(p, { kind: 'function', call, span }) : finishFunction(p, call, span.start);
  return { ...relation, alias };
}

function withIndex(p: Parser, relation: FunctionRelation): Relation {
  if (!p.eat('at')) return relation;
  return {
    ...relation,
    ordinality: { defaultName: 'offset', name: parseIdentifier(p) },
    span: p.span(relation.span.start),
  };
}

/** `SEMANTIC_VIEW(v METRICS a DIMENSIONS b WHERE c)` selects those names from the view. */
function parseSemanticQuery(p: Parser, start: number): Relation {
  p.next();
  const open = p.next();
  const name = parseQualifiedName(p);
  const items: SelectItem[] = [];
  const select = draftSelect(items, { kind: 'table', name, span: p.span(open.end) }, p.span(open.start));
  while (p.eat('metrics') || p.eat('dimensions') || p.eat('facts')) {
    for (const item of commaList(p, () => ({
      expression: parseExpression(p),
      alias: p.eat('as') ? parseIdentifier(p) : undefined,
    }))) {
      const expression = item.expression.kind === 'column' ? columnOf(item.expression.name.slice(-1)) : item.expression;
      items.push({
        expression,
        alias: item.alias,
        span: { start: expression.span.start, end: (item.alias ?? expression).span.end },
      });
    }
  }
  if (p.eat('where')) parseExpression(p);
  closeBracket(p, open);
  select.span = p.span(open.start);
  return derived(p, select, false, start);
}
