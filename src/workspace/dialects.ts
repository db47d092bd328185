import { projectInfo } from '../dbt';
import type { Dialect, DialectName } from '../dialect/dialect';
import { DIALECTS, findDialect } from '../dialect/dialects';
import { declaredDialect, guessDialect } from '../dialect/guess';
import { codeKind } from '../embedded';
import { folderOf } from '../support/paths';
import { folderConfig } from './config/queries';
import { dbtRootOf, dbtRoots } from './dbt/projects';
import { queriesOf } from './embedded/code-host';
import { baseName, extensionOf, isOutside, isUnder, isVirtual, joinPath } from './paths';
import { dataQuery, pickedDialectsInput, readText, setting, type State } from './state';
import type { DialectChoice } from './types';
import { virtualFile } from './warehouse/virtual-files';

export interface Choice extends Omit<DialectChoice, 'dialect'> {
  readonly name: DialectName;
}

const FOLDER_WORDS: ReadonlyMap<string, string> = new Map([
  ['pg', 'postgres'],
  ['psql', 'postgres'],
  ['pgsql', 'postgres'],
  ['bq', 'bigquery'],
  // These are ordinary words too.
  ['generic', ''],
  ['ansi', ''],
  ['fabric', ''],
]);
/** Engines that read one another's tables. */
const LAKE: readonly DialectName[] = ['spark', 'hive', 'databricks', 'trino'];

export const dialectChoice = dataQuery((state, path): Choice => {
  const platform = isVirtual(path) ? virtualFile(state, path)?.platform : undefined;
  if (platform) return { name: platform, origin: 'warehouse', reason: 'the warehouse that holds it' };
  const text = extensionOf(path) === 'csv' ? '' : (readText(state, path) ?? '');
  const picked = state.engine.get(pickedDialectsInput).find((each) => each.path === path)?.dialect;
  if (picked) return { name: picked, origin: 'setting', reason: 'your choice for this file' };
  const commented = declaredDialect(text)?.name;
  if (commented) return { name: commented, origin: 'comment', reason: 'the first-line comment' };
  const configured = configuredDialect(state, isOutside(path) ? '' : folderOf(path));
  const root = dbtRootOf(state, path);
  if (root !== undefined) return configured && configured.origin !== 'folder' ? configured : adapterOf(state, root);
  if (codeKind(path) === 'notebook' && !(configured && LAKE.includes(configured.name)))
    return { name: 'databricks', origin: 'default', reason: 'default for a notebook' };
  if (configured) return configured;
  const adapters = dbtRoots(state).filter((each) => projectInfo(state.dbt, each).target.origin !== 'guess');
  const enclosing = adapters.findLast((each) => isUnder(path, each));
  if (enclosing !== undefined) return adapterOf(state, enclosing);
  const guess = guessDialect(
    codeKind(path)
      ? queriesOf(state, path)
          .map(({ fragment }) => fragment.sql)
          .join(';\n')
      : text,
  )?.name;
  if (guess) return { name: guess, origin: 'guess', reason: 'a guess from the text' };
  const [only] = adapters;
  if (only !== undefined && adapters.length === 1) return adapterOf(state, only);
  return { name: 'ansi', origin: 'default', reason: 'default, since nothing names a dialect' };
});

export function fileDialect(state: State, path: string): Dialect {
  return DIALECTS[dialectChoice(state, path).name];
}

/** What the setting, headwater.yml, .sqlfluff or a folder's name says of the files in a folder. */
export function configuredDialect(state: State, folder: string): Choice | undefined {
  const name = setting(state, 'dialect');
  return name ? { name, origin: 'setting', reason: 'the dialect setting' } : folderDialect(state, folder);
}

/**
 * The platform that a file's place or first line puts it on; empty when nothing does. Tables of one name on different
 * platforms are different tables. A guess is too weak to part them, and the setting says the same of every file.
 */
export const realmOf = dataQuery((state, path): string => {
  const inFolder = isOutside(path) ? undefined : folderDialect(state, folderOf(path))?.name;
  return realmOfDialect(declaredDialect(readText(state, path) ?? '')?.name ?? inFolder ?? 'ansi');
});

export function realmOfDialect(name: DialectName): string {
  if (name === 'ansi') return '';
  return LAKE.includes(name) ? 'spark' : name;
}

const adapterOf = dataQuery((state, root): Choice => {
  const { dialect, target } = projectInfo(state.dbt, root);
  return target.origin === 'guess'
    ? { name: dialect, origin: 'guess', reason: 'a guess from the dbt project' }
    : { name: dialect, origin: 'dbt', reason: `the dbt adapter (${target.type})` };
});

const folderDialect = dataQuery((state, folder): Choice | undefined => {
  const name = folderConfig(state, folder).dialect;
  return name ? { name, origin: 'config', reason: 'headwater.yml' } : folderHint(state, folder);
});

/** The nearest .sqlfluff, unless a folder below it is named for a dialect. */
const folderHint = dataQuery((state, folder): Choice | undefined => {
  const path = joinPath(folder, '.sqlfluff');
  const fluff = findDialect(/^[ \t]*dialect[ \t]*[=:][ \t]*([\w-]+)/m.exec(readText(state, path) ?? '')?.[1] ?? '');
  // sqlfluff needs some dialect, so `ansi` there is no statement about the project.
  if (fluff && fluff.name !== 'ansi') return { name: fluff.name, origin: 'sqlfluff', reason: path };
  if (folder === '') return undefined;
  const words = baseName(folder)
    .toLowerCase()
    .split(/[^a-z]+/);
  const named = new Set(words.flatMap((word) => findDialect(FOLDER_WORDS.get(word) ?? word)?.name ?? []));
  const [name] = named;
  if (name && named.size === 1) return { name, origin: 'folder', reason: `the name of the folder ${baseName(folder)}` };
  return folderHint(state, folderOf(folder));
});
