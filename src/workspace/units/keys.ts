import type { NodeAddress } from '../../dbt';
import { intern, internKey, perName } from '../../support/intern';

// A unit is what is analysed in one go: a file, or one dbt node. A file's key is its path.

export function nodeUnit({ root, id }: NodeAddress): string {
  return internKey(`\0${root}\0${id}`);
}

export function unitNode(key: string): NodeAddress | undefined {
  return key.startsWith('\0') ? addressIn(key) : undefined;
}

const addressIn = perName((key): NodeAddress => {
  const cut = key.indexOf('\0', 1);
  return { root: intern(key.slice(1, cut)), id: intern(key.slice(cut + 1)) };
});
