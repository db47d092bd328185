import type { NodeAddress } from '../../dbt';

// A unit is what is analysed in one go: a file, or one dbt node. A file's key is its path.

export function nodeUnit({ root, id }: NodeAddress): string {
  return `\0${root}\0${id}`;
}

export function unitNode(key: string): NodeAddress | undefined {
  if (!key.startsWith('\0')) return undefined;
  const cut = key.indexOf('\0', 1);
  return { root: key.slice(1, cut), id: key.slice(cut + 1) };
}
