import { atStatementEnd, isName } from '../boundaries';
import { parseArgument } from '../expression/arguments';
import { parseExpression } from '../expression/expression';
import { commaList, optionalItems, skipGroup, skipToStatementEnd } from '../lists';
import { parseQualifiedName, splitName } from '../names';
import type { Parser } from '../parser';
import { parseQuery } from '../query/query';
import { OPAQUE, PRECEDENCE_MASK, TERMINATOR, type Token } from '../tokens/token';
import type { Expression, Query, Statement } from '../tree';
import { blockOf } from './block';
import { parseStatementsIn } from './embedded';
import { skipOther } from './other';
import { parseStatement } from './statement';

export function parseCallStatement(p: Parser): Statement {
  const { start } = p.next();
  const name = parseQualifiedName(p, "a procedure's name");
  while (p.at('!') && isName(p.peek())) p.skipThrough(p.index + 1);
  const values = p.at('(') ? optionalItems(p, parseArgument).map(({ value }) => value) : [];
  if (p.eat('into')) commaList(p, parseQualifiedName);
  return { kind: 'call', name, arguments: values, span: p.span(start) };
}

/** EXEC or EXECUTE, of text or of a procedure. */
export function parseExecute(p: Parser): Statement {
  const { start, value } = p.next();
  if (p.eat('immediate')) {
    p.eat('from');
    return parseText(p, start, p.previous.value === 'from');
  }
  if (p.at('(') && p.peek().kind === 'string' && p.peek(2).value === ')') return runText(p, start, p.peek());
  const isBatch = p.grammar.batches || (p.grammar.goCommand && value === 'exec');
  if (p.at('(') || p.atKind('string') || (!isBatch && p.inBody && p.grammar.declareSections && !p.at('task')))
    return parseText(p, start, false);
  return isBatch && !p.at('as') ? parseBatchCall(p, start) : skipOther(p, start);
}

/** The rows of an INSERT or a new table, which a procedure or prepared statement may supply. */
export function parseQueryOrExecute(p: Parser): Query {
  if (!p.at('exec') && !p.at('execute')) return parseQuery(p);
  const statement = parseExecute(p);
  return { kind: 'write', statement, span: statement.span };
}

function parseText(p: Parser, start: number, isFile: boolean): Statement {
  const isPlain = p.atKind('string') && !(p.peek().flags & (PRECEDENCE_MASK | OPAQUE)) && p.peek().kind !== 'string';
  if (isPlain && !isFile) return runText(p, start, p.token);
  const text = parseExpression(p);
  skipBindings(p);
  return { kind: 'dynamic', text, span: p.span(start) };
}

function runText(p: Parser, start: number, text: Token): Statement {
  p.skip();
  const body = parseStatementsIn(p, text);
  skipBindings(p);
  return blockOf(p, start, { body });
}

/** INTO, USING, and T-SQL's AS USER, AT and further arguments. */
function skipBindings(p: Parser): void {
  while (
    !atStatementEnd(p) &&
    !p.at('loop') &&
    !p.at('do') &&
    !p.at(')') &&
    !(p.at('with') && p.peek(2).value === 'as')
  )
    p.skip();
}

export function parseBatchCall(p: Parser, start: number): Statement {
  if (p.atKind('parameter') && p.peek().value === '=') p.skipThrough(p.index + 1);
  if (p.atKind('parameter')) return parseText(p, start, false);
  const name = parseQualifiedName(p, "a procedure's name");
  const procedure = name.at(-1)?.key;
  if (procedure === 'sp_executesql') {
    if (p.peek().value === '=') p.skipThrough(p.index + 1);
    return parseText(p, start, false);
  }
  const { index } = p;
  const values =
    atStatementEnd(p) || p.at('with') || (p.atLineStart() && p.peek().value === ':')
      ? []
      : commaList(p, parseBatchArgument);
  const texts = p.tokens.slice(index, p.index).filter(({ kind }) => kind === 'string');
  if (p.eatAll('with', 'result', 'sets') && !skipGroup(p)) p.next();
  p.eatAll('with', 'recompile');
  const renaming = procedure === 'sp_rename' ? renameFrom(p, texts, start) : undefined;
  return renaming ?? { kind: 'call', name, arguments: values, span: p.span(start) };
}

function parseBatchArgument(p: Parser): Expression {
  if (p.atKind('parameter') && p.peek().value === '=') p.skipThrough(p.index + 1);
  const value = parseExpression(p);
  if (!p.eat('output')) p.eat('out');
  return value;
}

/** `sp_rename 'old', 'new' [, 'COLUMN']`. */
function renameFrom(p: Parser, [old, next, kind]: readonly Token[], start: number): Statement | undefined {
  if (!old || !next) return undefined;
  const from = splitName(p, old);
  const to = splitName(p, next).at(-1);
  const column = from.at(-1);
  const what = kind?.text.toLowerCase() ?? (from.length > 2 ? 'column' : 'object');
  if (!to || !column || (what !== 'object' && (what !== 'column' || from.length < 2))) return undefined;
  const span = p.span(start);
  const owner = from.slice(0, -1);
  if (what === 'column')
    return {
      kind: 'alter',
      object: 'table',
      name: owner,
      actions: [{ kind: 'rename-column', column, to, span }],
      span,
    };
  return { kind: 'alter', object: 'table', name: from, actions: [{ kind: 'rename', to: [...owner, to], span }], span };
}

/** A prepared statement may never run. */
export function parsePrepare(p: Parser): Statement {
  const { start } = p.next();
  if (p.at('transaction')) return skipOther(p, start);
  parseQualifiedName(p, 'a name');
  skipGroup(p);
  if (!p.eat('from')) p.expect('as');
  const body = [p.atKind('word') && !(p.peek().flags & TERMINATOR) ? parseStatement(p) : parseText(p, start, false)];
  skipToStatementEnd(p);
  return blockOf(p, start, { body, conditional: true });
}
