import { EVENT_ID, getScalarValue, SCALAR_STYLE, type Event, type ScalarEvent } from 'js-yaml';
import type { Problem } from '../../text/problem';
import { objectQuery } from '../host';
import { asList, asObject, EMPTY, isArray, isObject, own } from '../json';
import type { Json, JsonObject } from '../types';
import { readEvents, yamlProblem } from './events';

export type YamlPath = readonly (string | number)[];

export interface Yaml {
  readonly value: Json;
  readonly problem: Problem | undefined;
}

export const yamlFile = objectQuery('yamlFile', (host, _root, path) => {
  const { value, problem } = readYaml(host.readText(path) ?? '');
  return { content: asObject(value), problem };
});

export function valueAt(content: JsonObject, path: YamlPath): Json | undefined {
  let value: Json | undefined = content;
  for (const step of path) value = typeof step === 'number' ? asList(value)[step] : own(asObject(value), step);
  return value;
}

const MAX_ALIASED_VALUES = 1_000_000;

/** Reads YAML 1.1 as dbt does: `yes` is true, `<<` merges, and of two equal keys the last wins. */
export function readYaml(original: string): Yaml {
  const { text, events, problem } = readEvents(original);
  const anchors = new Map<string, { value: Json; size: number }>();
  let next = 1;
  let aliased = 0;

  const read = (): Json => {
    const event: Event | undefined = events[next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return null;
    if (event.type === EVENT_ID.ALIAS) {
      const anchor = anchors.get(text.slice(event.anchorStart, event.anchorEnd));
      aliased += anchor?.size ?? 0;
      return anchor?.value ?? null;
    }
    const before = next + aliased;
    let value: Json;
    if (event.type === EVENT_ID.SCALAR) value = scalarValue(text, event);
    else value = event.type === EVENT_ID.SEQUENCE ? readSequence() : readMapping();
    if (event.anchorStart >= 0) {
      anchors.set(text.slice(event.anchorStart, event.anchorEnd), { value, size: next + aliased - before + 1 });
    }
    return value;
  };
  const more = (): boolean => {
    if ((events[next]?.type ?? EVENT_ID.POP) !== EVENT_ID.POP) return true;
    next++;
    return false;
  };
  const readSequence = (): Json => {
    const items: Json[] = [];
    while (more()) items.push(read());
    return items;
  };
  const readMapping = (): Json => {
    let entries: Record<string, Json | undefined> = {};
    while (more()) {
      const key = read();
      const value = read();
      if (key === '<<') for (const base of asList(value)) entries = { ...asObject(base), ...entries };
      else if (key !== '__proto__' && !isObject(key) && !isArray(key)) entries[String(key)] = value;
    }
    return entries;
  };

  const value = read();
  if (aliased <= MAX_ALIASED_VALUES) return { value, problem };
  return { value: EMPTY, problem: yamlProblem('its aliases expand to over a million values', original, 0) };
}

const WORDS = new Map<string, Json>([
  ['', null],
  ['~', null],
  ...spellings('null', null),
  ...['true', 'yes', 'on'].flatMap((word) => spellings(word, true)),
  ...['false', 'no', 'off'].flatMap((word) => spellings(word, false)),
]);

function spellings(word: string, value: Json): [string, Json][] {
  return [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)].map((text) => [text, value]);
}

function scalarValue(text: string, event: ScalarEvent): Json {
  const scalar = getScalarValue(text, event);
  if (event.style !== SCALAR_STYLE.PLAIN || event.tagStart >= 0) return scalar;
  const word = scalar.length <= 5 ? WORDS.get(scalar) : undefined;
  if (word !== undefined) return word;
  return /^[-+]?(0|[1-9][\d_]{0,14})(\.\d+)?$/.test(scalar) ? Number(scalar.replaceAll('_', '')) : scalar;
}
