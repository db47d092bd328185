import { URI } from 'vscode-uri';
import { Service, type FileUris, type ServiceOptions } from '../features';
import type { DiskProject } from '../host';

/** The service for a folder on disk, which the server and the command line both use. */
export function serviceOf(project: DiskProject, options?: ServiceOptions): Service {
  return new Service(project.workspace, urisOf(project), options);
}

// Two letters at least, or `c:` would be a scheme.
const HAS_SCHEME = /^[a-z][a-z\d+.-]+:/i;

/** A buffer that is not a file, such as `untitled:Untitled-1`, keeps its URI as its path. */
export function urisOf(project: Pick<DiskProject, 'pathOf' | 'absolutePath'>): FileUris {
  return {
    pathOf: (uri) => {
      const file = filePathOf(uri);
      return file === undefined ? uri : project.pathOf(file);
    },
    uriOf: (path) => (HAS_SCHEME.test(path) ? path : URI.file(project.absolutePath(path)).toString()),
  };
}

export function filePathOf(uri: string): string | undefined {
  return /^file:/i.test(uri) ? URI.parse(uri).fsPath : undefined;
}
