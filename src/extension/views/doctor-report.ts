import { DocumentLink, languages, Range, Uri, workspace, type TextDocument } from 'vscode';
import { doctorText } from '../../export/doctor-text';
import type { RegisterView } from '../app';
import { registerLiveDocuments } from './live-document';

export const DOCTOR_URI = Uri.from({ scheme: 'headwater-doctor', path: '/Headwater Doctor' });

/** An item's place, as `doctorText` writes it. */
const PLACE = /^ {2}(\S.*?):(\d+) {2}/;

export const doctorReport: RegisterView = ({ server }) => [
  ...registerLiveDocuments(server, DOCTOR_URI.scheme, async () =>
    doctorText(await server.request('headwater/doctor', {})),
  ),
  languages.registerDocumentLinkProvider({ scheme: DOCTOR_URI.scheme }, { provideDocumentLinks: linksToPlaces }),
];

function linksToPlaces(document: TextDocument): DocumentLink[] {
  return document
    .getText()
    .split('\n')
    .flatMap((text, index) => {
      const [, file, line] = PLACE.exec(text) ?? [];
      const target = file && fileUri(file)?.with({ fragment: `L${line}` });
      return target ? [new DocumentLink(new Range(index, 2, index, 2 + `${file}:${line}`.length), target)] : [];
    });
}

function fileUri(path: string): Uri | undefined {
  const folder = workspace.workspaceFolders?.[0];
  return folder && Uri.joinPath(folder.uri, path);
}
