import { type Arguments, integerArgument, numberArgument, optionalText, textArgument } from '../host';
import { spend } from '../limits';
import { pairsOf } from '../python/collection-methods';
import { fixed, pad, percentFormat } from '../python/format';
import { joinTexts, toRepr, toText } from '../python/print';
import { isTrue, iterate } from '../python/protocol';
import { capitalize, center, replace, splitLines, strip } from '../python/string-methods';
import { isList, TemplateError, tuple, type Value } from '../value';
import { type Filter, named } from './filter';
import { dumpJson } from './json';

const ENTITIES = new Map(Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }));
const UNESCAPED = new Map([
  ...Array.from(ENTITIES, ([character, entity]) => [entity, character] as const),
  ['&quot;', '"'],
]);

export function textFilters(): Record<string, Filter> {
  return {
    string: toText,
    safe: toText,
    lower: (subject) => toText(subject).toLowerCase(),
    upper: (subject) => toText(subject).toUpperCase(),
    capitalize: (subject) => capitalize(toText(subject)),
    title: (subject) => toText(subject).replace(/[^-\s({[<]+/g, capitalize),
    trim: named(['chars'], (subject, [characters]) => strip(toText(subject), characters)),
    replace: named(['old', 'new', 'count'], (subject, [old, fresh, count]) =>
      replace(toText(subject), optionalText(old, ''), optionalText(fresh, ''), integerArgument(count, -1)),
    ),
    center: named(['width'], (subject, [width]) => center(toText(subject), integerArgument(width, 80), ' ')),
    format: (subject, args, keywords) =>
      percentFormat(toText(subject), keywords.size > 0 ? new Map(keywords) : tuple(args)),
    indent: named(['width', 'first', 'blank'], indent),
    truncate: named(['length', 'killwords', 'end', 'leeway'], truncate),
    wordwrap: named(['width', 'break_long_words', 'wrapstring'], wordWrap),
    wordcount: (subject) => matchesOf(toText(subject), /[\p{L}\p{N}_]+/gu).length,
    escape,
    e: escape,
    forceescape: escape,
    striptags: (subject) =>
      matchesOf(toText(subject).replace(/<[^<>]*>/g, ''), /\S+/g)
        .join(' ')
        .replace(/&#?\w+;/g, (entity) => UNESCAPED.get(entity) ?? entity),
    urlencode: urlEncode,
    xmlattr: (subject) =>
      joinTexts(
        (subject instanceof Map ? [...subject] : [])
          .filter(([, value]) => value !== null)
          .map(([key, value]) => ` ${escape(key)}="${escape(value)}"`),
        '',
      ),
    filesizeformat: named(['binary'], (subject, [binary]) =>
      fileSize(typeof subject === 'string' ? Number(subject) : numberArgument(subject), isTrue(binary)),
    ),
    pprint: toRepr,
    tojson: named(['indent'], (subject, [width]) =>
      dumpJson(subject, { sortKeys: true, indent: typeof width === 'number' ? width : undefined }).replace(
        /[<>&']/g,
        (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`,
      ),
    ),
  };
}

function matchesOf(text: string, pattern: RegExp): string[] {
  spend(text.length >> 2);
  return text.match(pattern) ?? [];
}

function escape(subject: Value): string {
  const text = toText(subject);
  spend(text.length >> 3);
  return text.replace(/[&<>"']/g, (character) => ENTITIES.get(character) ?? character);
}

function indent(subject: Value, [width, first, blank]: Arguments): string {
  const margin = typeof width === 'string' ? width : pad('', integerArgument(width, 4), ' ', '<');
  const lines = splitLines(`${toText(subject)}\n`).map((line, index) => {
    const indented = index === 0 ? isTrue(first) : line !== '' || isTrue(blank);
    return indented ? margin + line : line;
  });
  return joinTexts(lines, '\n');
}

function truncate(subject: Value, [most, killWords, ending, leeway]: Arguments): string {
  const text = toText(subject);
  const length = integerArgument(most, 255);
  const end = textArgument(ending, '...');
  if (text.length <= length + integerArgument(leeway, 5)) return text;
  const kept = text.slice(0, length - end.length);
  return (isTrue(killWords) || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + end;
}

function wordWrap(subject: Value, [most, breakLong = true, separator]: Arguments): string {
  const width = integerArgument(most, 79);
  if (width < 1) throw new TemplateError('The width of wordwrap must be at least 1.');
  const lines: string[] = [];
  for (const paragraph of splitLines(toText(subject))) {
    let line = '';
    for (const word of matchesOf(paragraph, /\S+/g)) {
      const breaks = word.length > width && isTrue(breakLong);
      if (line !== '' && line.length + 1 + (breaks ? 1 : word.length) > width) {
        lines.push(line);
        line = '';
      }
      line += line === '' ? word : ` ${word}`;
      for (; breaks && line.length > width; line = line.slice(width)) lines.push(line.slice(0, width));
    }
    lines.push(line);
  }
  return joinTexts(lines, textArgument(separator, '\n'));
}

function urlEncode(subject: Value): string {
  if (!(subject instanceof Map) && !isList(subject)) return percentEncode(subject).replaceAll('%2F', '/');
  const pairs = subject instanceof Map ? pairsOf(subject) : subject;
  return joinTexts(
    pairs.map((pair) => iterate(pair).slice(0, 2).map(percentEncode).join('=').replaceAll('%20', '+')),
    '&',
  );
}

function percentEncode(value: Value): string {
  const text = toText(value);
  spend(1 + (text.length >> 2));
  return encodeURIComponent(text.replace(/\p{Cs}/gu, '\uFFFD')).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

function fileSize(bytes: number, binary: boolean): string {
  const base = binary ? 1024 : 1000;
  if (!(bytes >= base)) return bytes === 1 ? '1 Byte' : `${Math.trunc(bytes)} Bytes`;
  let power = 1;
  while (power < 8 && bytes >= base ** (power + 1)) power++;
  const prefix = (binary ? 'KMGTPEZY' : 'kMGTPEZY').charAt(power - 1);
  return `${fixed(bytes / base ** power, 1)} ${prefix}${binary ? 'iB' : 'B'}`;
}
