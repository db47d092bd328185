import { atBareAlias, atStatementEnd, isName, startsQuery } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { operation } from '../expression/nodes';
import { parseOrderItem } from '../expression/window';
import { bracketList, optionalItems, skipGroup, skipOption } from '../lists';
import { parseColumnName, parseIdentifier } from '../names';
import type { Parser } from '../parser';
import { parseOrdering } from '../query/ordering';
import { parseQuery } from '../query/query';
import { parseSelect } from '../query/select';
import { parseFrom } from '../relation/joins';
import { parseLocation } from '../relation/location';
import { pathTable } from '../relation/relation';
import type { Alias, Block, Expression, Identifier, Insert, InsertTarget, Query, Relation } from '../tree';
import { parseQueryOrExecute } from './calls';
import { parseAssignments, parseReturning, parseTargetName, parseVerb, parseWhere } from './data-change';

/** INSERT, or MySQL's REPLACE. `from` is given in Hive's `FROM s INSERT …`. */
export function parseInsert(p: Parser, from?: Relation): Insert {
  const { start } = p.token;
  parseVerb(p);
  if (p.eat('or')) p.next();
  if (p.atPair('once', 'into')) p.next();
  p.eatAll('with', 'schema', 'evolution');
  const overwrite = p.eat('overwrite');
  const first = p.at('first') && ['when', 'into'].includes(p.peek().value);
  if (first || (p.at('all') && ['when', 'into'].includes(p.peek().value))) {
    p.next();
    const targets = parseConditionalTargets(p);
    return { kind: 'insert', targets, source: parseQuery(p), overwrite, byName: false, first, span: p.span(start) };
  }
  if (p.eat('into') && p.at('once') && isName(p.peek())) p.next();
  let target = atDirectory(p) ? parseDirectory(p) : parseTarget(p);
  const byName = p.eatAll('by', 'name');
  if (p.eatAll('replace', 'where') || p.eatAll('replace', 'on')) parseExpression(p);
  else if (p.eatAll('replace', 'using')) skipGroup(p);

  const output = parseReturning(p);
  let source: Query | undefined;
  if (p.at('set')) [target, source] = parseSetForm(p, target);
  else if (from && p.at('select')) source = parseSharedSelect(p, from);
  else if (!p.eatAll('default', 'values')) source = parseQueryOrExecute(p);
  const upsert = parseUpsert(p);
  const returning = parseReturning(p) ?? output;
  return {
    kind: 'insert',
    targets: [target],
    source,
    overwrite,
    byName,
    first,
    upsert,
    returning,
    span: p.span(start),
  };
}

function atDirectory(p: Parser): boolean {
  return (
    p.atPair('local', 'directory') || (p.at('directory') && (p.peek().kind === 'string' || p.peek().value === 'using'))
  );
}

function parseDirectory(p: Parser): InsertTarget {
  const { start } = p.token;
  p.eat('local');
  p.next();
  let location = p.atKind('string') ? parseLocation(p) : undefined;
  while (!startsQuery(p) && !atStatementEnd(p)) {
    const isPath = p.token.text.toLowerCase() === 'path' && !location;
    if (p.at('(') && !location) p.next();
    else if (p.at(')')) p.next();
    else skipOption(p);
    if (isPath && (p.eat('=') || p.atKind('string'))) location = parseLocation(p);
  }
  location ??= { type: 'path', name: [], path: '', span: p.span(start) };
  return { into: { kind: 'location', location }, span: p.span(start) };
}

function parseTarget(p: Parser): InsertTarget {
  const { start } = p.token;
  if (p.peek().value !== '(' && !startsQuery(p, 1)) p.eat('table');
  const nameStart = p.token.start;
  const name = parseTargetName(p);
  const location = pathTable(p, name);
  const alias = parseTargetAlias(p);
  const span = p.span(nameStart);
  let columns: Identifier[] | undefined;
  let partition: InsertTarget['partition'];
  for (;;) {
    if (p.at('(') && !startsQuery(p) && !columns && !atHiddenSource(p)) columns = optionalItems(p, parseColumnName);
    else if (p.atPair('partition', '(') && p.eat('partition')) partition = bracketList(p, parsePartitionValue);
    else if ((p.at('with') || p.at('options')) && p.peek().value === '(')
      p.skipThrough(Math.max(p.index, p.peek().close));
    else if (p.at('overriding')) p.skipThrough(p.index + 2);
    else if (!p.eatAll('if', 'not', 'exists') && !p.eatAll('by', 'position')) break;
  }
  // MySQL's PARTITION (p0) names partitions, not columns.
  if (p.grammar.namedPartitions) partition = undefined;
  const into = location ? ({ kind: 'location', location } as const) : ({ kind: 'table', name, alias, span } as const);
  return { into, columns: columns?.length ? columns : undefined, partition, span: p.span(start) };
}

