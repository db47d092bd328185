import { atStatementEnd, isName, startsQuery } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { commaList, skipToStatementEnd } from '../lists';
import { parseIdentifier } from '../names';
import type { Parser } from '../parser';
import { parseOrdering } from '../query/ordering';
import { parseQuery } from '../query/query';
import { parseSelect } from '../query/select';
import { TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Block, Expression, Statement } from '../tree';
import { parseExecute } from './calls';
import { parseStatementsIn } from './embedded';
import { parseStatements } from './sequence';
import { parseStatement } from './statement';

const BLOCK_ENDS = wordSet('end else elseif elsif when exception until');
const TRANSACTION_WORDS = wordSet(
  'transaction tran work isolation read name distributed deferred deferrable immediate exclusive dialog conversation',
);

export function blockOf(p: Parser, start: number, parts: Partial<Omit<Block, 'kind' | 'span'>>): Block {
  return { kind: 'block', variables: [], expressions: [], body: [], conditional: false, ...parts, span: p.span(start) };
}

export function atBlockEnd(p: Parser): boolean {
  return BLOCK_ENDS.has(p.token.value) && p.peek().value !== ':=' && p.peek().value !== 'conversation';
}

/** Runs a rule as part of a routine's or block's body. */
export function inBody<T>(p: Parser, rule: (p: Parser) => T): T {
  const outer = p.inBody;
  p.inBody = true;
  const result = rule(p);
  p.inBody = outer;
  return result;
}

/** A statement of the procedural languages, if one begins here. */
export function parseControl(p: Parser): Statement | undefined {
  switch (p.token.value) {
    case 'begin':
      return atBlockStart(p) ? inBody(p, parseBeginEnd) : undefined;
    case 'if':
      return inBody(p, parseIf);
    case 'case':
      return inBody(p, parseCaseStatement);
    case 'while':
    case 'loop':
    case 'repeat':
    case 'for':
    case 'foreach':
      return inBody(p, parseLoop);
    case 'return':
    case 'assert':
      return parseReturn(p);
    case 'perform':
      return parsePerform(p);
    case 'open':
      return p.peek(2).value === 'for' || p.peek(3).value === 'for' ? parseOpenFor(p) : undefined;
    case 'async':
      return p.peek().value === '(' ? parseAsync(p) : undefined;
    case 'do':
      return parseDo(p);
    default:
      return undefined;
  }
}

/** BEGIN also starts a transaction. */
export function atBlockStart(p: Parser): boolean {
  const next = p.peek();
  if (!p.at('begin') || (next.flags & TERMINATOR && !p.grammar.batches)) return false;
  return !TRANSACTION_WORDS.has(next.value) || p.peek(2).value === ':=';
}

function parseBeginEnd(p: Parser): Block {
  const { start } = p.next();
  const part = p.eat('try') ? 'try' : p.eat('catch') ? 'catch' : undefined;
  if (!p.eatAll('not', 'atomic') && p.eat('atomic') && p.atPair('with', '(')) p.skipThrough(p.peek().close);
  const body = parseStatements(p);
  if (p.at('exception')) body.push(parseHandlers(p));
  closeBlock(p, body, part);
  return blockOf(p, start, { body, conditional: part === 'catch' });
}

/** END, the word that says of what, and any label. A stray ELSE or WHEN before it does not lose what follows. */
function closeBlock(p: Parser, body: Statement[], word: string | undefined): void {
  while (!p.at('end') && atBlockEnd(p)) {
    p.fail('END');
    p.next();
    body.push(...parseStatements(p));
  }
  if (!p.expect('end')) return;
  const isOptional = word === 'case' || word === undefined;
  if (word !== undefined && !p.eat(word) && !p.eat('loop') && !isOptional) p.expect(word);
  if (!p.grammar.batches && isName(p.token) && p.peek().flags & TERMINATOR && !p.atLineStart()) p.next();
}

function parseHandlers(p: Parser): Block {
  const { start } = p.next();
  const body: Statement[] = [];
  while (p.eat('when')) {
    while (!p.at('then') && !p.atTerminator()) p.next();
    p.expect('then');
    body.push(...parseStatements(p));
  }
  return blockOf(p, start, { body, conditional: true });
}

function parseIf(p: Parser): Block {
  const { start } = p.next();
  const expressions = [parseExpression(p)];
  if (!p.at('then') && p.grammar.goCommand) return parseSingleStatementIf(p, start, expressions);
  p.expect('then');
  const body = parseStatements(p);
  while (p.eat('elseif') || p.eat('elsif')) {
    expressions.push(parseExpression(p));
    p.expect('then');
    body.push(...parseStatements(p));
  }
  if (p.eat('else')) body.push(...parseStatements(p));
  closeBlock(p, body, 'if');
  return blockOf(p, start, { expressions, body, conditional: true });
}

