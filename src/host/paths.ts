import nodePath from 'node:path';

/** A path relative to the root, with `/`, or nothing for one on another drive. Windows ignores case in doing so. */
export function relativePath(root: string, absolute: string, platform = nodePath): string | undefined {
  const relative = platform.relative(root, absolute);
  return platform.isAbsolute(relative) ? undefined : relative.replaceAll(platform.sep, '/');
}

export function isInside(path: string | undefined): path is string {
  return path !== undefined && path !== '..' && !path.startsWith('../');
}

/** One spelling for a file outside the project, whichever case a client gave its drive letter. */
export function outsidePath(absolute: string, platform = nodePath): string {
  return platform
    .normalize(absolute)
    .replaceAll(platform.sep, '/')
    .replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}
