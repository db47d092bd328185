import { foldName } from '../dialect/fold';
import { HOLE_OPEN } from '../text/fragment';
import type { Span } from '../text/span';
import { isName } from './boundaries';
import { bracketList } from './lists';
import type { Parser } from './parser';
import { CONTEXTUAL, FIRST_ON_LINE, MEANINGFUL, RESERVED, type Token } from './tokens/token';
import type { Identifier } from './tree';

const NAME_PART = /"((?:[^"]|"")*)"|`((?:[^`]|``)*)`|\[([^\]]*)\]|[^."`[]+/g;

export function makeIdentifier(p: Parser, text: string, quoted: boolean, span: Span, dynamic?: true): Identifier {
  return { text, key: foldName(p.dialect, text, quoted), quoted, span, dynamic };
}

/** Reads the current token as a name, whatever it is. */
export function takeIdentifier(p: Parser): Identifier {
  const { kind, text, key, start, end } = p.next();
  const span = { start, end };
  if (kind === 'word') return { text, key, quoted: false, span, dynamic: undefined };
  const quoted = kind === 'quoted' || kind === 'string';
  return makeIdentifier(p, text, quoted, span, (quoted ? holdsPlaceholder(text) : kind !== 'number') || undefined);
}

function holdsPlaceholder(text: string): boolean {
  return text.includes(HOLE_OPEN) || text.includes('${') || text.includes('{{') || text.includes('$(');
}

/** A name that must be here. One that is missing is reported, and has no text. */
export function parseIdentifier(p: Parser, expected = 'a name'): Identifier {
  const { token } = p;
  if (p.atPair('identifier', '(')) return parseIdentifierCall(p).at(-1) ?? missingIdentifier(p, expected);
  if (isName(token) || token.kind === 'hole' || token.kind === 'parameter' || atKeywordAsName(p))
    return takeIdentifier(p);
  const start = token.start;
  const placeholder = takePlaceholder(p);
  if (placeholder !== undefined) return makeIdentifier(p, placeholder, false, p.span(start), true);
  return missingIdentifier(p, expected);
}

function missingIdentifier(p: Parser, expected: string): Identifier {
  p.fail(expected);
  return makeIdentifier(p, '', false, p.emptySpan(), true);
}

/** Whether a reserved word here is plainly a name, in a dialect that allows it to be. */
export function atKeywordAsName(p: Parser): boolean {
  if (p.at('case')) return p.peek().value !== 'when';
  if (!p.grammar.looseKeywords || !(p.token.flags & RESERVED)) return false;
  const next = p.peek().value;
  if (next === ',' || next === '.' || next === 'as' || next === '=') return true;
  return p.at('order') || p.at('group') ? next !== 'by' : (next === 'from' || next === ')') && !p.at('from');
}

/** The name after AS, where most keywords and a string will do. */
export function parseAliasName(p: Parser): Identifier {
  if (p.token.kind === 'word' && !(p.token.flags & MEANINGFUL)) return takeIdentifier(p);
  const next = p.peek();
  const isKeyword = p.atKind('word') && (next.value === ',' || next.value === 'from' || next.value === ')');
  const isLast = p.atKind('word') && (next.value === ';' || next.kind === 'end') && !p.at('from') && !p.at('where');
  return isKeyword || isLast || p.atKind('string') ? takeIdentifier(p) : parseIdentifier(p, 'an alias');
}

/** `?`, `:x`, `:'x'`, `&x`, `%s` or `%(x)s`, whose first character is also an operator. */
export function takePlaceholder(p: Parser): string | undefined {
  const length = placeholderLength(p);
  if (length === 0) return undefined;
  let text = '';
  for (let count = 0; count < length; count++) text += p.next().text;
  return text;
}

function placeholderLength(p: Parser): number {
  const { value } = p.token;
  const next = p.peek();
  if (value === '?') return next.kind === 'number' && p.touches(1) ? 2 : 1;
  if (value === '{') return next.value === '}' ? 2 : 0;
  if (!p.touches(1)) return 0;
  if (value === ':' || value === '&' || value === '&&') return next.kind === 'symbol' || next.kind === 'end' ? 0 : 2;
  if (value !== '%') return 0;
  if (next.value === '(') return p.peek(3).value === ')' && p.peek(4).value === 's' ? 5 : 0;
  return next.value === 's' || next.value === 'd' || next.value === 'i' || next.value === 'l' ? 2 : 0;
}

export function atTableName(p: Parser): boolean {
  const { token } = p;
  return (
    isName(token) ||
    token.kind === 'hole' ||
    token.kind === 'parameter' ||
    placeholderLength(p) > 0 ||
    (p.grammar.batches && token.value.startsWith('.')) ||
    atKeywordAsName(p)
  );
}

/** The name of a table or another object. */
export function parseQualifiedName(p: Parser, expected = 'a table name'): Identifier[] {
  if (p.atPair('identifier', '(')) return parseIdentifierCall(p);
  while (p.grammar.batches && (p.eat('.') || p.eat('..')));
  const parts = partsFrom(p, atTableVariable(p) ? takeVariableName(p) : parseIdentifier(p, expected));
  while (p.at('.') || p.at('..')) {
    if (p.peek().value === '*') break;
    const dots = p.next();
    if (dots.value === '..') parts.push(makeIdentifier(p, '', false, { start: dots.start + 1, end: dots.start + 1 }));
    parts.push(...partsFrom(p, atNameAfterDot(p) ? takeIdentifier(p) : parseIdentifier(p, "a name after '.'")));
  }
  return parts;
}

/** T-SQL's `@t` is a table of the script's own, not a name that is filled in later. */
function atTableVariable(p: Parser): boolean {
  return p.grammar.batches && p.atKind('parameter') && p.token.text.startsWith('@');
}

function takeVariableName(p: Parser): Identifier {
  const { text, start } = p.next();
  return makeIdentifier(p, text, false, p.span(start));
}

/** Any word may follow a dot that it touches. After a gap, a keyword means that the name was left half typed. */
export function atNameAfterDot(p: Parser): boolean {
  const { kind, flags } = p.token;
  if (kind === 'word') return p.touches() || !(flags & RESERVED || (flags & CONTEXTUAL && flags & FIRST_ON_LINE));
  return kind === 'quoted' || kind === 'dynamic' || kind === 'hole' || (kind === 'number' && p.touches());
}

function partsFrom(p: Parser, first: Identifier): Identifier[] {
  const part = p.token.start === first.span.end && !first.quoted ? extendPart(p, first) : first;
  return part.quoted && p.grammar.pathNames ? splitPath(p, part) : [part];
}

/** Takes in what touches a name and belongs to it: `my-project`, `events_*`, `db_&env`. */
function extendPart(p: Parser, first: Identifier): Identifier {
  let { text, dynamic } = first;
  while (p.touches() && first.text !== '') {
    const isHyphen =
      p.at('-') && p.touches(1) && p.peek().kind !== 'symbol' && (p.grammar.pathNames || hyphensEndInDot(p));
    if (isHyphen || ((p.at('&') || p.at('%')) && placeholderLength(p) === 2)) {
      dynamic ||= !isHyphen || p.peek().text.includes(HOLE_OPEN) || holdsPlaceholder(p.peek().text);
      text += p.next().text + p.next().text;
    } else if (p.grammar.pathNames && (p.at('*') || (p.previous.kind === 'number' && p.atKind('word')))) {
      text += p.next().text;
    } else break;
  }
  return text === first.text ? first : makeIdentifier(p, text, false, p.span(first.span.start), dynamic || undefined);
}

function hyphensEndInDot(p: Parser): boolean {
  let distance = 0;
  while (p.peek(distance).value === '-' && distance < 20) distance += 2;
  return p.peek(distance).value === '.';
}

/** BigQuery's `` `a.b.c` ``. Each part gets its own stretch of the span, and the outer ones the quotes. */
export function splitPath(p: Parser, whole: Identifier): Identifier[] {
  const texts = whole.text.split(/\.(?![^{]*\})/, 32);
  let start = whole.span.start;
  return texts.map((text, index) => {
    const end =
      index === texts.length - 1
        ? whole.span.end
        : Math.min(whole.span.end, start + text.length + (index === 0 ? 1 : 0));
    const part = makeIdentifier(p, text, true, { start, end }, holdsPlaceholder(text) || undefined);
    start = Math.min(whole.span.end, end + 1);
    return part;
  });
}

/** `IDENTIFIER('a.b')`, or one dynamic name when the argument is not a plain string. */
export function parseIdentifierCall(p: Parser): Identifier[] {
  const { start } = p.next();
  const open = p.index;
  const argument = p.peek();
  const isClosed = p.token.close >= 0;
  p.skip();
  if (!isClosed) p.fail("')'");
  const parts = argument.kind === 'string' && p.index === open + 3 ? splitName(p, argument) : [];
  if (parts.length > 0) return parts;
  const inside = p.tokens.slice(open, p.index).map(({ kind, text }) => (kind === 'string' ? `'${text}'` : text));
  return [makeIdentifier(p, `identifier${inside.join('')}`, false, p.span(start), true)];
}

/** The parts of a dotted name that is written inside a token, which starts with a quote or a sigil. */
export function splitName(p: Parser, token: Token, text = token.text): Identifier[] {
  return Array.from(text.matchAll(NAME_PART), (match) => {
    const quoted = match[1]?.replaceAll('""', '"') ?? match[2]?.replaceAll('``', '`') ?? match[3];
    const start = Math.min(token.end, token.start + 1 + match.index);
    const span = { start, end: Math.min(token.end, start + match[0].length) };
    return makeIdentifier(
      p,
      quoted ?? match[0].trim(),
      quoted !== undefined,
      span,
      holdsPlaceholder(match[0]) || undefined,
    );
  });
}

export function parseNameList(p: Parser): Identifier[] {
  return bracketList(p, parseColumnName);
}

/** A column in a list of names. A qualifier, as in `INSERT (t.a)`, is dropped. */
export function parseColumnName(p: Parser): Identifier {
  let name = parseIdentifier(p, 'a column name');
  while (p.eat('.')) name = atNameAfterDot(p) ? takeIdentifier(p) : parseIdentifier(p, 'a column name');
  while (p.at('[')) p.skip();
  return name;
}

export function holeIndex(token: Token): number {
  return Number(token.text.slice(1, -1));
}
