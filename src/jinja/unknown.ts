import { HOLE_CLOSE, HOLE_OPEN } from '../text/fragment';
import { isList, Unknown, type Keywords, type Value } from './value';

// While a template runs, an Unknown inside a string is its reason and remedy spelt in private-use characters. So it needs no
// table, may pass from one render to another, and survives changes of case and replacements.
const BASE = 0xe100;
const EMBEDDED = /\uE000([\uE100-\uE1FF]+)\uE001/g;
const MAX_REASON = 400;
const DAMAGED = new Unknown('This text is made from a value that is not known.');
const spellings = new WeakMap<Unknown, string>();

export function embed(unknown: Unknown): string {
  let spelling = spellings.get(unknown);
  if (spelling === undefined) {
    const plain = `${unknown.reason.slice(0, MAX_REASON)}\0${unknown.remedy?.slice(0, MAX_REASON) ?? ''}`;
    const codes: number[] = [];
    for (let index = 0; index < plain.length; index++)
      codes.push(BASE + (plain.charCodeAt(index) >> 8), BASE + (plain.charCodeAt(index) & 255));
    spelling = HOLE_OPEN + String.fromCharCode(...codes) + HOLE_CLOSE;
    spellings.set(unknown, spelling);
  }
  return spelling;
}

export function replaceEmbedded(text: string, replace: (unknown: Unknown) => string): string {
  return text.includes(HOLE_OPEN) ? text.replace(EMBEDDED, (_, spelling: string) => replace(decode(spelling))) : text;
}

/** The value itself if it is Unknown, or the first Unknown that a string was made from. */
export function unknownIn(value: Value | undefined): Unknown | undefined {
  if (typeof value !== 'string') return value instanceof Unknown ? value : undefined;
  const start = value.indexOf(HOLE_OPEN);
  if (start < 0) return undefined;
  const end = value.indexOf(HOLE_CLOSE, start);
  return end < 0 ? DAMAGED : decode(value.slice(start + 1, end));
}

export function unknownAmong(values: readonly (Value | undefined)[]): Unknown | undefined {
  return unknownIn(values.find(unknownIn));
}

export function unknownKeyword(keywords: Keywords): Unknown | undefined {
  return keywords.size === 0 ? undefined : unknownAmong([...keywords.values()]);
}

/** Also looks at a collection's items, or a dict's keys. */
export function unknownMember(value: Value): Unknown | undefined {
  if (typeof value !== 'object') return unknownIn(value);
  if (isList(value)) return unknownAmong(value);
  return value instanceof Map || value instanceof Set ? unknownAmong([...value.keys()]) : unknownIn(value);
}

function decode(spelling: string): Unknown {
  let plain = '';
  const length = Math.min(spelling.length, MAX_REASON * 4 + 2);
  for (let index = 0; index + 1 < length; index += 2) {
    plain += String.fromCharCode(((spelling.charCodeAt(index) - BASE) << 8) + spelling.charCodeAt(index + 1) - BASE);
  }
  const [reason, remedy] = plain.split('\0');
  return reason && remedy !== undefined ? new Unknown(reason, remedy === '' ? undefined : remedy) : DAMAGED;
}
