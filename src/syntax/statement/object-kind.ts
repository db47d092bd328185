import type { Parser } from '../parser';
import { OPAQUE } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import type { ObjectKind } from '../tree';

const QUALIFIERS = wordSet(`temp temporary volatile global local private transient secure recursive unlogged external
  foreign materialized dynamic streaming live incremental iceberg hybrid snapshot managed transactional multiset set
  virtual force noforce interactive aggregate constraint public read only`);
const OBJECTS: ReadonlyMap<string, ObjectKind> = new Map([
  ['table', 'table'],
  ['view', 'view'],
  ['stream', 'stream'],
  ['stage', 'stage'],
  ['schema', 'schema'],
  ['namespace', 'schema'],
  ['database', 'database'],
  ['catalog', 'database'],
]);
/** As in `DATABASE ROLE`, which is not a database. */
const NOT_DATABASES = wordSet('role scoped integration audit encryption');

/** The words before an object's kind, such as TEMPORARY and MATERIALIZED. */
export function parseQualifiers(p: Parser): Set<string> {
  const words = new Set<string>();
  for (;;) {
    const next = p.peek().value;
    if (QUALIFIERS.has(p.token.value) || p.atPair('event', 'table')) words.add(p.next().value);
    else if (p.eatAll('sql', 'security', '=') || p.eatAll('sql', 'security') || p.eatAll('algorithm', '=')) p.next();
    else if (p.token.flags & OPAQUE && (OBJECTS.has(next) || QUALIFIERS.has(next))) p.next();
    else if (p.eatAll('definer', '=')) skipUser(p);
    else return words;
  }
}

function skipUser(p: Parser): void {
  do p.skip();
  while (p.touches() && !p.atTerminator());
}

/** Reads the word for a kind of object that holds data, if it is one. */
export function parseObjectKind(p: Parser, qualifiers: ReadonlySet<string>): ObjectKind | undefined {
  const kind = OBJECTS.get(p.token.value);
  if (kind === undefined || (kind === 'database' && NOT_DATABASES.has(p.peek().value))) return undefined;
  const word = p.next().value;
  if (kind === 'view') return qualifiers.has('materialized') ? 'materialized_view' : kind;
  if (word === 'database') return p.grammar.databaseIsSchema ? 'schema' : kind;
  if (kind !== 'table') return kind;
  if (qualifiers.has('dynamic')) return 'dynamic_table';
  if (qualifiers.has('streaming') || qualifiers.has('incremental')) return 'streaming_table';
  return qualifiers.has('external') || qualifiers.has('foreign') ? 'external_table' : kind;
}
