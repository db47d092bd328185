import { atStatementEnd, isName } from '../boundaries';
import { parseType } from '../data-type';
import { bracketList, commaList, skipOption, skipToStatementEnd } from '../lists';
import { parseColumnName, parseQualifiedName } from '../names';
import type { Parser } from '../parser';
import { wordSet } from '../tokens/vocabulary';
import type { AlterAction, Identifier, QualifiedName, Statement } from '../tree';
import { blockOf } from './block';
import {
  atConstraint,
  noElements,
  parseColumnDefinition,
  parseTag,
  parseTagList,
  skipConstraint,
  type TableElements,
} from './columns';
import { parseDefinition } from './definition';
import { parseObjectKind, parseQualifiers } from './object-kind';
import { parseOtherObject, skipOther } from './other';
import { atRoutine, parseRoutine } from './routine';

/** After ADD or DROP, these name something that is not a column. */
const NOT_COLUMNS =
  wordSet(`constraint primary foreign unique check index key partition partitions row search clustering
  period system all fulltext spatial feature default aggregation projection join storage contact tag branch identifier`);
const BEFORE_OTHER_TABLE: ReadonlyMap<string, string> = new Map([
  ['append', 'from'],
  ['exchange', 'table'],
  ['attach', 'partition'],
  ['switch', 'to'],
]);
const VERBS = wordSet(`add drop alter modify change rename set unset algorithm lock owner enable disable validate engine
  auto_increment comment convert order`);
const NOT_NEW_TYPES = wordSet(`set unset drop add comment first after encode sync restart reset options not null masking
  projection visible invisible`);

export function parseAlter(p: Parser): Statement {
  const { start } = p.next();
  const qualifiers = parseQualifiers(p);
  if (atRoutine(p) && (p.grammar.batches || (p.at('task') && hasAhead(p, 'modify', 'as'))))
    return parseRoutine(p, start);
  const object = parseObjectKind(p, qualifiers);
  if (object === undefined) return parseOtherObject(p, start);
  if (object.endsWith('view') && hasAhead(p, 'as', 'select', 'with', '('))
    return parseDefinition(p, { object, temporary: false, replace: true }, start);
  p.eatAll('if', 'exists');
  if (p.at('all')) return skipOther(p, start);
  if (isName(p.peek())) p.eat('only');
  const name = parseQualifiedName(p, 'a name');
  p.eat('*');
  if (p.atTerminator() && object !== 'database') p.fail('an action such as ADD, DROP or RENAME');
  const elements = noElements();
  const actions = parseActions(p, elements, object !== 'schema' && object !== 'database' && object !== 'stage');
  if (elements.primaryKey) actions.push({ kind: 'primary-key', columns: elements.primaryKey, span: p.span(start) });
  return { kind: 'alter', object, name, actions, mentions: elements.mentions, span: p.span(start) };
}

/** Whether the statement holds a word that one of some others follows. */
function hasAhead(p: Parser, word: string, ...followers: string[]): boolean {
  const reader = p.fork(p.index);
  while (!reader.atTerminator()) {
    if (reader.at(word) && followers.includes(reader.peek().value)) return true;
    reader.skip();
  }
  return false;
}

function parseActions(p: Parser, elements: TableElements, hasColumns: boolean): AlterAction[] {
  const actions: AlterAction[] = [];
  let verb = '';
  for (let isFirst = true; isFirst ? !p.atTerminator() : p.eat(','); isFirst = false) {
    if (isFirst && p.atPair('partition', '(')) p.skipThrough(p.peek().close);
    if (p.atPair('with', 'check') || p.atPair('with', 'nocheck')) p.skipThrough(p.index + 1);
    // A list may give its verb once: `DROP COLUMN a, b`.
    const hasVerb = isFirst || (VERBS.has(p.token.value) && p.peek().value !== ',');
    if (hasVerb) verb = p.next().value;
    // After `DROP CONSTRAINT a` or `DROP PARTITION (…)`, the rest of the list holds no columns either.
    if (verb === 'drop' && (atNonColumn(p) || p.peek(2).value === 'partition')) verb = '';
    const setsTags = (verb === 'set' || verb === 'unset') && (p.at('tag') || p.at('tags'));
    if (hasColumns || setsTags || verb === 'rename' || verb === 'swap') actions.push(...parseAction(p, verb, elements));
    while (!p.at(',') && !atStatementEnd(p)) skipOption(p);
  }
  return actions;
}

