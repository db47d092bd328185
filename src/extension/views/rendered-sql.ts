import { Uri } from 'vscode';
import type { RegisterView } from '../app';
import { registerLiveDocuments } from './live-document';

const SCHEME = 'headwater-rendered';

/** The source's address travels in the query, so that the document can be made again after a reload. */
export function renderedSqlUri(source: string): Uri {
  return Uri.from({
    scheme: SCHEME,
    path: Uri.parse(source).path.replace(/(\.\w+)?$/, ' (rendered).sql'),
    query: source,
  });
}

export const renderedSql: RegisterView = ({ server }) =>
  registerLiveDocuments(server, SCHEME, async ({ query }) => {
    const sql = await server.request('headwater/renderedSql', { uri: query });
    return sql?.trimStart() ?? '-- There is no SQL to render in this file any more.';
  });
