import { integerArgument, numberArgument, textArgument } from '../host';
import { checkText, spend, spendOn } from '../limits';
import { attributeOf, getAttribute, pathGetter } from '../python/access';
import { fixed } from '../python/format';
import { toText } from '../python/print';
import { isTrue, iterate, undefinedUse } from '../python/protocol';
import { unknownAmong, unknownIn, unknownKeyword } from '../unknown';
import {
  float,
  generated,
  isFloat,
  type Keywords,
  numberOf,
  TemplateError,
  Undefined,
  Unknown,
  type Value,
} from '../value';
import { collectionFilters } from './collection-filters';
import { type Filter, named } from './filter';
import { applyTest } from './tests';
import { textFilters } from './text-filters';

/** These can run on text that is partly unknown, and leave its holes whole. */
const KEEPS_HOLES = new Set([
  'lower',
  'upper',
  'trim',
  'replace',
  'indent',
  'string',
  'safe',
  'format',
  'default',
  'd',
]);
/** These print a collection and then cut or change the text, which would damage a hole in it. */
const CUTS_TEXT = new Set(['truncate', 'wordwrap', 'wordcount', 'center', 'striptags']);
const TAKES_UNKNOWN = new Set(['default', 'd', 'format', 'join']);
export const NATIVE = new Set(['as_bool', 'as_number', 'as_text', 'as_native']);
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function allFilters(): Record<string, Filter> {
  const fallBack = named(['default_value', 'boolean'], (subject, [fallback = '', boolean]) =>
    subject instanceof Undefined || (isTrue(boolean) && !isTrue(subject)) ? fallback : subject,
  );
  return {
    ...textFilters(),
    ...collectionFilters(),
    default: fallBack,
    d: fallBack,
    map,
    select: (subject, args) => select(subject, undefined, args, true),
    reject: (subject, args) => select(subject, undefined, args, false),
    selectattr: (subject, [path, ...args]) => select(subject, path, args, true),
    rejectattr: (subject, [path, ...args]) => select(subject, path, args, false),
    attr: (subject, [name]) =>
      attributeOf(subject, textArgument(name)) === undefined
        ? new Undefined(`There is no attribute "${textArgument(name)}".`)
        : getAttribute(subject, textArgument(name)),
    abs: (subject) => sameType(subject, Math.abs(numberArgument(subject))),
    int: named(
      ['default', 'base'],
      (subject, [fallback = 0, base]) => toInteger(subject, integerArgument(base, 10)) ?? fallback,
    ),
    float: named(['default'], (subject, [fallback = float(0)]) => {
      const number = toNumber(subject);
      return number === undefined ? fallback : float(number);
    }),
    round: named(['precision', 'method'], (subject, [places, method]) =>
      round(subject, integerArgument(places, 0), textArgument(method, 'common')),
    ),
    is_list: (subject) => Array.isArray(subject),
  };
}

let filters: ReadonlyMap<string, Filter> | undefined;

function filterNamed(name: string): Filter | undefined {
  filters ??= new Map(Object.entries(allFilters()).map(([each, filter]) => [each, guarded(each, filter)]));
  return filters.get(name) ?? (NATIVE.has(name) ? unchanged : undefined);
}

function unchanged(subject: Value): Value {
  return subject;
}

/** A filter that is metered, and gives an Unknown where its answer depends on one. */
function guarded(name: string, filter: Filter): Filter {
  const keepsHoles = KEEPS_HOLES.has(name);
  const cutsText = CUTS_TEXT.has(name);
  const takesUnknown = TAKES_UNKNOWN.has(name);
  return (subject, args, keywords) => {
    if (subject instanceof Unknown) return subject;
    spendOn(subject);
    const unknown =
      (keepsHoles ? undefined : unknownIn(cutsText ? toText(subject) : subject)) ??
      (takesUnknown || args.length + keywords.size === 0
        ? undefined
        : (unknownAmong(args) ?? unknownKeyword(keywords)));
    if (unknown) return unknown;
    const result = filter(subject, args, keywords);
    if (typeof result === 'string') checkText(result.length);
    spendOn(result);
    return result;
  };
}

export function hasFilter(name: string): boolean {
  return filterNamed(name) !== undefined;
}

export function findFilter(name: string): Filter {
  const filter = filterNamed(name);
  if (!filter) throw new TemplateError(`Jinja has no filter named "${name}".`);
  return filter;
}

function map(subject: Value, [name, ...args]: readonly Value[], keywords: Keywords): Value {
  const items = isTrue(subject) ? iterate(subject) : [];
  if (items.length === 0) return generated([]);
  spend(items.length);
  const path = keywords.get('attribute');
  if (name !== undefined || path === undefined) {
    const filter = findFilter(textArgument(name));
    return items.map((item) => filter(item, args, keywords));
  }
  const values = items.map(pathGetter(path));
  const fallback = keywords.get('default') ?? null;
  return fallback === null ? values : values.map((value) => (value instanceof Undefined ? fallback : value));
}

/** An item that may or may not pass is kept as an Unknown. */
function select(subject: Value, path: Value | undefined, [test, ...args]: readonly Value[], wanted: boolean): Value {
  const kept: Value[] = [];
  const follow = path === undefined ? unchanged : pathGetter(path);
  for (const item of isTrue(subject) ? iterate(subject) : []) {
    spend(1);
    const value = follow(item);
    const passed =
      test !== undefined
        ? applyTest(textArgument(test), value, args)
        : value instanceof Unknown
          ? value
          : isTrue(value);
    if (passed instanceof Unknown) kept.push(passed);
    else if (passed === wanted) kept.push(item);
  }
  return generated(kept);
}

function toNumber(subject: Value): number | undefined {
  const fault = undefinedUse(subject);
  if (fault) throw fault;
  if (typeof subject !== 'string') return numberOf(subject);
  const text = subject.trim().replace(/(?<=\d)_(?=\d)/g, '');
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  return DECIMAL.test(text) ? Number(text) : undefined;
}

function toInteger(subject: Value, base: number): number | undefined {
  const number =
    typeof subject === 'string' && base !== 10
      ? parseInt(toText(subject).replace(/^0[ob]/i, ''), base)
      : toNumber(subject);
  return number !== undefined && Number.isFinite(number) ? Math.trunc(number) + 0 : undefined;
}

function round(subject: Value, places: number, method: string): Value {
  const number = numberArgument(subject);
  const scale = 10 ** places;
  if (method === 'ceil') return float(Math.ceil(number * scale) / scale);
  if (method === 'floor') return float(Math.floor(number * scale) / scale);
  return sameType(
    subject,
    places >= 0 ? Number(fixed(number, Math.min(places, 90))) : Number(fixed(number * scale, 0)) * 10 ** -places,
  );
}

function sameType(original: Value, number: number): Value {
  return isFloat(original) ? float(number) : number;
}
