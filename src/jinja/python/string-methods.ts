import { type Arguments, argumentsOf, integerArgument, required, table, textArgument } from '../host';
import { checkItems, checkText, spend, spendOn } from '../limits';
import { unknownAmong, unknownIn, unknownKeyword } from '../unknown';
import { HostFunction, isList, type Keywords, TemplateError, tuple, Unknown, type Value } from '../value';
import { braceFormat, pad } from './format';
import { joinTexts, toText } from './print';
import { isTrue, iterate, lengthOf } from './protocol';

type Method = (text: string, args: readonly Value[], keywords: Keywords) => Value;

/** These leave a hole in the text whole, so they can run on text that is partly unknown. */
const KEEPS_HOLES = new Set(['lower', 'upper', 'casefold', 'strip', 'lstrip', 'rstrip', 'replace']);
const TAKES_UNKNOWN = new Set(['format', 'join']);

const METHODS = table<Method>({
  lower: (text) => text.toLowerCase(),
  casefold: (text) => text.toLowerCase().replaceAll('ß', 'ss'),
  upper: (text) => text.toUpperCase(),
  capitalize,
  title: (text) => text.replace(/\p{L}+/gu, capitalize),
  swapcase: (text) =>
    text.replace(/(\p{Lu}+)|\p{Ll}+/gu, (run, upper?: string) => (upper ? run.toLowerCase() : run.toUpperCase())),
  strip: (text, [characters]) => strip(text, characters),
  lstrip: (text, [characters]) => strip(text, characters, 'start'),
  rstrip: (text, [characters]) => strip(text, characters, 'end'),
  removeprefix: (text, [prefix]) =>
    text.startsWith(textArgument(prefix)) ? text.slice(textArgument(prefix).length) : text,
  removesuffix: (text, [suffix]) =>
    text.endsWith(textArgument(suffix)) ? text.slice(0, text.length - textArgument(suffix).length) : text,
  replace: (text, [old, fresh, count]) =>
    replace(text, textArgument(old), textArgument(fresh), integerArgument(count, -1)),
  split: (text, args, keywords) => split(text, argumentsOf(['sep', 'maxsplit'], args, keywords)),
  rsplit: (text, args, keywords) => splitFromEnd(text, argumentsOf(['sep', 'maxsplit'], args, keywords)),
  splitlines: (text, args, keywords) => splitLines(text, isTrue(argumentsOf(['keepends'], args, keywords)[0])),
  partition: (text, [separator]) => partition(text, textArgument(separator), false),
  rpartition: (text, [separator]) => partition(text, textArgument(separator), true),
  join: (text, [items]) =>
    joinTexts(
      iterate(required(items)).map((item) => (item instanceof Unknown ? toText(item) : textArgument(item))),
      text,
    ),
  format: (text, args, keywords) => braceFormat(text, args, keywords),
  format_map: (text, [values]) =>
    braceFormat(
      text,
      [],
      new Map(values instanceof Map ? Array.from(values, ([key, value]) => [toText(key), value]) : []),
    ),
  startswith: (text, args) => choices(args[0]).some((prefix) => within(text, args).startsWith(prefix)),
  endswith: (text, args) => choices(args[0]).some((suffix) => within(text, args).endsWith(suffix)),
  find: (text, args) => find(text, args, false),
  rfind: (text, args) => find(text, args, true),
  index: (text, args) => found(find(text, args, false)),
  rindex: (text, args) => found(find(text, args, true)),
  count: (text, args) =>
    args[0] === '' ? text.length + 1 : within(text, args).split(textArgument(args[0])).length - 1,
  ljust: (text, [width, fill]) => pad(text, integerArgument(width), textArgument(fill, ' '), '<'),
  rjust: (text, [width, fill]) => pad(text, integerArgument(width), textArgument(fill, ' '), '>'),
  center: (text, [width, fill]) => center(text, integerArgument(width), textArgument(fill, ' ')),
  zfill: (text, [width]) => {
    const sign = /^[+-]?/.exec(text)?.[0] ?? '';
    return sign + pad(text.slice(sign.length), integerArgument(width) - sign.length, '0', '>');
  },
  expandtabs: (text, [size]) => expandTabs(text, integerArgument(size, 8)),
  isdigit: (text) => /^\p{Nd}+$/u.test(text),
  isdecimal: (text) => /^\p{Nd}+$/u.test(text),
  isnumeric: (text) => /^\p{N}+$/u.test(text),
  isalpha: (text) => /^\p{L}+$/u.test(text),
  isalnum: (text) => /^[\p{L}\p{N}]+$/u.test(text),
  isspace: (text) => /^\s+$/.test(text),
  isascii: (text) => /^\p{ASCII}*$/u.test(text),
  isidentifier: (text) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(text),
  islower: isLower,
  isupper: isUpper,
  istitle: (text) => /\p{L}/u.test(text) && text === text.replace(/\p{L}+/gu, capitalize),
});