function parseAction(p: Parser, verb: string, elements: TableElements): AlterAction[] {
  const { start } = p.previous;
  switch (verb) {
    case 'add':
      return parseAdd(p, elements);
    case 'drop':
      return parseDropColumns(p);
    case 'rename':
      return parseRenameAction(p, start);
    case 'swap':
      p.expect('with');
      return [{ kind: 'swap', to: parseQualifiedName(p), span: p.span(start) }];
    case 'alter':
    case 'modify':
    case 'change':
      return p.at('(') ? bracketList(p, () => parseColumnChange(p, verb)).flat() : parseColumnChange(p, verb);
    case 'replace':
      if (!p.eat('columns')) return [];
      return [
        { kind: 'replace-columns', columns: parseColumnList(p, () => parseColumnDefinition(p)), span: p.span(start) },
      ];
    case 'set':
    case 'unset':
      if (p.eat('schema')) return parseMove(p, start);
      return p.at('tag') || p.at('tags')
        ? [{ kind: 'tags', tags: parseTagList(p, verb === 'unset'), span: p.span(start) }]
        : [];
    default:
      return parseRowMovement(p, verb, start);
  }
}

function parseColumnList<T>(p: Parser, item: () => T): T[] {
  return p.at('(') ? bracketList(p, item) : [item()];
}

function atNonColumn(p: Parser): boolean {
  if (p.atPair('data', 'metric') || (p.atPair('if', 'not') && p.peek(3).value === 'partition')) return true;
  return (
    NOT_COLUMNS.has(p.token.value) &&
    !['string', 'int', 'integer', 'varchar', 'text', 'bigint', 'number'].includes(p.peek().value)
  );
}

function parseAdd(p: Parser, elements: TableElements): AlterAction[] {
  const isColumn = p.eat('column') || p.eat('columns');
  if (!isColumn && (atConstraint(p) || atNonColumn(p))) {
    skipConstraint(p, elements);
    return [];
  }
  return parseColumnList(p, (): AlterAction[] => {
    p.eatAll('if', 'not', 'exists');
    if (!isColumn && atConstraint(p)) return parseAdd(p, elements);
    const isNested = p.peek().value === '.';
    const column = parseColumnDefinition(p, false, elements);
    const after = p.eat('first') ? 'first' : p.eat('after') ? parseColumnName(p) : undefined;
    return isNested ? [] : [{ kind: 'add-column', column, after, span: p.span(column.span.start) }];
  }).flat();
}

function parseDropColumns(p: Parser): AlterAction[] {
  const isColumn = p.eat('column') || p.eat('columns');
  const ifExists = p.eatAll('if', 'exists');
  // T-SQL's bare `DROP name` drops a constraint.
  if (!isColumn && (atNonColumn(p) || (p.grammar.batches && p.previous.value !== ','))) return [];
  return parseColumnList(p, (): AlterAction[] => {
    const [column, field] = parseQualifiedName(p, 'a column name');
    return column && !field ? [{ kind: 'drop-column', column, ifExists, span: column.span }] : [];
  }).flat();
}

function parseRenameAction(p: Parser, start: number): AlterAction[] {
  const isColumn = p.eat('column');
  if (!isColumn && (p.at('constraint') || p.at('index') || p.at('key') || p.atPair('to', 'partition'))) return [];
  if (!isColumn && (p.eat('to') || p.eat('as') || p.peek().value !== 'to'))
    return [{ kind: 'rename', to: parseQualifiedName(p), span: p.span(start) }];
  p.eatAll('if', 'exists');
  const [column, field] = parseQualifiedName(p, 'a column name');
  p.expect('to');
  const to = parseColumnName(p);
  return column && !field ? [{ kind: 'rename-column', column, to, span: p.span(start) }] : [];
}

