import { languages, Uri } from 'vscode';
import { tagsText } from '../../export/tags-text';
import type { TagsParams } from '../../protocol';
import type { RegisterView } from '../app';
import { linksToPlaces } from './doctor-report';
import { registerLiveDocuments } from './live-document';

const SCHEME = 'headwater-tags';

export function tagReportUri(params: TagsParams): Uri {
  return Uri.from({ scheme: SCHEME, path: `/Where ${params.tag ?? 'each tag'} goes`, query: JSON.stringify(params) });
}

export const tagReport: RegisterView = ({ server }) => [
  ...registerLiveDocuments(server, SCHEME, async ({ query }) =>
    tagsText(await server.request('headwater/tags', JSON.parse(query) as TagsParams)),
  ),
  languages.registerDocumentLinkProvider({ scheme: SCHEME }, { provideDocumentLinks: linksToPlaces }),
];
