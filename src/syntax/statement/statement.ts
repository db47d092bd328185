import { atLabel, isName, startsQuery } from '../boundaries';
import { holeIndex } from '../names';
import type { Parser } from '../parser';
import { parseQuery } from '../query/query';
import { parseWith } from '../query/with';
import { OPAQUE, TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Query, Statement } from '../tree';
import { parseAlter, parseRename, parseSetTag } from './alter';
import { blockOf, parseControl } from './block';
import { parseBatchCall, parseCallStatement, parseExecute, parsePrepare } from './calls';
import { parseCopy, parseTransfer } from './copy';
import { parseCache, parseCreate } from './create';
import { atDataChange, parseDataChange } from './data-change';
import { atMultiInsert, parseInsert, parseMultiInsert } from './insert';
import { parseChangeFeed } from './merge';
import { parseCommentOn, parseDrop, parseTruncate, parseUse } from './objects';
import { parseOther } from './other';
import { parseAnonymousProcedure } from './routine';
import { atAssignment, parseDeclare, parseLet, parseSet } from './variables';

/** After a hole, these show that it was the start of this query, not a statement of its own. */
const CONTINUES_QUERY = wordSet(', from union intersect except minus order limit |>');

export function parseStatement(p: Parser): Statement {
  const depth = p.descend();
  const statement = parseUnlabelled(p) ?? parseLabelled(p);
  p.depth = depth;
  return statement;
}

function parseUnlabelled(p: Parser): Statement | undefined {
  const { start } = p.token;
  if (p.token.flags & OPAQUE && !continuesAfterHole(p)) return parseHiddenStatement(p);
  if (p.at('with') || p.token.flags & OPAQUE) return parseAfterWith(p, start);
  if (p.at('from') && atMultiInsert(p)) return parseMultiInsert(p);
  if (startsQuery(p) || p.at('(')) return queryStatement(p, parseQuery(p), start);
  if (p.inBody && atAssignment(p)) return parseLet(p, start);
  if (atDataChange(p) && !p.atPair('update', 'statistics')) return parseDataChange(p, undefined);
  return parseByVerb(p, start) ?? parseControl(p);
}

function parseByVerb(p: Parser, start: number): Statement | undefined {
  switch (p.token.value) {
    case 'create':
    case 'define':
      return parseCreate(p);
    case 'replace':
      return p.peek().value === 'table' ? parseCreate(p) : parseInsert(p);
    case 'using':
      // Athena's `USING EXTERNAL FUNCTION … SELECT`.
      if (p.peek().value !== 'external') return undefined;
      while (!p.at('select') && !p.at('with') && !p.atTerminator()) p.skip();
      return queryStatement(p, parseQuery(p), start);
    case 'cache':
      return parseCache(p);
    case 'alter':
      return parseAlter(p);
    case 'rename':
      return parseRename(p);
    case 'drop':
      return parseDrop(p);
    case 'truncate':
      return parseTruncate(p);
    case 'use':
      return parseUse(p);
    case 'comment':
      return parseCommentOn(p);
    case 'copy':
      return parseCopy(p);
    case 'call':
      return parseCallStatement(p);
    case 'exec':
    case 'execute':
      return parseExecute(p);
    case 'prepare':
      return parsePrepare(p);
    case 'declare':
      return parseDeclare(p);
    case 'let':
      p.next();
      return parseLet(p, start);
    case 'set':
    case 'unset':
      return p.peek().value === 'tag' && p.peek(2).value === 'on'
        ? parseSetTag(p)
        : p.at('set')
          ? parseSet(p)
          : undefined;
    case 'apply':
    case 'auto':
      return p.eatAll('apply', 'changes', 'into') || p.eatAll('auto', 'cdc', 'into')
        ? parseChangeFeed(p, start)
        : undefined;
    default:
      return parseTransfer(p);
  }
}

/** `name: LOOP …`, `<<name>> BEGIN …`, or T-SQL's target for GOTO. */
function parseLabelled(p: Parser): Statement {
  const { start } = p.token;
  if (p.at('<<') && p.peek(2).value === '>>') p.skipThrough(p.index + 2);
  else if (atLabel(p) || (isName(p.token) && p.peek().value === ':')) p.skipThrough(p.index + 1);
  else return atBareProcedure(p) ? parseBatchCall(p, start) : parseOther(p, start);
  return p.grammar.batches ? { kind: 'other', mentions: [], span: p.span(start) } : parseStatement(p);
}

/** The first statement of a T-SQL batch may leave out EXEC. */
function atBareProcedure(p: Parser): boolean {
  return (
    p.grammar.batches &&
    isName(p.token) &&
    p.previous.kind !== 'symbol' &&
    (p.previous.flags & TERMINATOR) !== 0 &&
    (p.peek().value === '.' || /^[sx]p_/.test(p.token.value))
  );
}

function continuesAfterHole(p: Parser): boolean {
  const next = p.peek();
  return CONTINUES_QUERY.has(next.value) || (isName(next) && p.peek(2).value === 'as' && p.peek(3).value === '(');
}

function parseHiddenStatement(p: Parser): Statement {
  const token = p.next();
  const span = p.span(token.start);
  if (token.kind === 'hole') return { kind: 'hole', index: holeIndex(token), span };
  // A placeholder before a statement, such as dbt's `{{ config() }}`, is not one itself.
  const standsAlone = (p.token.flags & TERMINATOR) !== 0;
  return standsAlone
    ? { kind: 'dynamic', text: { kind: 'parameter', text: token.text, span }, span }
    : { kind: 'other', mentions: [], span };
}

function parseAfterWith(p: Parser, start: number): Statement {
  if (p.peek(2).value === 'as' && p.peek(3).value === 'procedure') return parseAnonymousProcedure(p);
  if (p.peek().value === 'function' && isName(p.peek(2)) && p.peek(3).value === '(') return parseAnonymousProcedure(p);
  if (!p.at('with') && !isName(p.peek()) && p.peek().value !== ',') return queryStatement(p, parseQuery(p), start);
  const clause = parseWith(p);
  if (atDataChange(p)) return parseDataChange(p, clause);
  if (p.at('from') && atMultiInsert(p)) {
    const { body } = parseMultiInsert(p);
    return blockOf(p, start, { body: body.map((insert) => ({ ...insert, with: clause, span: p.span(start) })) });
  }
  return queryStatement(p, { kind: 'with', with: clause, body: parseQuery(p), span: p.span(start) }, start);
}

/** A query, or a copy if it went INTO OUTFILE. */
function queryStatement(p: Parser, query: Query, start: number): Statement {
  const location = p.outfile;
  p.outfile = undefined;
  const span = p.span(start);
  if (!location || location.span.start < start) return { kind: 'query', query, span };
  return { kind: 'copy', from: { kind: 'query', query }, to: { kind: 'location', location }, span };
}
