import ignore from 'ignore';
import { oncePer } from '../../support/collections';
import { entryQuery, objectQuery, type DbtHost } from '../host';
import { extensionOf, joinPath, pathBelow } from '../paths';
import { packagesOf, type FolderRole, type Package } from './packages';

type FileRole = FolderRole | 'properties';

export interface ProjectFile {
  readonly path: string;
  readonly package: string;
  readonly role: FileRole;
  /** Below the folder that gives it its role. */
  readonly relative: string;
  readonly packagePath: string;
}

/** Every file that dbt would read, the root project's first. */
export const projectFiles = objectQuery('files', (host, root): ReadonlyMap<string, ProjectFile> => {
  const files = new Map<string, ProjectFile>();
  for (const owner of packagesOf(host, root)) {
    const isIgnored = ignoreRules(host, owner);
    for (const place of owner.paths) {
      const described = describedIn(place);
      for (const path of host.listFiles(place.folder)) {
        let file = described.get(path);
        if (file === undefined) described.set(path, (file = describe(owner, place, path)));
        if (file && !files.has(path) && !isIgnored(file.packagePath)) files.set(path, file);
      }
    }
  }
  return files;
});

type Place = Package['paths'][number];

/** A file keeps its description when others come and go, so that what is made from it can be kept too. */
const describedIn = oncePer((_place: Place) => new Map<string, ProjectFile | null>());

function describe(owner: Package, { role: folderRole, folder }: Place, path: string): ProjectFile | null {
  const relative = pathBelow(folder, path) ?? '';
  const role = roleOf(folderRole, relative);
  if (!role) return null;
  return { path, package: owner.name, role, relative, packagePath: pathBelow(owner.folder, path) ?? path };
}

export const projectFileAt = entryQuery('file', projectFiles);

export function filesWithRole(host: DbtHost, root: string, role: FileRole): ProjectFile[] {
  return [...projectFiles(host, root).values()].filter((file) => file.role === role);
}

function roleOf(folderRole: FolderRole, relative: string): FileRole | undefined {
  if (/(^|\/)[.#~][^/]*$/.test(relative)) return undefined;
  const extension = extensionOf(relative);
  if (extension === 'md') return 'docs';
  if (folderRole === 'docs') return undefined;
  if (extension === 'yml' || extension === 'yaml') return 'properties';
  if (folderRole === 'seed') return extension === 'csv' ? 'seed' : undefined;
  if (extension === 'py') return folderRole === 'model' ? 'model' : undefined;
  if (extension !== 'sql') return undefined;
  if (folderRole === 'test' && relative.startsWith('fixtures/')) return undefined;
  return folderRole === 'test' && relative.startsWith('generic/') ? 'macro' : folderRole;
}

function ignoreRules(host: DbtHost, { folder }: Package): (path: string) => boolean {
  const text = host.readText(joinPath(folder, '.dbtignore'));
  if (text === undefined) return () => false;
  const rules = ignore({ allowRelativePaths: true }).add(text);
  return (path) => rules.ignores(path);
}
