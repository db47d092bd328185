import { checkText, spend } from '../limits';
import { embed } from '../unknown';
import { HostObject, isList, Tuple, Undefined, Unknown, type Value, WholeFloat } from '../value';

const ESCAPES = new Map(Object.entries({ '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' }));

/** Python's `str()`. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  if (value instanceof Undefined) return '';
  return value instanceof HostObject && value.text ? value.text() : toRepr(value);
}

/** Python's `repr()`. */
export function toRepr(value: Value): string {
  return represent(value, []);
}

export function joinTexts(parts: readonly string[], separator: string): string {
  checkText(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}

function represent(value: Value, within: Value[]): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number') return Number.isInteger(value) ? integerText(value) : floatText(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null) return 'None';
  if (value instanceof WholeFloat) return floatText(value.value);
  if (value instanceof Unknown) return embed(value);
  if (value instanceof Undefined) return 'Undefined';
  if (value instanceof HostObject) return value.repr?.() ?? value.text?.() ?? `<${value.typeName}>`;
  if (within.includes(value)) return isList(value) ? '[...]' : '{...}';
  within.push(value);
  const parts =
    value instanceof Map
      ? Array.from(value, ([key, item]) => `${represent(key, within)}: ${represent(item, within)}`)
      : Array.from(value, (item) => represent(item, within));
  within.pop();
  const inner = joinTexts(parts, ', ');
  spend(1 + parts.length + (inner.length >> 6));
  if (value instanceof Tuple) return parts.length === 1 ? `(${inner},)` : `(${inner})`;
  if (isList(value)) return `[${inner}]`;
  return value instanceof Set && value.size === 0 ? 'set()' : `{${inner}}`;
}

function integerText(value: number): string {
  return Number.isSafeInteger(value) ? String(value) : BigInt(value).toString();
}

export function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16)) return padExponent(value.toExponential());
  if (Object.is(value, -0)) return '-0.0';
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export function padExponent(text: string): string {
  return text.replace(/e([+-])(\d)$/, 'e$10$2');
}

function quote(text: string): string {
  spend(text.length >> 4);
  if (/^[\w ./]*$/.test(text)) return `'${text}'`;
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\p{Cc}\\'\xa0]/gu, (character) => {
    if (character === "'") return mark === "'" ? "\\'" : character;
    return ESCAPES.get(character) ?? `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  });
  return mark + escaped + mark;
}
