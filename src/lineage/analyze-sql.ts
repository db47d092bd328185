import type { Dialect } from '../dialect/dialect';
import { DIALECTS, findDialect } from '../dialect/dialects';
import { foldName } from '../dialect/fold';
import type { Role } from '../model/role';
import type { Name } from '../model/schema';
import { flatten } from '../support/collections';
import { parseScript } from '../syntax/parse';
import type { Severity } from '../text/problem';
import { textOf } from '../text/span';
import { columnSources, rowSources } from './collapse';
import { suppliedSchema } from './supplied-schema';
import { traceScript } from './trace';
import type { Column, Output, Source } from './types';

export interface AnalyzeOptions {
  /** `ansi` (the lenient default), `snowflake`, `databricks`, `spark`, `hive`, `bigquery`, `postgres`, `redshift`, `duckdb`, `tsql`, `trino` or `mysql`. */
  readonly dialect?: string;
  /** Dotted table name to ordered columns. Case is ignored unless two names differ only by it. */
  readonly schema?: Readonly<Record<string, readonly string[]>>;
  readonly defaultDatabase?: string;
  readonly defaultSchema?: string;
}

export interface Analysis {
  tables: { name: string; kind: string; temporary: boolean; read: boolean; written: boolean }[];
  /** One for each target of each statement, in order. */
  outputs: AnalyzedOutput[];
  problems: { code: string; severity: Severity; message: string; start: number; end: number }[];
}

export interface AnalyzedOutput {
  /** Null for a bare SELECT. */
  table: string | null;
  /** A name is null when the SQL gives none. `expression` is the text that computes the column, where there is one. */
  columns: { name: string | null; expression?: string; sources: AnalyzedSource[] }[];
  rowSources: AnalyzedSource[];
}

export interface AnalyzedSource {
  /** Null when the name could belong to any of `candidates`, or matches nothing. */
  table: string | null;
  column: string;
  role: Role;
  /** A struct field or JSON path within the column. */
  path?: string;
  candidates?: string[];
}

/** The tables and column lineage of SQL text. It returns for any text; only a wrong option throws. */
export function analyzeSql(sql: string, options: AnalyzeOptions = {}): Analysis {
  const dialect = checkArguments(sql, options);
  const named = (text: string | undefined): Name | undefined =>
    text ? { text, key: foldName(dialect, text, false) } : undefined;
  const supplied = options.schema ? suppliedSchema(options.schema, dialect) : undefined;
  const lineage = traceScript(parseScript(sql, dialect), sql, {
    dialect,
    defaultDatabase: named(options.defaultDatabase),
    defaultSchema: named(options.defaultSchema),
    sourcesOnly: true,
    lookup: supplied?.lookup,
    listTables: supplied?.listTables,
  });
  const faults = flatten(lineage.statements.map((statement) => statement.faults));
  const problems = [...lineage.problems, ...faults.map((fault) => ({ ...fault, severity: 'warning' as const }))];
  return {
    tables: lineage.tables.map(({ displayName, kind, temporary, read, written }) => ({
      name: displayName,
      kind,
      temporary,
      read,
      written,
    })),
    outputs: flatten(lineage.statements.map(({ outputs }) => outputs)).map((output) => describeOutput(output, sql)),
    problems: problems.map(({ code, severity, message, span }) => ({
      code,
      severity,
      message,
      start: span.start,
      end: span.end,
    })),
  };
}

function describeOutput({ table, scope }: Output, sql: string): AnalyzedOutput {
  return {
    table: table?.displayName ?? null,
    columns: scope.columns.map((column) => {
      const expression = expressionOf(column, sql);
      const sources = columnSources(column).map(describeSource);
      return expression === undefined ? { name: column.name, sources } : { name: column.name, expression, sources };
    }),
    rowSources: rowSources(scope).map(describeSource),
  };
}

/** A write's or set operation's column has no text of its own, so it takes that of the first column that feeds it. */
function expressionOf(column: Column, sql: string): string | undefined {
  let current: Column | undefined = column;
  while (current && !current.expression && (current.scope.kind === 'target' || current.scope.kind === 'set')) {
    current = current.sources[0]?.column;
  }
  return current?.expression && (textOf(sql, current.expression.span) || '*');
}

function describeSource({ table, column, role, path, candidates }: Source): AnalyzedSource {
  const source: AnalyzedSource = { table: table?.displayName ?? null, column: column.name ?? '', role };
  if (path !== undefined) source.path = path;
  if (candidates) source.candidates = candidates.map(({ displayName }) => displayName);
  return source;
}

/** Callers in JavaScript get no help from the types. */
function checkArguments(sql: unknown, options: Partial<Record<keyof AnalyzeOptions, unknown>>): Dialect {
  if (typeof sql !== 'string')
    throw new TypeError('analyzeSql takes the SQL as a string. Read the file as text first.');
  for (const option of ['dialect', 'defaultDatabase', 'defaultSchema'] as const) {
    if (typeof (options[option] ?? '') !== 'string') throw new TypeError(`The ${option} option must be a string.`);
  }
  const name = typeof options.dialect === 'string' ? options.dialect : 'ansi';
  const dialect = findDialect(name);
  if (!dialect) throw new RangeError(`Unknown dialect "${name}". Use one of: ${Object.keys(DIALECTS).join(', ')}.`);
  return dialect;
}