export function stringMethod(text: string, name: string): Value | undefined {
  const method = METHODS.get(name);
  if (!method) return undefined;
  return new HostFunction(name, (args, keywords) => {
    spendOn(text);
    if (TAKES_UNKNOWN.has(name)) return method(text, args, keywords);
    const unknown =
      (KEEPS_HOLES.has(name) ? undefined : unknownIn(text)) ?? unknownAmong(args) ?? unknownKeyword(keywords);
    return unknown ?? method(text, args, keywords);
  });
}

export function isLower(text: string): boolean {
  return text === text.toLowerCase() && text !== text.toUpperCase();
}

export function isUpper(text: string): boolean {
  return text === text.toUpperCase() && text !== text.toLowerCase();
}

export function capitalize(text: string): string {
  spend(1);
  return text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();
}

export function strip(text: string, characters: Value | undefined, side?: 'start' | 'end'): string {
  if (characters === undefined || characters === null)
    return side === 'start' ? text.trimStart() : side === 'end' ? text.trimEnd() : text.trim();
  spend(textArgument(characters).length >> 2);
  const unwanted = new Set(textArgument(characters).split(''));
  let start = 0;
  let end = text.length;
  while (side !== 'end' && start < end && unwanted.has(text.charAt(start))) start++;
  while (side !== 'start' && end > start && unwanted.has(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export function replace(text: string, old: string, fresh: string, count: number): string {
  const parts = old === '' ? ['', ...Array.from(text), ''] : text.split(old);
  spend(parts.length >> 2);
  if (count < 0 || count >= parts.length - 1) return joinTexts(parts, fresh);
  return joinTexts(parts.slice(0, count + 1), fresh) + old + parts.slice(count + 1).join(old);
}

export function center(text: string, width: number, fill: string): string {
  const missing = Math.max(0, width - lengthOf(text));
  const after = missing - (missing >> 1) - (missing & width & 1);
  return pad(pad(text, width - after, fill, '>'), width, fill, '<');
}

export function splitLines(text: string, keepEnds = false): string[] {
  const lines = text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  spend(lines.length);
  return keepEnds ? lines : lines.map((line) => line.replace(/\r?\n$|\r$/, ''));
}

function split(text: string, [separator, most]: Arguments): string[] {
  const limit = integerArgument(most, -1);
  if (separator === '') throw new TemplateError('The separator of split() cannot be empty.');
  if (separator === undefined || separator === null) return splitAtSpaces(text, limit);
  const parts = text.split(textArgument(separator));
  checkItems(parts.length);
  return limit < 0 || limit >= parts.length - 1
    ? parts
    : [...parts.slice(0, limit), parts.slice(limit).join(textArgument(separator))];
}

function splitAtSpaces(text: string, limit: number): string[] {
  const words: string[] = [];
  for (const word of text.matchAll(/\S+/g)) {
    spend(1);
    if (words.length === limit) return [...words, text.slice(word.index)];
    words.push(word[0]);
  }
  return words;
}

function splitFromEnd(text: string, [separator, most]: Arguments): string[] {
  return split(reverse(text), [typeof separator === 'string' ? reverse(separator) : separator, most])
    .map(reverse)
    .reverse();
}

export function reverse(text: string): string {
  spend(text.length >> 2);
  return Array.from(text).reverse().join('');
}

function partition(text: string, separator: string, fromEnd: boolean): Value {
  const index = fromEnd ? text.lastIndexOf(separator) : text.indexOf(separator);
  if (index < 0) return tuple(fromEnd ? ['', '', text] : [text, '', '']);
  return tuple([text.slice(0, index), separator, text.slice(index + separator.length)]);
}

function choices(value: Value | undefined): string[] {
  spendOn(value);
  return isList(value) ? value.map((item) => textArgument(item)) : [textArgument(value)];
}

/** The part that the optional `start` and `end` arguments choose. */
function within(text: string, [, start, end]: Arguments): string {
  return text.slice(integerArgument(start, 0), integerArgument(end, text.length));
}

function find(text: string, args: Arguments, fromEnd: boolean): number {
  const part = within(text, args);
  const index = fromEnd ? part.lastIndexOf(textArgument(args[0])) : part.indexOf(textArgument(args[0]));
  return index < 0 ? -1 : index + text.length - text.slice(integerArgument(args[1], 0)).length;
}

function found(index: number): number {
  if (index < 0) throw new TemplateError('index() did not find the text.');
  return index;
}

function expandTabs(text: string, size: number): string {
  const [first = '', ...rest] = text.split('\t');
  checkText(rest.length * size);
  spend(rest.length);
  let column = first.length - first.lastIndexOf('\n') - 1;
  const parts = rest.map((part) => {
    const spaces = size > 0 ? size - (column % size) : 0;
    column = part.includes('\n') ? part.length - part.lastIndexOf('\n') - 1 : column + spaces + part.length;
    return ' '.repeat(spaces) + part;
  });
  return first + parts.join('');
}
