import { atClause, atStatementEnd, isName, startsQuery } from '../boundaries';
import { parseType } from '../data-type';
import { parseExpression } from '../expression/expression';
import { bracketed, bracketList, commaList, optionalItems, skipOption } from '../lists';
import { parseColumnName, parseIdentifier, parseQualifiedName, takeIdentifier } from '../names';
import type { Parser } from '../parser';
import type { Draft } from '../query/nodes';
import { OPAQUE } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { ColumnDefinition, Identifier, QualifiedName, Tag } from '../tree';

/** What a list of columns and constraints says about its table. */
export interface TableElements {
  readonly columns: ColumnDefinition[];
  readonly mentions: QualifiedName[];
  readonly likes: QualifiedName[];
  primaryKey: readonly Identifier[] | undefined;
}

/** Words that may follow a column's name where it has no type. */
const NOT_TYPES = wordSet(
  'comment options masking projection tag generated primary default constraint mask encode references unique check collate using',
);
const INDEX_WORDS = wordSet('key index fulltext spatial');
const COMMON_TYPES =
  /^(?:n?(?:var)?char|character|varbinary|binary|decimal|numeric|number|string|(?:big|small|tiny)?int|integer|float|timestamp|datetime2?|text|enum)$/;

export function noElements(): TableElements {
  return { columns: [], mentions: [], likes: [], primaryKey: undefined };
}

export function parseTableElements(p: Parser, elements: TableElements): void {
  optionalItems(p, () => {
    if (!p.at(')') || p.previous.value !== ',' || !(p.grammar.batches || p.grammar.trailingCommas !== 'never'))
      parseTableElement(p, elements);
  });
}

function parseTableElement(p: Parser, elements: TableElements): void {
  if (p.at('like') && isName(p.peek())) {
    p.next();
    elements.likes.push(parseQualifiedName(p));
    skipConstraint(p, elements);
  } else if (atConstraint(p)) skipConstraint(p, elements);
  else elements.columns.push(parseColumnDefinition(p, false, elements));
}

export function atConstraint(p: Parser): boolean {
  const next = p.peek();
  switch (p.token.value) {
    case 'constraint':
      return true;
    case 'primary':
    case 'foreign':
      return next.value === 'key';
    case 'unique':
      return next.value === '(' || !COMMON_TYPES.test(next.value);
    case 'check':
    case 'expect':
      return next.value === '(';
    case 'exclude':
      return next.value === '(' || next.value === 'using';
    case 'period':
    case 'watermark':
      return next.value === 'for';
    default:
      if (!INDEX_WORDS.has(p.token.value) || COMMON_TYPES.test(next.value)) return false;
      return (
        next.value === '(' ||
        INDEX_WORDS.has(next.value) ||
        ['(', 'using', 'clustered', 'nonclustered', 'unique', 'hash'].includes(p.peek(2).value)
      );
  }
}

function atElementEnd(p: Parser): boolean {
  return p.at(',') || p.at(')') || atStatementEnd(p) || p.at('select');
}

export function skipConstraint(p: Parser, elements: TableElements): void {
  while (!atElementEnd(p)) {
    if (p.eatAll('primary', 'key')) {
      while (p.atKind('word') && !atElementEnd(p)) p.next();
      if (p.at('(')) elements.primaryKey = bracketList(p, parseKeyColumn);
    } else if (p.eat('references')) elements.mentions.push(parseQualifiedName(p));
    else skipOption(p);
  }
}

function parseKeyColumn(p: Parser): Identifier {
  const name = parseColumnName(p);
  while (!atElementEnd(p)) skipOption(p);
  return name;
}

