import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { DbtHost } from '../../src/dbt';

/** A host over files that never change. Every query is computed once. */
export function staticHost(parts: Pick<DbtHost, 'readText' | 'listFiles'> & Partial<DbtHost>): DbtHost {
  const answers = new Map<unknown, Map<string, unknown>>();
  const host: DbtHost = {
    readHead: parts.readText,
    userProfiles: () => undefined,
    env: () => undefined,
    settings: () => ({}),
    projectRoots: () => [],
    columnsOf: () => undefined,
    pick: (query, root, name) => host.ask(query, root, '').get(name),
    ask(query, root, key) {
      const known = answers.get(query) ?? new Map<string, unknown>();
      answers.set(query, known);
      const address = `${root}\0${key}`;
      if (!known.has(address)) known.set(address, query.compute(host, root, key));
      return known.get(address) as ReturnType<typeof query.compute>;
    },
    ...parts,
  };
  return host;
}

/** Roots are absolute paths. */
export function diskHost(parts: Partial<DbtHost> = {}): DbtHost {
  const texts = new Map<string, string | undefined>();
  return staticHost({
    readText(path) {
      if (!texts.has(path)) texts.set(path, existsSync(path) ? readFileSync(path, 'utf8') : undefined);
      return texts.get(path);
    },
    listFiles: (folder) => filesUnder(folder).sort(),
    ...parts,
  });
}

function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesUnder(path) : entry.isFile() ? [path] : [];
  });
}
