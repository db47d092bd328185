import { atStatementEnd, startsQuery } from '../boundaries';
import { closeBracket, skipOption, skipToStatementEnd } from '../lists';
import { parseNameList, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { parseQuery } from '../query/query';
import { parseWrite } from '../query/with';
import { atLocation, parseLocation } from '../relation/location';
import { pathTable } from '../relation/relation';
import { wordSet } from '../tokens/vocabulary';
import type { Copy, CopyEnd, Statement } from '../tree';
import { atDataChange } from './data-change';
import { parseQueryIn } from './embedded';
import { skipOther } from './other';

const CLIENT_ENDS = wordSet('stdin stdout pstdin pstdout program');

export function parseCopy(p: Parser): Statement {
  const { start } = p.next();
  if (p.atPair('from', 'database')) return skipOther(p, start);
  if (p.eat('into') || p.eatAll('files', 'into')) {
    const to = parseEnd(p);
    while (!p.at('from') && p.peek().value !== '=' && !atStatementEnd(p)) skipOption(p);
    // With no FROM, Snowflake loads from the table's own stage.
    return finish(p, start, p.eat('from') ? parseEnd(p) : { kind: 'client' }, to);
  }
  p.eat('binary');
  const table = parseEnd(p);
  const isExport = p.eat('to');
  if (!isExport && !p.eat('from')) p.fail('FROM or TO');
  const file = parseFileEnd(p);
  return isExport ? finish(p, start, table, file) : finish(p, start, file, table);
}

/** The statements besides COPY that move rows between tables and files, if one begins here. */
export function parseTransfer(p: Parser): Statement | undefined {
  const { start, value } = p.token;
  if ((value === 'put' || value === 'get') && atLocation(p.fork(p.index + 1))) {
    p.next();
    const from = parseFileEnd(p);
    p.eat('into');
    p.eat('to');
    return finish(p, start, from, parseFileEnd(p));
  }
  if (p.eat('unload')) return parseUnload(p, start);
  if (p.eatAll('load', 'data') || p.eatAll('load', 'xml')) return parseLoadData(p, start);
  if (p.eatAll('export', 'data')) {
    const to = findPath(p, 'uri');
    p.expect('as');
    return finish(p, start, { kind: 'query', query: parseQuery(p) }, to);
  }
  if (
    !p.eatAll('bulk', 'insert') &&
    !p.eatAll('export', 'table') &&
    !p.eatAll('import', 'table') &&
    !p.eatAll('import', 'external', 'table')
  )
    return undefined;
  const table = parseEnd(p);
  while (!p.at('from') && !p.at('to') && !atStatementEnd(p)) skipOption(p);
  const isExport = p.eat('to');
  if (!isExport) p.expect('from');
  const file = parseFileEnd(p);
  return isExport ? finish(p, start, table, file) : finish(p, start, file, table);
}

function finish(p: Parser, start: number, from: CopyEnd, to: CopyEnd): Copy {
  skipToStatementEnd(p);
  return { kind: 'copy', from, to, span: p.span(start) };
}

function parseEnd(p: Parser): CopyEnd {
  if (atLocation(p)) return { kind: 'location', location: parseLocation(p) };
  if (p.at('(')) {
    const open = p.next();
    const query = atDataChange(p) ? parseWrite(p) : parseQuery(p);
    closeBracket(p, open);
    return { kind: 'query', query };
  }
  const name = parseQualifiedName(p, 'a table, a stage or a path');
  const location = pathTable(p, name);
  if (location) return { kind: 'location', location };
  const hasColumns = p.at('(') && !startsQuery(p) && (p.peek(2).value === ',' || p.peek(2).value === ')');
  return { kind: 'table', name, columns: hasColumns ? parseNameList(p) : undefined };
}

/** A path, which psql and DuckDB let go without quotes. */
function parseFileEnd(p: Parser): CopyEnd {
  if (p.eatAny(CLIENT_ENDS)) return { kind: 'client' };
  if (atLocation(p) || p.atTerminator()) return { kind: 'location', location: parseLocation(p) };
  const { start } = p.token;
  let path = '';
  do path += p.next().text;
  while (p.touches() && !p.atTerminator() && !p.at('('));
  return { kind: 'location', location: { type: 'path', name: [], path, span: p.span(start) } };
}

/** Redshift's `UNLOAD ('query') TO`, or Athena's, which has no quotes. */
function parseUnload(p: Parser, start: number): Copy {
  const text = p.at('(') && p.peek().kind === 'string' ? p.peek() : undefined;
  if (text) skipOption(p);
  const from: CopyEnd = text ? { kind: 'query', query: parseQueryIn(p, text) } : parseEnd(p);
  p.expect('to');
  return finish(p, start, from, parseFileEnd(p));
}

/** MySQL and Hive name the file first; BigQuery names it last, among the options. */
function parseLoadData(p: Parser, start: number): Copy {
  let from: CopyEnd | undefined;
  while (!p.at('into') && !p.at('overwrite') && !p.atTerminator()) {
    if (p.atKind('string')) from = parseFileEnd(p);
    else p.next();
  }
  while (p.eat('overwrite') || p.eat('into') || p.eat('temp') || p.eat('temporary') || p.eat('table'));
  const to = parseEnd(p);
  return finish(p, start, from ?? findPath(p, 'uris'), to);
}

/** Passes options up to AS or the end, and returns the path that one of them gives. */
function findPath(p: Parser, option: string): CopyEnd {
  let end: CopyEnd = { kind: 'client' };
  while (!p.atTerminator() && !(p.at('as') && startsQuery(p, 1))) {
    if (!p.eatAll(option, '=')) p.next();
    else if (p.eat('[') || p.atKind('string')) end = parseFileEnd(p);
  }
  return end;
}
