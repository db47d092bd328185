import type { ObjectKind } from '../../model/snapshot';
import type { Findings, FoundObject } from '../findings';
import { redactLocation } from '../../text/redact';

const DOMAINS: Readonly<Record<string, ObjectKind>> = {
  TABLE: 'table',
  COLUMN: 'table',
  VIEW: 'view',
  MATERIALIZED_VIEW: 'materialized-view',
  DYNAMIC_TABLE: 'dynamic-table',
  EXTERNAL_TABLE: 'external-table',
  FEATURE_VIEW: 'feature-view',
  SEMANTIC_VIEW: 'semantic-view',
  STREAM: 'stream',
  STAGE: 'stage',
  FUNCTION: 'function',
  PROCEDURE: 'procedure',
  TASK: 'task',
  DATASET: 'dataset',
  MODULE: 'ml-model',
  MODEL: 'ml-model',
};

/** Domains come in any case, with spaces or underscores, and new ones keep appearing. */
export function kindOfDomain(domain: string): ObjectKind | undefined {
  const word = domain.toUpperCase().replaceAll(' ', '_');
  return DOMAINS[word] ?? (word.endsWith('_TABLE') ? 'table' : word.endsWith('_VIEW') ? 'view' : undefined);
}

export function objectInDomain(
  findings: Findings,
  domain: string,
  name: readonly string[],
  version?: string,
): FoundObject {
  const kind = kindOfDomain(domain);
  const object = kind ? findings.object(kind, name, version) : findings.object('external', [name.join('.')], domain);
  if (!kind) object.nativeKind = domain;
  object.version ??= version;
  return object;
}

export function locationObject(findings: Findings, location: string): FoundObject {
  return findings.object('path', [redactLocation(location)]);
}

/** For the few places that take no bind, such as SHOW. */
export function quoteName(parts: readonly string[]): string {
  return parts.map((part) => `"${part.replaceAll('"', '""')}"`).join('.');
}

export function quoteText(text: string): string {
  return `'${text.replace(/['\\]/g, '$&$&')}'`;
}

/** Quoted only where it must be. */
export function plainName(parts: readonly string[]): string {
  return parts.map((part) => (/^[A-Z_][A-Z\d_$]*$/.test(part) ? part : quoteName([part]))).join('.');
}

/** History joins a name's parts with dots, and whether it quotes odd ones is not documented, so both are looked for. */
export function spellingsOf(name: readonly string[]): string[] {
  return [...new Set([plainName(name), name.join('.')])];
}

export function splitName(dotted: string): string[] {
  const parts = (dotted.match(/"(?:[^"]|"")*"(?=\.|$)|[^.]+/g) ?? [dotted]).map((part) =>
    /^".*"$/s.test(part) ? part.slice(1, -1).replaceAll('""', '"') : part,
  );
  return parts.length > 3 ? [...parts.slice(0, 2), parts.slice(2).join('.')] : parts;
}
