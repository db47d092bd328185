import { isName } from '../boundaries';
import { missing } from '../expression/nodes';
import { bracketList, skipToStatementEnd } from '../lists';
import { parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import type { Create, QualifiedName, Statement } from '../tree';
import { parseDefinition } from './definition';
import { parseInsert } from './insert';
import { parseChangeFeed } from './merge';
import { parseObjectKind, parseQualifiers } from './object-kind';
import { parseOtherObject, skipOther } from './other';
import { atRoutine, parseRoutine } from './routine';

const PLAIN_VIEW = { kind: 'create', object: 'view', temporary: false, ifNotExists: false } as const;

/** From the word CREATE, REPLACE or DEFINE. */
export function parseCreate(p: Parser): Statement {
  const { start, value } = p.next();
  const replace = value === 'replace' || ['replace', 'alter', 'refresh'].some((word) => p.eatAll('or', word));
  const qualifiers = parseQualifiers(p);
  if (p.atPair('table', 'function') && isName(p.peek(2))) p.next();
  if (p.eatAll('data', 'metric') || atRoutine(p)) return parseRoutine(p, start);
  if (p.eat('flow')) return parseFlow(p, start);
  if (p.eat('synonym')) return parseSynonym(p, replace, start);
  if (p.eatAll('semantic', 'view')) return parseSemanticView(p, replace, start);
  const object = parseObjectKind(p, qualifiers);
  if (object === undefined) return parseOtherObject(p, start);
  const temporary = ['temp', 'temporary', 'volatile'].some((word) => qualifiers.has(word));
  return parseDefinition(p, { object, temporary, replace }, start);
}

/** Spark's `CACHE TABLE name AS query` makes a temporary table. */
export function parseCache(p: Parser): Statement {
  const { start } = p.next();
  p.eat('lazy');
  if (!p.eat('table')) {
    while (!p.atTerminator()) p.skip();
    return skipOther(p, start);
  }
  const create = parseDefinition(p, { object: 'table', temporary: true, replace: false }, start);
  return create.query ? create : skipOther(p, start, false, [create.name]);
}

/** Databricks' `CREATE FLOW name AS …` is the write that it holds. */
function parseFlow(p: Parser, start: number): Statement {
  while (!p.at('as') && !p.at('apply') && !p.at('auto') && !p.atTerminator()) p.skip();
  p.eat('as');
  if (p.eatAll('auto', 'cdc', 'into') || p.eatAll('apply', 'changes', 'into')) return parseChangeFeed(p, start);
  return p.at('insert') ? { ...parseInsert(p), span: p.span(start) } : missing(p, 'INSERT or AUTO CDC');
}

/** A synonym reads as a view of its table. */
function parseSynonym(p: Parser, replace: boolean, start: number): Create {
  const name = parseQualifiedName(p, 'a name');
  p.expect('for');
  return { ...PLAIN_VIEW, name, replace, from: [{ how: 'clone', name: parseQualifiedName(p) }], span: p.span(start) };
}

/** Snowflake's semantic view. Its tables are noted, and its metrics are not followed. */
function parseSemanticView(p: Parser, replace: boolean, start: number): Create {
  const ifNotExists = p.eatAll('if', 'not', 'exists');
  const name = parseQualifiedName(p, 'a name');
  const mentions = p.eat('tables') ? bracketList(p, parseSemanticTable) : [];
  skipToStatementEnd(p);
  return { ...PLAIN_VIEW, name, replace, ifNotExists, mentions, span: p.span(start) };
}

function parseSemanticTable(p: Parser): QualifiedName {
  if (p.peek().value === 'as') p.skipThrough(p.index + 1);
  const table = parseQualifiedName(p);
  while (!p.at(',') && !p.at(')') && !p.atTerminator()) p.skip();
  return table;
}
