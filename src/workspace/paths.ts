import { folderOf } from '../support/paths';

/** Starts the path of SQL that a warehouse snapshot holds. */
export const VIRTUAL_PREFIX = 'warehouse:';

export function isVirtual(path: string): boolean {
  return path.startsWith(VIRTUAL_PREFIX);
}

/** An absolute path, a Windows one or a URI. */
export function isOutside(path: string): boolean {
  return /^(?:[/\\]|[a-z][a-z\d+.-]*:)/i.test(path);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** In lower case, without the dot. */
export function extensionOf(path: string): string {
  const name = baseName(path);
  return name.includes('.') ? name.slice(name.lastIndexOf('.') + 1).toLowerCase() : '';
}

export function joinPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function isUnder(path: string, folder: string): boolean {
  if (folder === '') return !path.startsWith('../') && !isOutside(path);
  return path.charAt(folder.length) === '/' && path.startsWith(folder);
}

/** The folders that hold a path, from its own up to the workspace's. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let folder = folderOf(path); folder !== ''; folder = folderOf(folder)) folders.push(folder);
  return [...folders, ''];
}

/** How many leading folders two files share. */
export function nearness(left: string, right: string): number {
  let shared = 0;
  for (let at = 0; at < left.length && left[at] === right[at]; at++) if (left[at] === '/') shared++;
  return shared;
}