/** `INSERT INTO t ({{ query }})`. */
function atHiddenSource(p: Parser): boolean {
  return p.peek().kind === 'hole' && p.peek(2).value === ')' && (p.peek(3).value === ';' || p.peek(3).kind === 'end');
}

function parseTargetAlias(p: Parser): Alias | undefined {
  const { start } = p.token;
  const isBare =
    atBareAlias(p) &&
    p.atKind('word') &&
    (p.peek().value === '(' || p.peek().value === 'values') &&
    !/^(?:values?|output|options|default|table|exec|execute)$/.test(p.token.value);
  if (!isBare && !p.eat('as')) return undefined;
  return { name: startsQuery(p) ? undefined : parseIdentifier(p, 'an alias'), span: p.span(start) };
}

function parsePartitionValue(p: Parser): NonNullable<InsertTarget['partition']>[number] {
  return { column: parseColumnName(p), value: p.eat('=') ? parseExpression(p) : undefined };
}

/** The targets of INSERT ALL and INSERT FIRST. ELSE takes the rows for which no condition holds. */
function parseConditionalTargets(p: Parser): InsertTarget[] {
  const targets: InsertTarget[] = [];
  const conditions: Expression[] = [];
  let when: Expression | undefined;
  let { start } = p.token;
  const firstStart = start;
  while (p.at('when') || p.at('else') || p.at('into')) {
    if (!when || p.at('when')) start = p.token.start;
    if (p.eat('when')) {
      when = parseExpression(p);
      conditions.push(when);
      p.expect('then');
    } else if (p.eat('else')) {
      start = firstStart;
      when = operation(p, 'not', [operation(p, 'or', [...conditions], start)], start);
    }
    if (!p.expect('into')) break;
    const target = parseTarget(p);
    const values = p.eat('values') ? bracketList(p, parseExpression) : undefined;
    targets.push({ ...target, values, when, span: p.span(start) });
  }
  return targets;
}

function parseSetForm(p: Parser, target: InsertTarget): [InsertTarget, Query] {
  const { start } = p.next();
  const assignments = parseAssignments(p);
  const columns = assignments.flatMap(({ targets }) => targets[0]?.name.slice(-1) ?? []);
  const rows = [assignments.map(({ value }) => value)];
  return [
    { ...target, columns, span: p.span(target.span.start) },
    { kind: 'values', rows, span: p.span(start) },
  ];
}

function parseUpsert(p: Parser): Insert['upsert'] {
  const rowAlias = p.eat('as') ? parseIdentifier(p, 'an alias') : undefined;
  if (rowAlias) skipGroup(p);
  if (p.eatAll('on', 'duplicate', 'key', 'update')) return { keys: [], assignments: parseAssignments(p), rowAlias };
  if (!p.eatAll('on', 'conflict')) return undefined;
  const keys = p.at('(') ? bracketList(p, parseConflictKey) : [];
  if (p.eatAll('on', 'constraint')) parseIdentifier(p);
  parseWhere(p);
  p.expect('do');
  if (p.eat('nothing') || !p.expect('update')) return undefined;
  p.expect('set');
  return { keys, assignments: parseAssignments(p), where: parseWhere(p) };
}

function parseConflictKey(p: Parser): Expression {
  const { expression } = parseOrderItem(p);
  if (p.atKind('word')) p.next();
  return expression;
}

function parseSharedSelect(p: Parser, from: Relation): Query {
  const select = parseSelect(p, from, from.span.start);
  return parseOrdering(p, select, from.span.start);
}

/** Hive's `FROM s INSERT … SELECT … INSERT … SELECT …`. Each insert spans the FROM that it shares. */
export function parseMultiInsert(p: Parser): Block & { readonly body: readonly Insert[] } {
  const { start } = p.next();
  const from = parseFrom(p);
  const body: Insert[] = [];
  while (p.at('insert')) body.push({ ...parseInsert(p, from), span: p.span(start) });
  return { kind: 'block', variables: [], expressions: [], body, conditional: false, span: p.span(start) };
}

export function atMultiInsert(p: Parser): boolean {
  const reader = p.fork(p.index);
  while (!reader.at('insert') && !reader.at('select') && !reader.atTerminator()) reader.skip();
  return reader.at('insert');
}
