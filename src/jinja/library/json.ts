import { checkText, spend } from '../limits';
import { joinTexts, toText } from '../python/print';
import { compare } from '../python/protocol';
import { unknownIn } from '../unknown';
import { float, isList, numberOf, TemplateError, typeName, type Value } from '../value';

const TOKEN = /"(?:[^"\\]+|\\.)*"|[^\s"[\]{},:]+|[[\]{}]/g;

let last: { readonly text: string; readonly value: Value | undefined } | undefined;

/** Python's `json.dumps`. */
export function dumpJson(
  value: Value,
  { sortKeys = false, indent }: { sortKeys?: boolean; indent?: number } = {},
): string {
  const dump = (item: Value, depth: number): string => {
    spend(1);
    if (item === null || typeof item === 'boolean') return String(item);
    if (typeof item === 'string') return quote(item);
    if (numberOf(item) !== undefined || unknownIn(item)) return toText(item);
    if (isList(item))
      return wrap(
        '[',
        item.map((member) => dump(member, depth + 1)),
        ']',
        depth,
      );
    if (!(item instanceof Map)) throw new TemplateError(`A ${typeName(item)} cannot be written as JSON.`);
    const entries = sortKeys ? [...item].sort(([a], [b]) => compare(a, b)) : [...item];
    return wrap(
      '{',
      entries.map(
        ([key, member]) => `${quote(typeof key === 'string' ? key : dump(key, 0))}: ${dump(member, depth + 1)}`,
      ),
      '}',
      depth,
    );
  };
  const wrap = (open: string, parts: string[], close: string, depth: number): string => {
    if (indent === undefined || parts.length === 0) return open + joinTexts(parts, ', ') + close;
    const width = Math.max(0, indent);
    checkText(width * (depth + 1));
    const margin = `\n${' '.repeat(width * (depth + 1))}`;
    return `${open}${margin}${joinTexts(parts, `,${margin}`)}\n${' '.repeat(width * depth)}${close}`;
  };
  return dump(value, 0);
}

function quote(text: string): string {
  spend(text.length >> 3);
  // Private-use characters are left alone, since holes are made of them.
  return JSON.stringify(text).replace(
    /[\u0080-\udfff\ue200-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Python's `json.loads`; `undefined` for text that is not JSON. `JSON.parse` alone would reorder keys and lose `1.0`. */
export function loadJson(text: string): Value | undefined {
  spend(text.length >> 2);
  // A macro that holds a table as JSON reads it again for every model.
  if (last?.text !== text) last = { text, value: parseJson(text) };
  return last.value === undefined ? undefined : copyOf(last.value);
}

function copyOf(value: Value): Value {
  if (isList(value)) return value.map(copyOf);
  if (!(value instanceof Map)) return value;
  const copy = new Map<Value, Value>();
  value.forEach((member, key) => copy.set(key, typeof member === 'object' ? copyOf(member) : member));
  return copy;
}

function parseJson(text: string): Value | undefined {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  const tokens = text.match(TOKEN) ?? [];
  let next = 0;
  const read = (): Value => {
    const token = tokens[next++] ?? 'null';
    if (token !== '[' && token !== '{') {
      const scalar = JSON.parse(token) as string | number | boolean | null;
      return typeof scalar === 'number' && /[.e]/i.test(token) ? float(scalar) : scalar;
    }
    const result = token === '[' ? ([] as Value[]) : new Map<Value, Value>();
    while (tokens[next] !== ']' && tokens[next] !== '}') {
      if (isList(result)) result.push(read());
      else result.set(read(), read());
    }
    next++;
    return result;
  };
  return read();
}
