import type { Dialect } from '../../dialect/dialect';
import { DIALECTS } from '../../dialect/dialects';
import { codeKind } from '../../embedded';
import type { LineageOptions } from '../../lineage/types';
import { folderOf } from '../../support/paths';
import { parseScript } from '../../syntax/parse';
import type { Script } from '../../syntax/tree';
import { plainFragment, type Fragment } from '../../text/fragment';
import { folderConfig } from '../config/queries';
import { dbtRootOf, nodesOf } from '../dbt/projects';
import { fileDialect } from '../dialects';
import { queriesOf } from '../embedded/code-host';
import { bareName } from '../names/convert';
import { migrationPosition, withoutUndoSection } from '../names/migrations';
import { extensionOf, isOutside, isVirtual } from '../paths';
import { readText, setting, type State } from '../state';
import type { FileKind } from '../types';
import { virtualFile } from '../warehouse/virtual-files';

export interface ParsedScript {
  readonly fragment: Fragment;
  readonly script: Script;
  readonly options: LineageOptions;
}

export const SQL_EXTENSIONS: ReadonlySet<string> = new Set([
  'sql',
  'ddl',
  'dml',
  'hql',
  'pgsql',
  'psql',
  'tsql',
  'bqsql',
  'prc',
]);
/** An open file with another extension was sent because its language is SQL; with one of these, it was not. */
const OTHER_EXTENSIONS = /^(?:ya?ml|jsonl?|csv|md|toml|py|ipynb|[cm]?[jt]sx?|sqlfluff|gitignore)$/;

export function isSqlPath(path: string): boolean {
  return SQL_EXTENSIONS.has(extensionOf(path));
}

export function fileKind(state: State, path: string): FileKind {
  if (isVirtual(path)) return 'virtual';
  const root = dbtRootOf(state, path);
  if (root !== undefined) {
    if (nodesOf(state, root, path).length > 0 || /^ya?ml$/.test(extensionOf(path))) return 'dbt';
    // Compiled SQL can be read like any other, but a macro cannot.
    if (!/(?:^|\/)target\//.test(path)) return 'other';
  }
  if (codeKind(path)) return 'embedded';
  return OTHER_EXTENSIONS.test(extensionOf(path)) ? 'other' : 'sql';
}

export function textOf(state: State, path: string): string | undefined {
  return isVirtual(path) ? virtualFile(state, path)?.sql : readText(state, path);
}

/** The SQL of a file that is no dbt node. */
export function scriptsOf(state: State, path: string): ParsedScript[] {
  if (isVirtual(path)) return virtualScripts(state, path);
  const kind = fileKind(state, path);
  const text = kind === 'sql' || kind === 'embedded' ? readText(state, path) : undefined;
  if (text === undefined) return [];
  const dialect = fileDialect(state, path);
  const config = folderConfig(state, isOutside(path) ? '' : folderOf(path));
  const database = config.defaultDatabase ?? setting(state, 'defaultDatabase');
  const schema = config.defaultSchema ?? setting(state, 'defaultSchema');
  if (kind === 'embedded')
    return queriesOf(state, path).map(({ fragment }) => parsed(fragment, dialect, database, schema));
  const sql = migrationPosition(state, path) ? withoutUndoSection(text) : text;
  return [parsed(plainFragment(sql), dialect, database, schema)];
}

function virtualScripts(state: State, path: string): ParsedScript[] {
  const file = virtualFile(state, path);
  return file ? [parsed(plainFragment(file.sql), DIALECTS[file.platform], file.database, file.schema)] : [];
}

let last: { sql: string; dialect: Dialect; script: Script } | undefined;

export function parsed(fragment: Fragment, dialect: Dialect, database?: string, schema?: string): ParsedScript {
  // The file being edited is outlined and then analysed.
  if (last?.sql !== fragment.sql || last.dialect !== dialect) {
    last = { sql: fragment.sql, dialect, script: parseScript(fragment.sql, dialect) };
  }
  const defaultDatabase = database ? bareName(dialect, database) : undefined;
  const defaultSchema = schema ? bareName(dialect, schema) : undefined;
  return { fragment, script: last.script, options: { dialect, defaultDatabase, defaultSchema } };
}
