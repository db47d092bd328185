import { lastBy } from '../../support/collections';
import { intern } from '../../support/intern';
import { evaluateJson, startupEvaluator } from '../context/evaluate';
import { dataQuery, type DbtHost } from '../host';
import { asList, asObject, asText, asTexts } from '../json';
import { joinPath, pathBelow } from '../paths';
import type { JsonObject } from '../types';
import { yamlFile } from '../yaml/read';

export type FolderRole = 'model' | 'seed' | 'snapshot' | 'analysis' | 'test' | 'macro' | 'docs';

export interface Package {
  readonly name: string;
  readonly folder: string;
  readonly paths: readonly { readonly role: FolderRole; readonly folder: string }[];
}

interface Dependency {
  /** The likely name of its project. */
  readonly name: string;
  /** Packages from the hub are listed by their project's name; a repository may be called anything. */
  readonly nameIsCertain: boolean;
}

const PATH_KEYS: readonly (readonly [FolderRole, string, string, string?])[] = [
  ['macro', 'macro-paths', 'macros'],
  ['model', 'model-paths', 'models', 'source-paths'],
  ['seed', 'seed-paths', 'seeds', 'data-paths'],
  ['snapshot', 'snapshot-paths', 'snapshots'],
  ['analysis', 'analysis-paths', 'analyses'],
  ['test', 'test-paths', 'tests'],
  ['docs', 'docs-paths', ''],
];

export function projectFilePath(folder: string): string {
  return joinPath(folder, 'dbt_project.yml');
}

export function projectFile(host: DbtHost, root: string, folder = root): JsonObject {
  return yamlFile(host, root, projectFilePath(folder)).content;
}

/** Drops the projects that are only there as another's local package. */
export function rootProjects(host: DbtHost, candidates: readonly string[]): string[] {
  const includes = (root: string, other: string): boolean =>
    root !== other && packagesOf(host, root).some(({ folder }) => folder === other);
  return candidates.filter((root) => !candidates.some((other) => includes(other, root) && !includes(root, other)));
}

/** The root project, then its local packages, then the installed ones. */
export const packagesOf = dataQuery('packages', (host, root): readonly Package[] => {
  const folders = new Set([root]);
  for (const folder of folders) {
    for (const entry of listedPackages(host, root, folder)) {
      const local = asText(entry.local);
      const target = local === undefined ? undefined : joinPath(folder, local);
      if (target !== undefined && host.readText(projectFilePath(target)) !== undefined) folders.add(target);
    }
  }
  for (const folder of installedFolders(host, root)) folders.add(folder);

  const packages = new Map<string, Package>();
  for (const folder of folders) {
    const found = readPackage(host, root, folder);
    if (!packages.has(found.name)) packages.set(found.name, found);
  }
  return [...packages.values()];
});

export const projectName = dataQuery('projectName', (host, root) => readPackage(host, root, root).name);

export function packageNamed(host: DbtHost, root: string, name: string): Package | undefined {
  return packagesOf(host, root).find((candidate) => candidate.name === name);
}

export const missingPackages = dataQuery('missingPackages', (host, root): readonly Dependency[] => {
  const packages = packagesOf(host, root);
  const plain = (name: string): string => name.replace(/^dbt_/, '');
  const installed = new Set(packages.map(({ name }) => plain(name)));
  const listed = packages.flatMap(({ folder }) =>
    listedPackages(host, root, folder)
      .filter(({ local }) => !packages.some((found) => local && found.folder === joinPath(folder, asText(local) ?? '')))
      .map(dependencyOf),
  );
  const listedNames = new Set(listed.map(({ name }) => plain(name)));
  // An installed package that nothing lists by name is what one of the repositories turned out to be called.
  let unclaimed = installedFolders(host, root).filter(
    (folder) =>
      !listedNames.has(plain(folder.slice(folder.lastIndexOf('/') + 1))) &&
      packages.some((found) => found.folder === folder),
  ).length;
  const missing = listed.filter(
    ({ name, nameIsCertain }) => !installed.has(plain(name)) && (nameIsCertain || unclaimed-- <= 0),
  );
  return lastBy(missing, ({ name }) => name);
});

/** The other projects that dependencies.yml lets this one refer to. */
export const upstreamProjects = dataQuery('upstreamProjects', (host, root) =>
  asList(yamlFile(host, root, joinPath(root, 'dependencies.yml')).content.projects).flatMap(
    (entry) => asText(asObject(entry).name) ?? [],
  ),
);

export const installFolder = dataQuery('installFolder', (host, root) => {
  const { 'packages-install-path': current, 'modules-path': old } = projectFile(host, root);
  return joinPath(root, asText(evaluateJson(current ?? old, startupEvaluator(host, root))) ?? 'dbt_packages');
});

const installedFolders = dataQuery('installedFolders', (host, root) => {
  const parent = installFolder(host, root);
  return host.listFiles(parent).flatMap((path) => {
    const name = path.endsWith('/dbt_project.yml') ? pathBelow(parent, path)?.split('/') : undefined;
    return name?.length === 2 ? joinPath(parent, name[0] ?? '') : [];
  });
});

function listedPackages(host: DbtHost, root: string, folder: string): JsonObject[] {
  return ['packages.yml', 'dependencies.yml'].flatMap((name) =>
    asList(yamlFile(host, root, joinPath(folder, name)).content.packages).map(asObject),
  );
}

function dependencyOf(entry: JsonObject): Dependency {
  const certain = asText(entry.package ?? entry.name);
  const address = certain ?? asText(entry.subdirectory ?? entry.git ?? entry.private ?? entry.local) ?? '';
  // Only the last segment is kept, since the rest of a URL may hold a token.
  const last = /([\w.-]+?)(\.git)?\/*$/.exec(address)?.[1] ?? 'package';
  return { name: last.replaceAll('-', '_'), nameIsCertain: certain !== undefined };
}

function readPackage(host: DbtHost, root: string, folder: string): Package {
  const file = projectFile(host, root, folder);
  const evaluator = startupEvaluator(host, root);
  const paths = PATH_KEYS.flatMap(([role, key, fallback, oldKey]) => {
    const listed = file[key] ?? (oldKey ? file[oldKey] : undefined) ?? fallback;
    return asTexts(evaluateJson(listed, evaluator)).map((path) => ({ role, folder: joinPath(folder, path) }));
  });
  return { name: intern(asText(evaluateJson(file.name, evaluator)) ?? 'project'), folder, paths };
}
