import { notebookQueries } from './notebook/queries';
import { scriptQueries } from './script/queries';
import { mayHoldSql } from './sql-shape';
import type { CodeHost, EmbeddedQuery } from './types';

const SCRIPT = /\.[cm]?[jt]sx?$/i;
// An editor names each cell of an open notebook `file.ipynb#id`.
const NOTEBOOK = /\.(?:py|ipynb(?:#.*)?)$/i;
const NOT_SOURCE =
  /(?:^|\/)(?:node_modules|\.next|\.ipynb_checkpoints|site-packages|__tests__|__mocks__|__fixtures__)\/|\.(?:d|min|test|spec|stories|bench)\.\w+$/i;
// Under `app/` or `pages/api/`, a folder is part of a URL and may have any name.
const NOT_SOURCE_FOLDER = /^(?:(?!app\/|pages\/api\/)[^/]+\/)*(?:tests?|e2e|fixtures|dist|vendor)\//;

/** What kind of application code a file is. Tests and built files are none: their SQL is not what runs. */
export function codeKind(path: string): 'script' | 'notebook' | undefined {
  const kind = SCRIPT.test(path) ? 'script' : NOTEBOOK.test(path) ? 'notebook' : undefined;
  return kind && !NOT_SOURCE.test(path) && !NOT_SOURCE_FOLDER.test(path) ? kind : undefined;
}

export function findQueries(path: string, host: CodeHost): EmbeddedQuery[] {
  const text = host.read(path);
  if (text === undefined) return [];
  return NOTEBOOK.test(path) ? notebookQueries(path, text, host) : scriptQueries(path, text, host);
}

/** Why some of a file's SQL may have been missed. */
export function unreadCode(path: string, host: CodeHost): string | undefined {
  const fault = SCRIPT.test(path) && mayHoldSql(host.read(path) ?? '') ? host.module(path)?.fault : undefined;
  return fault && `${fault}. SQL in it may have been missed.`;
}
