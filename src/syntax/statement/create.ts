import { atStatementEnd, isName, startsCte, startsQuery } from '../boundaries';
import { missing } from '../expression/nodes';
import { bracketList, skipOption, skipToStatementEnd } from '../lists';
import { atTableName, parseNameList, parseQualifiedName, splitName } from '../names';
import type { Parser } from '../parser';
import type { Draft } from '../query/nodes';
import { parseQuery } from '../query/query';
import { atLocation, parseLocation } from '../relation/location';
import { parseTableModifiers } from '../relation/modifiers';
import { OPAQUE } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Create, ObjectKind, Statement } from '../tree';
import { noElements, parseComment, parseTableElements, parseTagList, type TableElements } from './columns';
import { parseInsert } from './insert';
import { parseChangeFeed } from './merge';
import { parseOtherObject, skipOther } from './other';
import { atRoutine, parseRoutine } from './routine';

const TEMPORARY = wordSet('temp temporary volatile');
const QUALIFIERS =
  wordSet(`temp temporary volatile global local private transient secure recursive unlogged external foreign
  materialized dynamic streaming live incremental iceberg hybrid event snapshot managed transactional multiset set virtual
  force noforce interactive aggregate constraint public read only`);
const OBJECTS: ReadonlyMap<string, ObjectKind> = new Map([
  ['table', 'table'],
  ['view', 'view'],
  ['stream', 'stream'],
  ['stage', 'stage'],
  ['schema', 'schema'],
  ['namespace', 'schema'],
  ['database', 'database'],
  ['catalog', 'database'],
]);

/** The words before an object's kind, such as TEMPORARY and MATERIALIZED. */
export function parseQualifiers(p: Parser): Set<string> {
  const words = new Set<string>();
  for (;;) {
    if (QUALIFIERS.has(p.token.value) && (!p.at('event') || p.peek().value === 'table')) words.add(p.next().value);
    else if (p.eatAll('sql', 'security', '=') || p.eatAll('sql', 'security') || p.eatAll('algorithm', '=')) p.next();
    else if (p.token.flags & OPAQUE && (OBJECTS.has(p.peek().value) || QUALIFIERS.has(p.peek().value))) p.next();
    else if (p.eatAll('definer', '=')) skipUser(p);
    else return words;
  }
}

function skipUser(p: Parser): void {
  do p.skip();
  while (p.touches() && !p.atTerminator());
}

/** Reads the word for a kind of object that holds data, if it is one. */
export function parseObjectKind(p: Parser, qualifiers: ReadonlySet<string>): ObjectKind | undefined {
  const kind = OBJECTS.get(p.token.value);
  if (
    kind === undefined ||
    (kind === 'database' && ['role', 'scoped', 'integration', 'audit', 'encryption'].includes(p.peek().value))
  )
    return undefined;
  const word = p.next().value;
  if (kind === 'view') return qualifiers.has('materialized') ? 'materialized_view' : kind;

  if (word === 'database') return p.grammar.databaseIsSchema ? 'schema' : kind;
  if (kind !== 'table') return kind;
  if (qualifiers.has('dynamic')) return 'dynamic_table';
  if (qualifiers.has('streaming') || qualifiers.has('incremental')) return 'streaming_table';
  return qualifiers.has('external') || qualifiers.has('foreign') ? 'external_table' : kind;
}

export function parseCreate(p: Parser): Statement {
  const { start, value } = p.next();
  const replace =
    value === 'replace' || p.eatAll('or', 'replace') || p.eatAll('or', 'alter') || p.eatAll('or', 'refresh');
  const qualifiers = parseQualifiers(p);
  if (p.atPair('table', 'function') && isName(p.peek(2))) p.next();
  if (atRoutine(p)) return parseRoutine(p, start);
  if (p.at('flow')) return parseFlow(p, start);
  if (p.at('synonym')) return parseSynonym(p, start);
  if (p.eatAll('data', 'metric') || p.eatAll('semantic', 'view'))
    return p.at('function') ? parseRoutine(p, start) : parseSemanticView(p, start);
  const object = parseObjectKind(p, qualifiers);
  if (object === undefined) return parseOtherObject(p, start);
  const temporary = [...qualifiers].some((word) => TEMPORARY.has(word));
  return parseDefinition(p, { object, temporary, replace }, start);
}