/** T-SQL's form. A chain of ELSE IF is one flat block. */
function parseSingleStatementIf(p: Parser, start: number, expressions: Expression[]): Block {
  const body = [parseStatement(p)];
  while (p.eat('else') || p.eatAll(';', 'else')) {
    const isChained = p.eat('if');
    if (isChained) expressions.push(parseExpression(p));
    body.push(parseStatement(p));
    if (!isChained) break;
  }
  return blockOf(p, start, { expressions, body, conditional: true });
}

function parseCaseStatement(p: Parser): Block {
  const { start } = p.next();
  const expressions = p.at('when') ? [] : [parseExpression(p)];
  const body: Statement[] = [];
  while (p.eat('when')) {
    expressions.push(...commaList(p, parseExpression));
    p.expect('then');
    body.push(...parseStatements(p));
  }
  if (p.eat('else')) body.push(...parseStatements(p));
  closeBlock(p, body, 'case');
  return blockOf(p, start, { expressions, body, conditional: true });
}

function parseLoop(p: Parser): Block {
  const { start, value } = p.next();
  const isCounted = value === 'for' || value === 'foreach';
  const variables = isCounted && !startsQuery(p) ? commaList(p, parseIdentifier) : [];
  const expressions = isCounted ? parseLoopRange(p) : value === 'while' ? [parseExpression(p)] : [];
  if ((isCounted || value === 'while') && !p.eat('do') && !p.eat('loop')) {
    if (p.grammar.goCommand) return blockOf(p, start, { expressions, body: [parseStatement(p)], conditional: true });
    p.fail('DO or LOOP');
  }
  const body = parseStatements(p);
  if (value === 'repeat' && p.expect('until')) expressions.push(parseExpression(p));
  closeBlock(p, body, value);
  return blockOf(p, start, { variables, expressions, body, conditional: true });
}

function parseLoopRange(p: Parser): Expression[] {
  if (p.eat('slice')) p.next();
  if (!startsQuery(p) && !p.eat('as')) p.expect('in');
  if (!p.eat('reverse') && p.peek().value !== '[' && p.peek().value !== '(') p.eat('array');
  const range = [parseValue(p)];
  while (p.eat('..') || p.eat('to') || p.eat('by')) range.push(parseExpression(p));
  return range;
}

/** An expression, or a query or statement whose result is used as one. */
export function parseValue(p: Parser): Expression {
  const { start } = p.token;
  if (startsQuery(p) && !p.at('('))
    return { kind: 'subquery', form: 'table', query: parseQuery(p), span: p.span(start) };
  p.eat('async');
  const isBracketed =
    p.at('(') &&
    ['execute', 'call', 'insert', 'update', 'delete', 'merge', 'create', 'show', 'describe', 'desc', 'copy'].includes(
      p.peek().value,
    ) &&
    p.peek(2).kind !== 'symbol';
  if (!isBracketed && !p.at('execute')) return parseExpression(p);
  const statement = isBracketed ? parseBracketedStatement(p) : parseExecute(p);
  return {
    kind: 'subquery',
    form: 'table',
    query: { kind: 'write', statement, span: statement.span },
    span: p.span(start),
  };
}

function parseBracketedStatement(p: Parser): Statement {
  const { close } = p.token;
  p.next();
  const statement = parseStatement(p.within(close));
  if (close < 0) p.fail("')'");
  p.skipThrough(close < 0 ? p.index : close);
  return statement;
}

function parseAsync(p: Parser): Block {
  const { start } = p.next();
  return blockOf(p, start, { body: [parseBracketedStatement(p)] });
}

function parseReturn(p: Parser): Block {
  const { start, value } = p.next();
  if (!(p.peek().flags & TERMINATOR) && !p.eat('query')) p.eat('next');
  // Snowflake's `RETURN TABLE(result)` names a variable.
  if (p.atPair('table', '(')) p.next();
  const isBare = p.atTerminator() || p.at('end') || (p.grammar.batches && atStatementEnd(p) && !p.at('select'));
  const expressions = isBare || (p.grammar.batches && p.at('next')) ? [] : [parseValue(p)];
  if (value === 'assert') skipToStatementEnd(p);
  return blockOf(p, start, { expressions });
}

/** PL/pgSQL's PERFORM is a SELECT whose rows are thrown away. */
function parsePerform(p: Parser): Statement {
  const { start } = p.next();
  const query = parseOrdering(p, parseSelect(p), start);
  return { kind: 'query', query, span: p.span(start) };
}

function parseOpenFor(p: Parser): Block {
  const { start } = p.next();
  while (!p.eat('for')) p.next();
  return blockOf(p, start, { expressions: [parseValue(p)] });
}

function parseDo(p: Parser): Block {
  const { start } = p.next();
  let language = p.eat('language') ? p.next().text : undefined;
  if (!p.atKind('string')) return blockOf(p, start, { expressions: commaList(p, parseExpression) });
  const text = p.next();
  if (p.eat('language')) language = p.next().text;
  return blockOf(p, start, { body: /^(?:plpg)?sql$/i.test(language ?? 'sql') ? parseStatementsIn(p, text) : [] });
}
