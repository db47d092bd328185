import { parseTemplate } from '../../jinja';
import { append, NONE } from '../../support/collections';
import { intern, internKey } from '../../support/intern';
import { barrierQuery, dataQuery, entryQuery, objectQuery, type DbtHost } from '../host';
import { extensionOf, stemOf } from '../paths';
import { filesWithRole, projectFiles, type ProjectFile } from '../project/files';
import type { NodeEntry, NodeKind } from '../types';
import { genericTestsIn } from './generic-tests';
import { yamlOutline, type Patch } from './outline';
import { foldersOf, type NodeRecord } from './record';

interface NodeTable {
  readonly byId: ReadonlyMap<string, NodeRecord>;
  readonly byName: ReadonlyMap<string, readonly NodeEntry[]>;
  /** By the file that defines them, and by the one that describes them. */
  readonly byFile: ReadonlyMap<string, readonly NodeRecord[]>;
}

interface PlacedPatch {
  readonly patch: Patch;
  readonly file: ProjectFile;
}

export const listNodes = objectQuery('nodes', (host, root): readonly NodeEntry[] =>
  [...resourceTable(host, root).byId.values(), ...testTable(host, root).values()].map(({ entry }) => entry),
);

const resourceById = entryQuery('resourceById', (host, root) => resourceTable(host, root).byId);
const resourcesByName = entryQuery('resourcesByName', (host, root) => resourceTable(host, root).byName);
const resourcesByFile = entryQuery('resourcesByFile', (host, root) => resourceTable(host, root).byFile);
const testById = entryQuery('testById', (host, root) => testTable(host, root));

export const nodeRecord = dataQuery(
  'record',
  (host, root, id) => resourceById(host, root, id) ?? (id.startsWith('test.') ? testById(host, root, id) : undefined),
);

export const nodeEntry = dataQuery('entry', (host, root, id) => nodeRecord(host, root, id)?.entry);

export const nodesInFile = dataQuery('nodesInFile', (host, root, path): readonly NodeEntry[] =>
  [...recordsOfFile(host, root, path), ...(/\.ya?ml$/i.test(path) ? genericTestsIn(host, root, path) : [])]
    .map(({ entry }) => entry)
    .filter(({ file }) => file === path),
);

/** The nodes that a file defines or describes, generic tests aside. */
export function recordsOfFile(host: DbtHost, root: string, path: string): readonly NodeRecord[] {
  return resourcesByFile(host, root, path) ?? NONE;
}

/** In the order of their packages, the root project's first. */
export function nodesNamed(host: DbtHost, root: string, name: string): readonly NodeEntry[] {
  return resourcesByName(host, root, name) ?? NONE;
}

export const nodesOfKind = barrierQuery('nodesOfKind', (host, root, kind) =>
  [...resourceTable(host, root).byId.values()].map(({ entry }) => entry).filter((entry) => entry.kind === kind),
);

const testTable = objectQuery('testTable', (host, root) => {
  const tests = filesWithRole(host, root, 'properties').flatMap(({ path }) => genericTestsIn(host, root, path));
  return new Map(tests.map((record) => [record.entry.id, record]));
});

const resourceTable = objectQuery('resourceTable', (host, root): NodeTable => {
  const byId = new Map<string, NodeRecord>();
  const byName = new Map<string, NodeEntry[]>();
  const byFile = new Map<string, NodeRecord[]>();
  for (const found of allRecords(host, root)) {
    // dbt allows two nodes of one name as long as one is disabled.
    let record = found;
    for (let copy = 2; byId.has(record.entry.id); copy++) {
      record = { ...found, entry: { ...found.entry, id: `${found.entry.id}~${copy}` } };
    }
    const { entry, properties } = record;
    byId.set(entry.id, record);
    append(byName, entry.name, entry);
    append(byFile, entry.file, record);
    if (properties && properties.file !== entry.file) append(byFile, properties.file, record);
  }
  return { byId, byName, byFile };
});

/** When one file of thousands changes, the others keep their records, which then compare at a glance. */
const lastRecords = new WeakMap<ProjectFile, { name: string; patch: Patch | undefined; record: NodeRecord }>();

function allRecords(host: DbtHost, root: string): NodeRecord[] {
  const files = [...projectFiles(host, root).values()];
  const patches = new Map<string, PlacedPatch[]>();
  for (const file of files) {
    if (file.role !== 'properties') continue;
    for (const patch of yamlOutline(host, root, file.path).patches) {
      const stems = patch.versions.map(({ version, stem }) => stem ?? `${patch.name}_v${version}`);
      for (const stem of new Set([patch.name, ...stems])) append(patches, stem, { patch, file });
    }
  }
  const patched = (kind: NodeKind, name: string, file: ProjectFile): NodeRecord => {
    // A seed listed under `models` still gets its description and tests.
    const candidates = patches
      .get(name)
      ?.filter(({ patch }) => patch.kind === kind || (patch.kind === 'model' && kind === 'seed'));
    const placed =
      candidates?.find((candidate) => candidate.file.package === file.package) ??
      candidates?.find((candidate) => !definesOwn(candidate, name));
    const last = lastRecords.get(file);
    if (last?.name === name && last.patch === placed?.patch) return last.record;
    const record = fileRecord(kind, name, file, placed);
    lastRecords.set(file, { name, patch: placed?.patch, record });
    return record;
  };
  const definesOwn = ({ file }: PlacedPatch, name: string): boolean =>
    files.some((other) => other.package === file.package && other.role !== 'properties' && stemOf(other.path) === name);

  const records: NodeRecord[] = [];
  for (const file of files) {
    const { role, path } = file;
    if (role === 'properties') for (const record of yamlOutline(host, root, path).records) records.push(record);
    else if (role === 'snapshot')
      for (const name of snapshotNames(host, root, path)) records.push(patched(role, name, file));
    else if (role !== 'macro' && role !== 'docs') records.push(patched(role, stemOf(path), file));
  }
  return records;
}

const snapshotNames = dataQuery('snapshotNames', (host, _root, path) =>
  parseTemplate(host.readText(path) ?? '').blocks.flatMap(({ kind, name }) => (kind === 'snapshot' ? name : [])),
);

function fileRecord(kind: NodeKind, stem: string, file: ProjectFile, placed: PlacedPatch | undefined): NodeRecord {
  const patch = placed?.patch;
  const extension = extensionOf(file.path);
  const language = extension === 'py' ? 'python' : extension === 'csv' ? 'csv' : 'sql';
  const versioned = patch?.versions.find(
    (item) =>
      (item.stem ?? `${patch.name}_v${item.version}`) === stem || (item.latest && !item.stem && patch.name === stem),
  );
  const name = intern(versioned && patch ? patch.name : stem);
  const names = versioned ? [name, `v${versioned.version}`] : [name];
  const folders = [...(kind === 'analysis' ? ['analysis'] : []), ...foldersOf(file.relative)];
  const entry: NodeEntry = {
    id: internKey(`${kind}.${file.package}.${names.join('.')}`),
    kind,
    name,
    package: file.package,
    file: file.path,
    packagePath: file.packagePath,
    language,
    fqn: [file.package, ...folders, ...(kind === 'snapshot' ? [stemOf(file.path)] : []), ...names],
    ...(versioned && { version: versioned.version, latest: versioned.latest }),
  };
  return { entry, properties: placed && { file: placed.file.path, at: placed.patch.at } };
}
