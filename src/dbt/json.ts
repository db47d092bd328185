import { NONE } from '../support/collections';
import type { Json, JsonObject } from './types';

// YAML and artifacts are read leniently: a value of the wrong shape counts as absent.

export const EMPTY: JsonObject = Object.freeze({});

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isArray(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function asObject(value: Json | undefined): JsonObject {
  return isObject(value) ? value : EMPTY;
}

/** dbt takes a single value wherever it takes a list. */
export function asList(value: Json | undefined): readonly Json[] {
  if (isArray(value)) return value;
  return value === undefined || value === null ? NONE : [value];
}

export function asText(value: Json | undefined): string | undefined {
  if (typeof value === 'string') return value === '' ? undefined : value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
}

export function asTexts(value: Json | undefined): string[] {
  return asList(value)
    .map(asText)
    .filter((text) => text !== undefined);
}

export function asFlag(value: Json | undefined): boolean | undefined {
  if (typeof value === 'boolean') return value;
  const text = asText(value)?.trim().toLowerCase();
  return text === 'true' || text === 'false' ? text === 'true' : undefined;
}

/** For keys that users choose, which may be `constructor`. */
export function own(object: JsonObject, key: string): Json | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

export function omit(object: JsonObject, keys: ReadonlySet<string>): JsonObject {
  const rest: Record<string, Json | undefined> = {};
  for (const key in object) if (!keys.has(key)) rest[key] = object[key];
  return rest;
}
