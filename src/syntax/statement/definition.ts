import { atStatementEnd, isName, startsCte, startsQuery } from '../boundaries';
import { bracketList, skipGroup, skipOption, skipToStatementEnd } from '../lists';
import { atTableName, parseNameList, parseQualifiedName, splitName } from '../names';
import type { Parser } from '../parser';
import type { Draft } from '../query/nodes';
import { atLocation, parseLocation } from '../relation/location';
import { parseTableModifiers } from '../relation/modifiers';
import { OPAQUE, TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { Create, QualifiedName } from '../tree';
import { parseQueryOrExecute } from './calls';
import { noElements, parseComment, parseTableElements, parseTagList, type TableElements } from './columns';

type Header = Pick<Create, 'object' | 'temporary' | 'replace'>;

/** AS after one of these, or before one of the next, is part of an option. */
const BEFORE_OTHER_AS = wordSet('stored defined execute');
const AFTER_OTHER_AS = wordSet('node edge filetable');
const STREAM_SOURCES = wordSet('external dynamic event table view stage');
/** As in WITH NO DATA, WITH CHECK OPTION and WITH NO SCHEMA BINDING. */
const CLOSING_OPTIONS = wordSet('no data check local cascaded read');
const OPTION_ENDS = wordSet(') grants true false');
const YAML_SOURCE = /^[ \t-]*source:[ \t]*([\w.`]+)[ \t]*\r?$/gm;

/** A table, view or the like, from its name on. */
export function parseDefinition(p: Parser, header: Header, start: number): Create {
  const mayBeBare = p.grammar.bareTables || p.peek(-2).value === 'event';
  const ifNotExists = p.eatAll('if', 'not', 'exists');
  const name = parseQualifiedName(p, 'a name');
  const temporary = header.temporary || /^[#@]/.test(name.at(-1)?.text ?? '');
  const create: Draft<Create> = { kind: 'create', ...header, name, temporary, ifNotExists, span: p.span(start) };
  create.ifNotExists ||= p.eatAll('if', 'not', 'exists');
  const elements = noElements();
  const { index } = p;
  while (!create.query && !atDefinitionEnd(p, create)) {
    if (elements.columns.length === 0 && atColumns(p, create, index)) parseTableElements(p, elements);
    else if (!parseModel(p, create) && !parseRows(p, create, elements) && !parseProperty(p, create, elements))
      skipOption(p);
  }
  if (create.query && p.at('with') && CLOSING_OPTIONS.has(p.peek().value)) skipToStatementEnd(p);
  if (p.index === index && header.object.endsWith('view')) p.fail('AS');
  if (p.index === index && header.object === 'table' && !mayBeBare) p.fail("'(' or AS");
  return finish(p, create, elements);
}

/** T-SQL's `@name TABLE (…)`. */
export function parseTableVariable(p: Parser, start: number): Create {
  const name = parseQualifiedName(p);
  const elements = noElements();
  p.eat('as');
  if (p.expect('table') && p.at('(')) parseTableElements(p, elements);
  const header = { object: 'table', temporary: true, replace: true, ifNotExists: false } as const;
  return finish(p, { kind: 'create', ...header, name, span: p.span(start) }, elements);
}

function finish(p: Parser, create: Draft<Create>, { columns, mentions, likes, primaryKey }: TableElements): Create {
  if (columns.length > 0) create.columns = columns;
  if (mentions.length > 0) create.mentions = mentions;
  for (const like of likes) addModel(create, 'like', like);
  return { ...create, primaryKey, span: p.span(create.span.start) };
}

function atDefinitionEnd(p: Parser, { object }: Create): boolean {
  if (!p.grammar.batches) return atStatementEnd(p);
  if (object === 'view') return atStatementEnd(p) && !p.at('select');
  return atStatementEnd(p) || (p.at('with') && startsCte(p, 1));
}

/** The list follows the name, or in Snowflake a whole option. */
function atColumns(p: Parser, create: Create, afterName: number): boolean {
  if (!p.at('(') || startsQuery(p) || p.peek(2).value === '=' || !hasRows(create)) return false;
  return (
    p.index === afterName ||
    p.previous.kind === 'string' ||
    p.previous.kind === 'number' ||
    OPTION_ENDS.has(p.previous.value)
  );
}

function hasRows({ object }: Create): boolean {
  return object !== 'schema' && object !== 'database' && object !== 'stage';
}

/** Another object that this one is modelled on. */
function parseModel(p: Parser, create: Draft<Create>): boolean {
  if (eatCloneWords(p, create)) {
    addModel(create, 'clone', parseQualifiedName(p));
    parseTableModifiers(p);
  } else if (p.eat('like') || p.eatAll('partition', 'of')) {
    if (!p.eat('file') && !atLocation(p)) addModel(create, 'like', parseQualifiedName(p));
    skipGroup(p);
  } else if (p.atPair('inherits', '(')) {
    p.next();
    for (const parent of bracketList(p, parseQualifiedName)) addModel(create, 'like', parent);
  } else return false;
  return true;
}

function eatCloneWords(p: Parser, create: Create): boolean {
  if (create.object === 'stream' && p.eat('on')) {
    while (STREAM_SOURCES.has(p.token.value) && atTableName(p.fork(p.index + 1))) p.next();
    return true;
  }
  const isCopy = p.at('copy') && !create.from && isName(p.peek()) && !['grants', 'tags'].includes(p.peek().value);
  return p.eat(isCopy ? 'copy' : 'clone') || p.eatAll('as', 'replica', 'of') || p.eatAll('as', 'clone', 'of');
}

function addModel(create: Draft<Create>, how: 'clone' | 'like', name: QualifiedName): void {
  create.from = [...(create.from ?? []), { how, name }];
}

/** The query that gives the object its rows. */
function parseRows(p: Parser, create: Draft<Create>, elements: TableElements): boolean {
  if (!hasRows(create)) return false;
  const isHidden = p.token.flags & OPAQUE && p.previous.value !== '=' && p.peek().flags & TERMINATOR;
  if (p.at('as') && !BEFORE_OTHER_AS.has(p.previous.value) && !AFTER_OTHER_AS.has(p.peek().value)) p.next();
  else if (atQueryWithoutAs(p)) {
    if (!p.grammar.optionalAs) p.fail('AS');
  } else if (!isHidden || elements.columns.length > 0) return false;
  if (p.atKind('string')) elements.mentions.push(...parseYamlSources(p));
  else create.query = parseQueryOrExecute(p);
  return true;
}

function atQueryWithoutAs(p: Parser): boolean {
  if (p.at('with')) return startsCte(p, 1);
  // The query of USING TEMPLATE describes columns, and gives no rows.
  return p.at('select') || (p.at('(') && startsQuery(p) && p.previous.value !== 'template');
}

/** A Databricks metric view is YAML, whose `source` is the table that it reads. */
function parseYamlSources(p: Parser): QualifiedName[] {
  const yaml = p.next();
  return Array.from(yaml.text.matchAll(YAML_SOURCE), (match) => splitName(p, yaml, match[1]));
}

function parseProperty(p: Parser, create: Draft<Create>, elements: TableElements): boolean {
  const { index } = p;
  if (p.at('comment') || p.atPair('options', '(')) {
    create.comment = parseComment(p) ?? create.comment;
    create.location ??= pathAmongOptions(p, index);
  } else if (p.atPair('tag', '(')) create.tags = parseTagList(p);
  else if (p.eat('location') || p.eat('url')) {
    p.eat('=');
    if (atLocation(p)) create.location = parseLocation(p);
  } else if (p.eatAll('partitioned', 'by')) {
    if (p.at('(') && isName(p.peek(2))) addPartitionColumns(p, elements);
  } else if (p.eatAll('primary', 'key') && p.at('(')) elements.primaryKey = parseNameList(p);
  return p.index > index;
}

/** Hive's partition columns have types, and are columns of their own. */
function addPartitionColumns(p: Parser, { columns }: TableElements): void {
  const partitions = noElements();
  parseTableElements(p, partitions);
  const known = new Set(columns.map(({ name }) => name.key));
  columns.push(...partitions.columns.filter(({ name, type }) => type && !known.has(name.key)));
}

/** BigQuery's `uris = ['…']` or Spark's `path '…'`, among the options read since an index. */
function pathAmongOptions(p: Parser, from: number): Create['location'] {
  const reader = p.fork(from);
  while (reader.index < p.index) {
    const startsOption = reader.previous.value === '(' || reader.previous.value === ',';
    if (!['uris', 'path'].includes(reader.next().text.toLowerCase()) || !startsOption) continue;
    reader.eat('=');
    reader.eat('[');
    if (reader.atKind('string')) return parseLocation(reader);
  }
  return undefined;
}
