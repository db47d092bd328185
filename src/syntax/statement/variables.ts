import { atStatementEnd, isName, startsQuery } from '../boundaries';
import { parseType } from '../data-type';

import { commaList, skipOption, skipToStatementEnd } from '../lists';
import { parseIdentifier, parseNameList, parseQualifiedName, splitName, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import { withoutSigil } from '../query/select';
import { TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression, Identifier, Statement } from '../tree';
import { atBlockStart, blockOf, inBody, parseValue } from './block';
import { parseTableVariable } from './definition';
import { skipOther } from './other';
import { parseStatement } from './statement';

const ASSIGNS = wordSet('= := default += -= *= /= %= &= |= ^=');
const SCOPES = wordSet('session local global persist var variable');
const ENDS_SECTION = wordSet(
  'select with insert update delete merge create drop alter set call fetch open close if end commit execute',
);
const LONGEST_SECTION = 10_000;

/** `x := …`, `x = …`, `row.field := …` or `list[1] := …`. */
export function atAssignment(p: Parser): boolean {
  if (!isName(p.token) || p.grammar.batches) return false;
  let index = p.index + 1;
  for (let token = p.tokenAt(index); token.value === '.' || token.close >= 0; token = p.tokenAt(index)) {
    if (token.value === '(') return false;
    index = token.value === '.' ? index + 2 : token.close + 1;
  }
  return p.tokenAt(index).value === ':=' || p.tokenAt(index).value === '=';
}

/** LET or an assignment, from the variable's name. */
export function parseLet(p: Parser, start: number): Statement {
  return together(p, start, parseDeclaration(p, start));
}

function together(p: Parser, start: number, statements: Statement[]): Statement {
  return statements[0] && statements.length === 1 ? statements[0] : blockOf(p, start, { body: statements });
}

export function parseDeclare(p: Parser): Statement {
  const { start } = p.next();
  if (p.peek().value === 'handler') return parseHandler(p, start);
  if (p.grammar.declareSections && !p.atKind('parameter') && opensSection(p))
    return inBody(p, () => parseSection(p, start));
  p.eatAll('or', 'replace');
  if (isName(p.peek()) && !p.eat('variable')) p.eat('var');
  const statements = parseDeclaration(p, start);
  while (p.eat(',')) statements.push(...parseDeclaration(p, p.token.start));
  return together(p, start, statements);
}

/** Whether only declarations lie between here and a BEGIN. */
function opensSection(p: Parser): boolean {
  if (atBlockStart(p)) return true;
  for (let distance = 0; distance < LONGEST_SECTION; distance++) {
    const token = p.peek(distance);
    if (!(token.flags & TERMINATOR)) continue;
    const next = p.peek(distance + 1).value;
    if (token.value !== ';' || ENDS_SECTION.has(next)) return false;
    if (next === 'begin') return !(p.peek(distance + 2).flags & TERMINATOR);
  }
  return false;
}

function parseSection(p: Parser, start: number): Statement {
  const body: Statement[] = [];
  while (!p.at('begin') && !p.atKind('end')) {
    if (p.eat(';') || p.eat('declare')) continue;
    body.push(...parseDeclaration(p, p.token.start));
    if (!p.at(';')) p.fail("';'");
    while (!p.atTerminator() && !p.at('begin')) p.next();
    if (p.atKind('command')) p.next();
  }
  body.push(parseStatement(p));
  return blockOf(p, start, { body });
}

/** One or more names, then a type, a value, a cursor's query or a table's columns. */
function parseDeclaration(p: Parser, start: number): Statement[] {
  if (
    p.atKind('parameter') &&
    (p.peek().value === 'table' || (p.peek().value === 'as' && p.peek(2).value === 'table'))
  ) {
    return [parseTableVariable(p, start)];
  }
  const names = [parseVariable(p)];
  while (p.at(',') && isName(p.peek()) && p.eat(',')) names.push(parseVariable(p));
  let value: Expression | undefined;
  while (!value && !p.at(',') && !atDeclarationEnd(p)) {
    if (p.eat('cursor')) value = parseCursor(p);
    else if (p.eatAny(ASSIGNS)) value = parseValue(p);
    else if (isName(p.token)) parseType(p);
    else skipOption(p);
  }
  return names.map((name) => ({ kind: 'variable', name, value, span: p.span(start) }));
}

function atDeclarationEnd(p: Parser): boolean {
  return atStatementEnd(p) || p.at('begin') || p.at('select') || p.at('with');
}

function parseVariable(p: Parser): Identifier {
  const name = withoutSigil(p, parseIdentifier(p, "a variable's name"));
  while (p.eat('.')) p.next();
  return name;
}

/** From after the word CURSOR. */
function parseCursor(p: Parser): Expression | undefined {
  while (!p.at('for') && !p.at('is') && !p.at(',') && !atStatementEnd(p)) p.skip();
  return p.eat('for') || p.eat('is') ? parseValue(p) : undefined;
}

function parseHandler(p: Parser, start: number): Statement {
  p.skipThrough(p.index + 1);
  p.expect('for');
  commaList(p, () => {
    if (p.eat('sqlstate')) p.eat('value');
    else p.eat('not');
    if (!p.atTerminator()) p.next();
  });
  return blockOf(p, start, { body: [inBody(p, parseStatement)], conditional: true });
}

/** SET of variables, of the schema in use, or of an option. */
export function parseSet(p: Parser): Statement {
  const { start } = p.next();
  const scope = p.peek().kind === 'symbol' && p.peek().value !== '(' ? undefined : p.eatAny(SCOPES);
  if (p.at('search_path') || ((p.at('schema') || p.at('catalog')) && !p.inBody && p.peek().value !== '.'))
    return parseSearchPath(p, start);
  const isList = p.at('(') && !startsQuery(p) && p.afterGroup().value === '=';
  // Spark's `SET a.b = anything` and PostgreSQL's `SET x = on` hold settings, not expressions.
  const hasVariables = p.grammar.setVariables || p.inBody || scope === 'var' || scope === 'variable';
  const isVariable = p.atKind('parameter') ? !p.token.text.startsWith('@@') : hasVariables && isName(p.token);
  if (!isList && !(isVariable && ASSIGNS.has(p.peek().value) && p.peek(2).value !== 'on')) return skipOther(p, start);
  const statements = commaList(p, () => {
    if (isName(p.peek())) p.eatAny(SCOPES);
    const names = p.at('(') ? parseNameList(p) : [parseVariable(p)];
    if (!p.eatAny(ASSIGNS)) p.fail("'='");
    const value = p.eat('cursor') ? parseCursor(p) : parseValue(p);
    return names.map((name): Statement => ({ kind: 'variable', name, value, span: p.span(start) }));
  });
  return together(p, start, statements.flat());
}

function parseSearchPath(p: Parser, start: number): Statement {
  const level = p.next().value === 'catalog' ? 'database' : 'schema';
  if (!p.eat('to')) p.eat('=');
  while (p.token.text === '$user' && p.peek().value === ',') p.skipThrough(p.index + 1);
  if (p.atTerminator() || p.at('default') || p.token.text === '') return skipOther(p, start);
  const first = p.atKind('string') ? takeIdentifier(p) : undefined;
  const name = first
    ? splitName(p, p.previous, first.text.replace(/^"?\$user"?\s*,\s*/, '').split(',')[0])
    : parseQualifiedName(p, 'a schema');
  skipToStatementEnd(p);
  return { kind: 'use', level, name, span: p.span(start) };
}
