import { isName, startsCte } from '../boundaries';
import { commaList, skipToStatementEnd } from '../lists';
import { parseQualifiedName, splitName } from '../names';
import type { Parser } from '../parser';
import { TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Statement } from '../tree';
import { parseObjectKind, parseQualifiers } from './object-kind';
import { parseOtherObject, skipOther } from './other';

const DROP_OPTIONS = wordSet('restrict purge constraints force with drop');
const SESSION_SETTINGS = wordSet('role warehouse secondary');

export function parseDrop(p: Parser): Statement {
  const { start } = p.next();
  const qualifiers = parseQualifiers(p);
  const object = p.atPair('table', 'function') && isName(p.peek(2)) ? undefined : parseObjectKind(p, qualifiers);
  if (object === undefined) return parseOtherObject(p, start);
  const ifExists = p.eatAll('if', 'exists');
  const names = commaList(p, parseQualifiedName);
  const cascade = p.eat('cascade');
  if (DROP_OPTIONS.has(p.token.value) && !startsCte(p, 1)) skipToStatementEnd(p);
  return { kind: 'drop', object, names, ifExists, cascade, span: p.span(start) };
}

export function parseTruncate(p: Parser): Statement {
  const { start } = p.next();
  if (!p.eat('table')) p.eatAll('materialized', 'view');
  p.eatAll('if', 'exists');
  const tables = commaList(p, () => {
    if (isName(p.peek())) p.eat('only');
    return parseQualifiedName(p);
  });
  skipToStatementEnd(p);
  return { kind: 'truncate', tables, span: p.span(start) };
}

export function parseUse(p: Parser): Statement {
  const { start } = p.next();
  const isLevel = !(p.peek().flags & TERMINATOR) && p.peek().value !== '.' && !p.grammar.batches;
  if (isLevel && SESSION_SETTINGS.has(p.token.value)) return skipOther(p, start);
  const kind = isLevel ? parseObjectKind(p, new Set()) : undefined;
  const level = kind === 'database' || kind === 'schema' ? kind : undefined;
  const name = p.atKind('string') ? splitName(p, p.next()) : parseQualifiedName(p, 'a database or schema');
  return { kind: 'use', level, name, span: p.span(start) };
}

export function parseCommentOn(p: Parser): Statement {
  const { start } = p.next();
  p.eatAll('if', 'exists');
  p.expect('on');
  const isColumn = p.eat('column');
  const object = isColumn ? 'table' : parseObjectKind(p, parseQualifiers(p));
  if (object === undefined || object === 'schema' || object === 'database') return skipOther(p, start);
  const name = parseQualifiedName(p);
  p.expect('is');
  let text = '';
  while (p.atKind('string')) text += p.next().text;
  skipToStatementEnd(p);
  const table = isColumn ? name.slice(0, -1) : name;
  return { kind: 'comment', table, column: isColumn ? name.at(-1) : undefined, text, span: p.span(start) };
}
