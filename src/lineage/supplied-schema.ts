import type { Dialect } from '../dialect/dialect';
import { foldName } from '../dialect/fold';
import type { Name, Schema, TableName } from '../model/schema';
import { groupBy } from '../support/collections';
import { lowerCase, perName } from '../support/intern';
import type { KnownTable, LineageOptions } from './types';

type Tables = Readonly<Record<string, readonly string[]>>;
type Lookups = Required<Pick<LineageOptions, 'lookup' | 'listTables'>>;

/** Answers look-ups from a map of dotted table names to columns. Case is ignored unless two names differ only by it. */
export function suppliedSchema(tables: Tables, dialect: Dialect): Lookups {
  const { names, byLastPart } = catalogOf(tables);
  const bare = (text: string): Name => ({ text, key: foldName(dialect, text, false) });
  return {
    lookup(name): KnownTable | undefined {
      const match = bestMatch(byLastPart.get(lastPart(name.name.text)) ?? [], name, dialect);
      const columns = match === undefined ? undefined : tables[match];
      return columns && knownTable(columns, dialect);
    },
    listTables: () =>
      names.map((dotted) => {
        const [name = bare(''), schema, database] = dotted.split('.').map(bare).reverse();
        return { database, schema, name };
      }),
  };
}

// Callers pass one schema for many queries, so its names are sorted and folded once, for as long as it reads the same.
const catalogs = new WeakMap<Tables, Catalog>();
const knownTables = new WeakMap<readonly string[], { dialect: Dialect; copy: readonly string[]; known: KnownTable }>();

interface Catalog {
  readonly names: readonly string[];
  readonly byLastPart: ReadonlyMap<string, readonly string[]>;
}

function catalogOf(tables: Tables): Catalog {
  if (typeof tables !== 'object' || Array.isArray(tables)) throw wrongShape();
  const names = Object.keys(tables);
  let catalog = catalogs.get(tables);
  if (catalog && isSameList(catalog.names, names)) return catalog;
  Object.values(tables).forEach(checkColumns);
  catalogs.set(tables, (catalog = { names, byLastPart: groupBy(names, lastPart) }));
  return catalog;
}

function knownTable(columns: readonly string[], dialect: Dialect): KnownTable {
  const last = knownTables.get(columns);
  if (last?.dialect === dialect && isSameList(last.copy, columns)) return last.known;
  checkColumns(columns);
  const known = { schema: schemaFromNames(columns, dialect) };
  knownTables.set(columns, { dialect, copy: [...columns], known });
  return known;
}

function isSameList(left: readonly string[], right: readonly string[]): boolean {
  return left.length === right.length && left.every((name, at) => name === right[at]);
}

/** Callers in JavaScript get no help from the types. */
function checkColumns(columns: unknown): void {
  if (!Array.isArray(columns) || !columns.every((name) => typeof name === 'string')) throw wrongShape();
}

function wrongShape(): TypeError {
  return new TypeError(
    'The schema option must map each table to a list of column names, as in { "orders": ["id", "total"] }.',
  );
}

const lastPart = perName((dotted) => lowerCase(dotted.slice(dotted.lastIndexOf('.') + 1)));

/** Columns from a list that records no quoting. */
function schemaFromNames(names: readonly string[], dialect: Dialect): Schema {
  const { bare, quoted } = dialect.identifiers;
  if (bare === quoted) return { columns: names.map((name) => ({ name, key: foldName(dialect, name, false) })) };
  const counts = new Map<string, number>();
  const keys = names.map((name) => foldName(dialect, name, false));
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return {
    columns: names.map((name, position) => {
      const key = keys[position] ?? name;
      return counts.get(key) === 1 ? { name, key, anyCase: true } : { name, key: foldName(dialect, name, true) };
    }),
  };
}

/** The one entry that agrees with the name in most parts and contradicts it in none. */
function bestMatch(entries: readonly string[], name: TableName, dialect: Dialect): string | undefined {
  if (entries.length === 1 && !name.database && !name.schema && !name.name.text.includes('.')) return entries[0];
  const scored = entries.map((entry) => ({ entry, score: agreement(entry.split('.'), name, dialect) }));
  const best = Math.max(...scored.map(({ score }) => score));
  const winners = scored.filter(({ score }) => score === best);
  return best > 0 && winners.length === 1 ? winners[0]?.entry : undefined;
}

function agreement(parts: readonly string[], { database, schema, name }: TableName, dialect: Dialect): number {
  const written = [database, schema, name].flatMap((part) => part?.key.split(/[.\0]/) ?? []);
  const implied = schema ? written : written.toSpliced(database ? 1 : 0, 0, dialect.defaultSchema ?? '');
  return Math.max(tailAgreement(parts, written), tailAgreement(parts, implied) - 1);
}

function tailAgreement(parts: readonly string[], written: readonly string[]): number {
  const length = Math.min(parts.length, written.length);
  const mine = parts.slice(-length).join('.');
  const theirs = written.slice(-length).join('.');
  if (mine.toLowerCase() !== theirs.toLowerCase()) return 0;
  return 8 * length + (parts.length === written.length ? 4 : 0) + (mine === theirs ? 2 : 0);
}
