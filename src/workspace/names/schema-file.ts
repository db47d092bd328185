import type { Dialect } from '../../dialect/dialect';
import { traceScript } from '../../lineage/trace';
import type { RelationAddress } from '../../model/asset';
import type { Schema } from '../../model/schema';
import { messageOf } from '../../support/unknown';
import { parseScript } from '../../syntax/parse';
import { LineIndex } from '../../text/line-index';
import { configSection } from '../config/queries';
import { fileDialect } from '../dialects';
import { extensionOf } from '../paths';
import { dataQuery, objectQuery, readFile, setting, type State } from '../state';
import { addressOf, listedSchema } from './convert';
import { lower, matchNames, NO_MATCH } from './match';
import { keepBest } from './resolve';

interface SuppliedTable {
  readonly address: RelationAddress;
  readonly columns: readonly { readonly name: string; readonly type?: string }[];
  readonly open?: string;
}

interface SchemaFile {
  readonly tables: ReadonlyMap<string, readonly SuppliedTable[]>;
  readonly problem?: string;
}

const SHAPE = 'It should map each table to its columns, as in {"shop.orders": ["id", "total"]}.';

export function schemaFilePath(state: State): string | undefined {
  return setting(state, 'schemaFile') || configSection(state, 'schemaFile');
}

/** The columns that the schema file gives for a name, which may be more or less qualified than the file's. */
export function suppliedSchema(state: State, address: RelationAddress, dialect: Dialect): Schema | undefined {
  if (!schemaFilePath(state)) return undefined;
  const score = (table: SuppliedTable): number =>
    2 * matchNames(address, table.address) || Math.sign(matchNames(table.address, address));
  const matches = tablesNamed(state, lower(address.name)).filter((table) => score(table) > NO_MATCH);
  const best = keepBest(keepBest(matches, score), (table) => Number(table.address.name === address.name));
  const [table] = best;
  return table && best.length === 1 ? listedSchema(dialect, table.columns, table.open) : undefined;
}

export const schemaFile = objectQuery((state): SchemaFile => {
  const path = schemaFilePath(state);
  const tables = new Map<string, SuppliedTable[]>();
  if (!path) return { tables };
  const { text, refusal } = readFile(state, path);
  if (text === undefined) return { tables, problem: refusal?.message ?? `The schema file ${path} does not exist.` };
  try {
    const isJson = extensionOf(path) === 'json' || /^\s*[{[]/.test(text);
    for (const table of isJson ? fromJson(JSON.parse(text), []) : fromDdl(text, fileDialect(state, path))) {
      const name = lower(table.address.name);
      tables.set(name, [...(tables.get(name) ?? []), table]);
    }
    const empty = tables.size === 0 && !isJson;
    return {
      tables,
      problem: empty ? `The schema file ${path} has no CREATE TABLE statement, and is not JSON.` : undefined,
    };
  } catch (error) {
    return { tables, problem: `The schema file ${path} cannot be used: ${reasonOf(error, text)}. ${SHAPE}` };
  }
});

/** JSON.parse counts characters, and may quote several lines. */
function reasonOf(error: unknown, text: string): string {
  return messageOf(error)
    .replace(
      /at position (\d+).*/,
      (_, offset: string) => `on line ${new LineIndex(text).positionAt(Number(offset)).line + 1}`,
    )
    .replace(/\s+/g, ' ');
}

const tablesNamed = dataQuery((state, name): readonly SuppliedTable[] => schemaFile(state).tables.get(name) ?? []);

/** Tables may be nested by database and schema, and columns may be names, `{name, type}` or a map of name to type. */
function fromJson(value: unknown, parts: readonly string[]): SuppliedTable[] {
  const [name, schema, database] = parts.toReversed();
  const subject = name === undefined ? 'it' : `"${parts.join('.')}"`;
  if (typeof value !== 'object' || value === null || parts.length > 4 || (Array.isArray(value) && name === undefined)) {
    throw new Error(`${subject} is not a ${name === undefined ? 'map of tables' : 'list of columns'}`);
  }
  const entries = Object.entries(value as Record<string, unknown>);
  if (name === undefined || (!Array.isArray(value) && entries.some(([, member]) => typeof member !== 'string'))) {
    return entries.flatMap(([key, member]) => fromJson(member, [...parts, ...key.trim().split('.')]));
  }
  const columns = entries.map(([key, member]) =>
    Array.isArray(value) ? columnOf(member, subject) : { name: key, type: String(member) },
  );
  return [{ address: { database, schema, name }, columns }];
}

function columnOf(value: unknown, table: string): SuppliedTable['columns'][number] {
  if (typeof value === 'string') return { name: value };
  const { name, type } = (value ?? {}) as Record<string, unknown>;
  if (typeof name !== 'string') throw new Error(`a column of ${table} has no name`);
  return { name, type: typeof type === 'string' ? type : undefined };
}

function fromDdl(text: string, dialect: Dialect): SuppliedTable[] {
  return traceScript(parseScript(text, dialect), text, { dialect }).tables.flatMap(
    ({ name, schema, temporary, dropped }) =>
      schema && !temporary && !dropped
        ? [{ address: addressOf(name), columns: schema.columns, open: schema.open }]
        : [],
  );
}
