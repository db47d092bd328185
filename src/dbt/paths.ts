/** Joins and normalises. The result is empty for the current folder, and starts with `../` for one above it. */
export function joinPath(folder: string, relative: string): string {
  const tail = relative.replaceAll('\\', '/');
  const whole = folder === '' || /^(\/|[a-z]:\/)/i.test(tail) ? tail : `${folder}/${tail}`;
  const parts: string[] = [];
  for (const part of whole.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return (/^\/{1,2}/.exec(whole)?.[0] ?? '') + parts.join('/');
}

/** The part of a path below a folder, or `undefined` when it lies elsewhere. */
export function pathBelow(folder: string, path: string): string | undefined {
  if (folder === '') return path.startsWith('../') ? undefined : path;
  return path[folder.length] === '/' && path.startsWith(folder) ? path.slice(folder.length + 1) : undefined;
}

export function extensionOf(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1).toLowerCase();
}

export function stemOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1, path.lastIndexOf('.'));
}
