import picomatch from 'picomatch/posix';
import { ancestorsOf, joinPath } from '../paths';
import { contentInput, dataQuery, isListedInput, objectQuery, readText, setting, type State } from '../state';
import { parseConfig } from './parse';
import { CONFIG_FILES, type Config, type ConfigReading, type FolderConfig } from './types';

/** Folders that hold what tools made or fetched. */
const GENERATED = /(?:^|\/)(?:target|node_modules|dbt_packages|dbt_modules|\.git|\.headwater)\//;

export const configPath = dataQuery(
  (state): string => CONFIG_FILES.find((path) => state.engine.get(contentInput, path)) ?? CONFIG_FILES[0],
);

export const configReading = objectQuery((state): ConfigReading => {
  const text = readText(state, configPath(state));
  return text === undefined ? { config: {}, problems: [], spans: new WeakMap() } : parseConfig(text);
});

const section = dataQuery((state, name): unknown => configReading(state).config[name as keyof Config]);

/** One section of headwater.yml, whose readers are not disturbed by edits to the others. */
export function configSection<Name extends keyof Config>(state: State, name: Name): Config[Name] {
  return section(state, name) as Config[Name];
}

/** What headwater.yml says of a folder, with what it inherits. */
export const folderConfig = dataQuery((state, folder): FolderConfig => {
  const entries = Object.entries(configSection(state, 'folders') ?? {});
  let merged: FolderConfig = {
    dialect: configSection(state, 'dialect'),
    defaultDatabase: configSection(state, 'defaultDatabase'),
    defaultSchema: configSection(state, 'defaultSchema'),
  };
  for (const ancestor of ancestorsOf(joinPath(folder, '_')).reverse()) {
    for (const [written, values] of entries) if (tidy(written) === ancestor) merged = { ...merged, ...values };
  }
  return merged;
});

const pathFilter = objectQuery((state): ((path: string) => boolean) => {
  const matcher = (name: 'include' | 'exclude'): ((path: string) => boolean) | undefined => {
    const globs = [...(setting(state, name) ?? []), ...(configSection(state, name) ?? [])].map(tidy).filter(Boolean);
    // A folder's name stands for all that is in it, and a bare `*.x` for such files at any depth.
    const all = globs.flatMap((glob) => [glob, `${glob}/**`, ...(/^\*[^/]*$/.test(glob) ? [`**/${glob}`] : [])]);
    return all.length > 0 ? picomatch(all, { dot: true, nocase: true }) : undefined;
  };
  const include = matcher('include');
  const exclude = matcher('exclude');
  return (path) => (include?.(path) ?? true) && !exclude?.(path);
});

/** Whether the include and exclude settings let a file in. */
export function isWanted(state: State, path: string): boolean {
  return pathFilter(state)(path);
}

export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

/** Whether a file that is no part of a dbt project teaches the others. */
export function isIndexed(state: State, path: string): boolean {
  return !isGenerated(path) && isWanted(state, path) && state.engine.get(isListedInput, path);
}

function tidy(written: string): string {
  return written
    .replaceAll('\\', '/')
    .replace(/^\.?\/|^\.$/, '')
    .replace(/\/$/, '');
}
