import { isRecord } from '../support/unknown';

/** A row or JSON object from a server. Its fields are read leniently, since vendors add and omit them. */
export type Row = Readonly<Record<string, unknown>>;

export function asRow(value: unknown): Row {
  const parsed = fromJson(value);
  return isRecord(parsed) ? parsed : {};
}

export function asList(value: unknown): readonly unknown[] {
  const parsed = fromJson(value);
  return Array.isArray(parsed) ? parsed : [];
}

export function asRows(value: unknown): Row[] {
  return asList(value).map(asRow);
}

/** Nothing for null and for empty text. */
export function asText(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function asTexts(value: unknown): string[] {
  return asList(value).flatMap((item) => asText(item) ?? []);
}

/** Several fields that together make a name. Nothing when one is missing. */
export function asName(...values: unknown[]): string[] | undefined {
  const parts = asTexts(values);
  return parts.length === values.length ? parts : undefined;
}

export function asCount(value: unknown): number | undefined {
  const count = Number(asText(value) ?? NaN);
  return count >= 0 && count < Infinity ? count : undefined;
}

export function asFlag(value: unknown): boolean {
  return value === true || (typeof value === 'string' && /^(true|y|yes)$/i.test(value));
}

/** From milliseconds since 1970, or from text, which is UTC unless it names a zone. */
export function asTime(value: unknown): string | undefined {
  if (typeof value !== 'number' && typeof value !== 'string') return undefined;
  const isZoneless = typeof value === 'string' && /^[\d-]{10}[T ][\d:.]+$/.test(value);
  const date = new Date(isZoneless ? `${value.replace(' ', 'T')}Z` : value);
  const year = date.getUTCFullYear();
  return year >= 1970 && year <= 9999 ? date.toISOString() : undefined;
}

export function earliest(a: string, b: string | undefined): string {
  return b !== undefined && b < a ? b : a;
}

export function latest(a: string, b: string | undefined): string {
  return b !== undefined && b > a ? b : a;
}

/** Drops the fields that hold nothing, so that spreading the result keeps older values. */
export function defined<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as T;
}

/** Some servers send nested values as JSON text. */
function fromJson(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}
