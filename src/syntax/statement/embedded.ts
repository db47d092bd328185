import { startsQuery } from '../boundaries';
import { parseExpression } from '../expression/expression';
import { Parser } from '../parser';
import { draftSelect, itemOf } from '../query/nodes';
import { parseQuery } from '../query/query';
import { scan } from '../tokens/lexer';
import type { Token } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Expression, Query, Statement } from '../tree';
import { parseAllStatements } from './sequence';

const OPENER = /^(?:\$\w*\$|[\w&]*['"]|\\)/;
const BODY_STARTS = wordSet(
  'begin declare insert update delete merge create drop alter truncate call set notify analyze refresh lock <<',
);

/** The statements written inside a string. */
export function parseStatementsIn(p: Parser, token: Token): Statement[] {
  return parseAllStatements(parserInside(p, token, token.text));
}

/** A function's body, which may be one expression. */
export function parseFunctionBodyIn(p: Parser, token: Token): Statement[] {
  const inner = parserInside(p, token, token.text);
  // PL/pgSQL's `#variable_conflict use_column`.
  while (inner.at('#') && inner.atLineStart()) inner.skipThrough(inner.index + 2);
  const isQuery =
    startsQuery(inner) && (!inner.at('(') || inner.afterGroup().kind === 'end' || inner.afterGroup().value === 'union');
  if (isQuery || BODY_STARTS.has(inner.token.value) || inner.atKind('end')) return parseAllStatements(inner);
  return [selecting(parseExpression(inner)), ...parseAllStatements(inner)];
}

export function parseQueryIn(p: Parser, token: Token): Query {
  const inner = parserInside(p, token, token.text);
  const query = parseQuery(inner);
  if (!inner.atTerminator()) inner.fail('the end of the query');
  return query;
}

/** Passes a client command. Only psql's `\copy` is a statement. */
export function parseClientCopy(p: Parser): Statement[] {
  const token = p.next();
  return /^\\copy\b/i.test(token.text) ? parseAllStatements(parserInside(p, token, token.text.slice(1))) : [];
}

/** The query that yields one value. */
export function selecting(value: Expression): Statement {
  const { span } = value;
  return {
    kind: 'query',
    query:
      value.kind === 'subquery' && value.form === 'scalar'
        ? value.query
        : draftSelect([itemOf(value)], undefined, span),
    span,
  };
}

/** A parser for text held in a token, whose spans are places in the whole source. */
function parserInside(p: Parser, outer: Token, text: string): Parser {
  const { tokens, problems } = scan(text, p.dialect);
  const offsets = alignText(p.source.slice(outer.start, outer.end), text);
  const startOf = (offset: number): number => outer.start + (offsets[offset] ?? 0);
  const endOf = (start: number, end: number): number =>
    end > start ? Math.min(outer.end, startOf(end - 1) + 1) : startOf(start);
  for (const token of tokens) [token.start, token.end] = [startOf(token.start), endOf(token.start, token.end)];
  for (const { span, ...problem } of problems)
    p.problems.push({ ...problem, span: { start: startOf(span.start), end: endOf(span.start, span.end) } });
  const inner = new Parser(p.source, tokens, p.dialect, p.problems);
  inner.depth = p.depth;
  inner.inBody = true;
  return inner;
}

/** Where each character of a string's meaning, and its end, lie in its written form. Escapes only ever add characters. */
function alignText(written: string, text: string): Int32Array {
  const offsets = new Int32Array(text.length + 1);
  let at = OPENER.exec(written)?.[0].length ?? 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    while (at < written.length && written.charCodeAt(at) !== code && !(code < 32 && isControlEscape(written, at))) at++;
    offsets[index] = Math.min(at++, written.length);
  }
  offsets[text.length] = Math.min(at, written.length);
  return offsets;
}

function isControlEscape(written: string, at: number): boolean {
  return written.charAt(at - 1) === '\\' && 'nrt'.includes(written.charAt(at));
}