/** PostgreSQL's SET SCHEMA. The table's own name comes just before those words. */
function parseMove(p: Parser, start: number): AlterAction[] {
  const table = parseColumnName(p.fork(p.index - 3));
  const schema = parseQualifiedName(p, 'a schema');
  const to = [...schema, { ...table, span: p.span(p.previous.end) }];
  return [{ kind: 'rename', to, span: p.span(start) }];
}

function parseColumnChange(p: Parser, verb: string): AlterAction[] {
  const { start } = p.token;
  const isColumn = p.eat('column');
  if (
    !isColumn &&
    (atNonColumn(p) ||
      ['compound', 'sortkey', 'distkey', 'diststyle', 'encode', 'set', 'unset', 'refresh'].includes(p.token.value))
  )
    return [];
  p.eatAll('if', 'exists');
  const [name, field] = parseQualifiedName(p, 'a column name');
  const actions: AlterAction[] = [];
  if (!name || field) return actions;
  let column: Identifier = name;
  if (verb === 'change' && isName(p.token) && !p.at('type') && !NOT_NEW_TYPES.has(p.token.value) && isName(p.peek())) {
    const to = parseColumnName(p);
    if (to.key !== column.key) actions.push({ kind: 'rename-column', column, to, span: p.span(start) });
    column = to;
  }
  if (
    p.eatAll('set', 'data', 'type') ||
    p.eat('type') ||
    p.eatAll('set', 'type') ||
    (isName(p.token) && !NOT_NEW_TYPES.has(p.token.value))
  ) {
    actions.push({ kind: 'retype-column', column, type: parseType(p), span: p.span(start) });
  } else if ((p.at('set') || p.at('unset')) && /^tags?$/.test(p.peek().value)) {
    const unset = p.next().value === 'unset';
    actions.push({ kind: 'tags', column, tags: parseTagList(p, unset), span: p.span(start) });
  } else if (p.at('set') || p.at('drop') || p.at('add')) p.next();
  while (!p.at(',') && !p.at(')') && !atStatementEnd(p)) skipOption(p);
  return actions;
}

/** APPEND FROM, EXCHANGE PARTITION, ATTACH PARTITION and SWITCH TO. */
function parseRowMovement(p: Parser, verb: string, start: number): AlterAction[] {
  const marker = BEFORE_OTHER_TABLE.get(verb);
  if (marker === undefined) return [];
  while (!p.at(marker) && !atStatementEnd(p)) p.skip();
  if (!p.expect(marker)) return [];
  return [{ kind: verb === 'switch' ? 'rows-to' : 'rows-from', table: parseQualifiedName(p), span: p.span(start) }];
}

/** `RENAME TABLE a TO b, c TO d`. */
export function parseRename(p: Parser): Statement {
  const { start } = p.next();
  if (!p.eat('table') && !p.eat('object') && p.peek().value !== 'to' && p.peek().value !== '.')
    return skipOther(p, start);
  p.eat('::');
  const body = commaList(p, (): Statement => {
    const name = parseQualifiedName(p);
    const actions = parseRenameAction(p, p.token.start);
    return { kind: 'alter', object: 'table', name, actions, span: p.span(start) };
  });
  return body[0] && body.length === 1 ? body[0] : blockOf(p, start, { body });
}

/** Databricks' `SET TAG ON COLUMN t.c key = value` and `UNSET TAG ON …`. */
export function parseSetTag(p: Parser): Statement {
  const { start, value } = p.next();
  p.eatAll('tag', 'on');
  const isColumn = p.eat('column');
  const object = isColumn ? 'table' : parseObjectKind(p, parseQualifiers(p));
  if (object === undefined) return skipOther(p, start);
  const path: QualifiedName = parseQualifiedName(p);
  const tags = [parseTag(p, value === 'unset')];
  skipToStatementEnd(p);
  const span = p.span(start);
  const action: AlterAction = { kind: 'tags', column: isColumn ? path.at(-1) : undefined, tags, span };
  return { kind: 'alter', object, name: isColumn ? path.slice(0, -1) : path, actions: [action], span };
}