/** `typeOnly` is for a list without brackets, where what follows the type is not an option. */
export function parseColumnDefinition(p: Parser, typeOnly = false, elements = noElements()): ColumnDefinition {
  const { start } = p.token;
  const isKeywordName = p.atKind('word') && !p.at('select') && !p.at('as') && isName(p.peek());
  const name = p.atKind('string') || (isKeywordName && !p.at('identifier')) ? takeIdentifier(p) : parseColumnName(p);
  const column: Draft<ColumnDefinition> = { name, span: name.span };
  p.eat(':');
  if (
    isName(p.token) &&
    !NOT_TYPES.has(p.token.value) &&
    !atElementEnd(p) &&
    !(typeOnly && (atClause(p) || p.at('row')))
  )
    column.type = parseType(p);
  if (!typeOnly) while (!atElementEnd(p) && !atPosition(p)) parseColumnOption(p, column, elements);
  column.span = p.span(start);
  return column;
}

/** MySQL's and Spark's FIRST and AFTER, in ALTER TABLE. */
function atPosition(p: Parser): boolean {
  return p.at('first') || p.at('after');
}

function parseColumnOption(p: Parser, column: Draft<ColumnDefinition>, elements: TableElements): void {
  if (p.eat('as')) {
    const isIdentity = p.at('identity') || p.at('row') || p.at('transaction_id') || p.at('sequence_number');
    if (!isIdentity)
      column.generated =
        p.at('(') && !p.grammar.batches && !startsQuery(p) ? bracketed(p, parseExpression) : parseExpression(p);
  } else if (p.eat('default')) {
    if (!p.at('as') && !p.at('on') && p.peek(-2).value !== 'set') column.defaultSpan = parseExpression(p).span;
  } else if (p.eatAll('primary', 'key')) elements.primaryKey = [column.name];
  else if (p.eat('references')) elements.mentions.push(parseQualifiedName(p));
  else if (p.atPair('tag', '(')) column.tags = parseTagList(p);
  else if (p.at('comment') || p.atPair('options', '(')) column.comment = parseComment(p) ?? column.comment;
  else if (atAnotherColumn(p)) {
    p.fail("',' between columns");
    elements.columns.push({ ...column, span: p.span(column.span.start) });
    Object.assign(column, {
      name: takeIdentifier(p),
      type: parseType(p),
      generated: undefined,
      comment: undefined,
      tags: undefined,
    });
  } else skipOption(p);
}

/** A name and a type where an option should be means that a comma was left out. */
function atAnotherColumn(p: Parser): boolean {
  const isOption = ['set', 'charset', 'collate', 'encode', 'type', 'format', 'as', 'compression', 'storage'].includes(
    p.token.value,
  );
  return (
    isName(p.token) &&
    !isOption &&
    !(p.token.flags & OPAQUE) &&
    COMMON_TYPES.test(p.peek().value) &&
    p.peek().value !== 'character' &&
    p.peek().value !== 'binary'
  );
}

/** `COMMENT [=] 'text'`, or the description among BigQuery's `OPTIONS(…)`. */
export function parseComment(p: Parser): string | undefined {
  if (p.next().value === 'comment') {
    p.eat('=');
    return p.atKind('string') ? p.next().text : undefined;
  }
  const from = p.index;
  skipOption(p);
  const options = p.tokens.slice(from, p.index);
  const at = options.findIndex(({ value }) => value === 'description');
  return at >= 0 && options[at + 2]?.kind === 'string' ? options[at + 2]?.text : undefined;
}

/** From the word TAG or TAGS: `(a = 'x', b)`, with or without the brackets. */
export function parseTagList(p: Parser, unset = false): Tag[] {
  p.next();
  const parseOne = (): Tag => parseTag(p, unset);
  return p.at('(') ? bracketList(p, parseOne) : commaList(p, parseOne);
}

export function parseTag(p: Parser, unset: boolean): Tag {
  const name = p.atKind('string')
    ? p.next().text
    : parseQualifiedName(p, "a tag's name")
        .map(({ text }) => text)
        .join('.');
  if (unset) return { name };
  return {
    name,
    value: !p.eat('=') ? '' : p.atKind('string') ? p.next().text : parseIdentifier(p, "a tag's value").text,
  };
}