/** A definition, from the object's name on. */
export function parseDefinition(
  p: Parser,
  header: Pick<Create, 'object' | 'temporary' | 'replace'>,
  start: number,
): Create {
  const mayBeBare = p.grammar.bareTables || p.peek(-2).value === 'event';
  let ifNotExists = p.eatAll('if', 'not', 'exists');
  const name = parseQualifiedName(p, 'a name');
  ifNotExists ||= p.eatAll('if', 'not', 'exists');
  const temporary = header.temporary || /^[#@]/.test(name.at(-1)?.text ?? '');
  const create: Draft<Create> = { kind: 'create', ...header, name, temporary, ifNotExists, span: p.span(start) };
  const elements = noElements();
  const isContainer = header.object === 'schema' || header.object === 'database';
  let hasOptions = false;
  if (name[0]?.text.startsWith('@') && !p.eat('table')) p.eatAll('as', 'table');
  while (!create.query && !atDefinitionEnd(p, create)) {
    const opensColumns =
      p.at('(') &&
      !startsQuery(p) &&
      !isContainer &&
      elements.columns.length === 0 &&
      (!hasOptions || p.previous.value === 'grants' || p.previous.kind === 'string');
    if (opensColumns && p.peek(2).value !== '=') parseTableElements(p, elements);
    else if (!parseSource(p, create) && !parseProperty(p, create, elements)) skipOption(p);
    hasOptions = true;
  }
  if (create.query) skipAfterQuery(p);
  else if (header.object.endsWith('view') && !create.from && !hasOptions) p.fail('AS');
  else if (header.object === 'table' && !hasOptions && !mayBeBare) p.fail("'(' or AS");
  if (elements.columns.length > 0) create.columns = elements.columns;
  if (elements.mentions.length > 0) create.mentions = elements.mentions;
  for (const like of elements.likes) addSource(create, 'like', like);
  create.primaryKey = elements.primaryKey;
  create.span = p.span(start);
  return create;
}

function atDefinitionEnd(p: Parser, create: Create): boolean {
  if (create.name[0]?.text.startsWith('@') && p.previous.value === ')') return true;
  if (
    p.grammar.batches &&
    (create.object === 'view' ? p.previous.value !== ')' && p.at('select') : p.at('with') && startsCte(p, 1))
  )
    return create.object !== 'view';
  return atStatementEnd(p);
}

function addSource(create: Draft<Create>, how: 'clone' | 'like', name: Create['name']): void {
  create.from = [...(create.from ?? []), { how, name }];
}

/** The query or table that the object takes its columns from. */
function parseSource(p: Parser, create: Draft<Create>): boolean {
  const isAs =
    p.at('as') && p.previous.value !== 'stored' && p.previous.value !== 'defined' && p.previous.value !== 'execute';
  if (p.eatAll('as', 'replica', 'of') || p.eatAll('as', 'clone', 'of') || (atCloneWord(p, create) && p.next())) {
    addSource(create, 'clone', parseQualifiedName(p));
    parseTableModifiers(p);
  } else if (p.eat('like') || p.eatAll('partition', 'of')) {
    if (p.eat('file') || atLocation(p)) return true;
    addSource(create, 'like', parseQualifiedName(p));
    if (p.at('(')) skipOption(p);
  } else if (p.atPair('inherits', '(')) {
    p.next();
    for (const parent of bracketList(p, parseQualifiedName)) addSource(create, 'like', parent);
  } else if (create.object === 'stream' && p.eat('on')) {
    while (
      ['external', 'dynamic', 'event', 'table', 'view', 'stage'].includes(p.token.value) &&
      atTableName(p.fork(p.index + 1))
    )
      p.next();
    addSource(create, 'clone', parseQualifiedName(p));
  } else if (
    isAs &&
    !['node', 'edge', 'filetable', 'execute', 'permissive'].includes(p.peek().value) &&
    hasRows(create)
  ) {
    p.next();
    if (p.atKind('string')) addYamlSource(p, create);
    else create.query = parseQuery(p);
  } else if (hasRows(create) && atQueryWithoutAs(p)) {
    if (!p.grammar.optionalAs) p.fail('AS');
    create.query = parseQuery(p);
  } else return false;
  return true;
}

function hasRows({ object }: Create): boolean {
  return object !== 'schema' && object !== 'database' && object !== 'stage';
}

function atCloneWord(p: Parser, create: Create): boolean {
  return (
    p.at('clone') ||
    (p.at('copy') && !create.from && isName(p.peek()) && p.peek().value !== 'grants' && p.peek().value !== 'tags')
  );
}

function atQueryWithoutAs(p: Parser): boolean {
  if (p.at('with')) return p.peek(2).value === 'as' && p.peek(3).value === '(';
  return p.at('select') || (p.at('(') && startsQuery(p) && p.peek().value !== 'values');
}

function parseProperty(p: Parser, create: Draft<Create>, elements: TableElements): boolean {
  if (p.at('comment') || p.atPair('options', '(')) {
    const from = p.index;
    create.comment = parseComment(p) ?? create.comment;
    create.location ??= pathAmongOptions(p, from);
  } else if (p.atPair('tag', '(')) create.tags = parseTagList(p);
  else if (p.at('location') || p.at('url')) {
    p.next();
    p.eat('=');
    if (atLocation(p)) create.location = parseLocation(p);
  } else if (p.atPair('partitioned', 'by') && p.peek(2).value === '(' && isName(p.peek(4))) {
    p.eatAll('partitioned', 'by');
    const partitions = noElements();
    parseTableElements(p, partitions);
    const known = new Set(elements.columns.map(({ name }) => name.key));
    elements.columns.push(...partitions.columns.filter(({ name, type }) => type && !known.has(name.key)));
  } else if (p.eatAll('primary', 'key') && p.at('(')) elements.primaryKey = parseNameList(p);
  else if (
    p.token.flags & OPAQUE &&
    p.previous.value !== '=' &&
    (p.peek().kind === 'end' || p.peek().value === ';') &&
    !elements.columns.length &&
    hasRows(create)
  )
    create.query = parseQuery(p);
  else return false;
  return true;
}

/** BigQuery's `uris = ['…']` or Spark's `path '…'`, among the options read since an index. */
function pathAmongOptions(p: Parser, from: number): Create['location'] {
  const reader = p.fork(from);
  while (reader.index < p.index) {
    if (!/^(?:uris|path)$/i.test(reader.next().text) || !/^[(,]$/.test(reader.peek(-2).value)) continue;
    reader.eat('=');
    reader.eat('[');
    if (reader.atKind('string')) return parseLocation(reader);
  }
  return undefined;
}

/** WITH NO DATA, WITH CHECK OPTION, WITH NO SCHEMA BINDING and the like. */
function skipAfterQuery(p: Parser): void {
  if (!p.at('with') || !['no', 'data', 'check', 'local', 'cascaded', 'read'].includes(p.peek().value)) return;
  while (!atStatementEnd(p)) skipOption(p);
}

/** Databricks' `CREATE FLOW name AS …` is the write that it holds. */
function parseFlow(p: Parser, start: number): Statement {
  while (!p.at('as') && !p.at('apply') && !p.at('auto') && !p.atTerminator()) p.skip();
  p.eat('as');
  if (p.eatAll('auto', 'cdc', 'into') || p.eatAll('apply', 'changes', 'into')) return parseChangeFeed(p, start);
  if (p.at('insert')) return { ...parseInsert(p), span: p.span(start) };
  return missing(p, 'INSERT or AUTO CDC');
}

/** Spark's `CACHE TABLE name AS query` makes a temporary view. */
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

/** A synonym reads as a view of its table. */
function parseSynonym(p: Parser, start: number): Create {
  p.next();
  const name = parseQualifiedName(p, 'a name');
  p.expect('for');
  const from = [{ how: 'clone', name: parseQualifiedName(p) }] as const;
  return {
    kind: 'create',
    object: 'view',
    name,
    temporary: false,
    replace: false,
    ifNotExists: false,
    from,
    span: p.span(start),
  };
}

/** Snowflake's semantic view. Its tables are noted, and its metrics are not followed. */
function parseSemanticView(p: Parser, start: number): Statement {
  const ifNotExists = p.eatAll('if', 'not', 'exists');
  const name = parseQualifiedName(p, 'a name');
  const mentions = !p.eat('tables')
    ? []
    : bracketList(p, () => {
        if (p.peek().value === 'as') p.skipThrough(p.index + 1);
        const table = parseQualifiedName(p);
        while (!p.at(',') && !p.at(')') && !p.atTerminator()) p.skip();
        return table;
      });
  skipToStatementEnd(p);
  return {
    kind: 'create',
    object: 'view',
    name,
    temporary: false,
    replace: true,
    ifNotExists,
    mentions,
    span: p.span(start),
  };
}

/** A Databricks metric view is YAML, whose `source` is the table that it reads. */
function addYamlSource(p: Parser, create: Draft<Create>): void {
  const yaml = p.next();
  const sources = Array.from(yaml.text.matchAll(/^[ \t-]*source:[ \t]*([\w.`]+)[ \t]*$/gm), (match) =>
    splitName(p, yaml, match[1]),
  );
  if (sources.length > 0) create.mentions = sources;
}
