import {
  DocumentLink,
  languages,
  Range,
  ThemeColor,
  Uri,
  window,
  workspace,
  type Disposable,
  type TextDocument,
} from 'vscode';
import { doctorText, SEVERITY_MARKS } from '../../export/doctor-text';
import type { RegisterView } from '../app';
import { registerLiveDocuments } from './live-document';

export const DOCTOR_URI = Uri.from({ scheme: 'headwater-doctor', path: '/Headwater Doctor' });

const WIDTH = 100;
/** An item's place, as `doctorText` writes it. */
const PLACE = /^ {2}([^\s→].*?):(\d+)(?: {2}|$)/;
const COLOURS = { error: 'editorError.foreground', warning: 'editorWarning.foreground', info: 'editorInfo.foreground' };

export const doctorReport: RegisterView = ({ server }) => [
  ...registerLiveDocuments(server, DOCTOR_URI.scheme, async () =>
    doctorText(await server.request('headwater/doctor', {}), { width: WIDTH }),
  ),
  languages.registerDocumentLinkProvider({ scheme: DOCTOR_URI.scheme }, { provideDocumentLinks: linksToPlaces }),
  ...colourHeadings('error'),
  ...colourHeadings('warning'),
  ...colourHeadings('info'),
];

export function linksToPlaces(document: TextDocument): DocumentLink[] {
  return linesOf(document).flatMap((text, index) => {
    const [, file, line] = PLACE.exec(text) ?? [];
    const target = file && fileUri(file)?.with({ fragment: `L${line}` });
    return target ? [new DocumentLink(new Range(index, 2, index, 2 + `${file}:${line}`.length), target)] : [];
  });
}

/** With several folders, a path starts with the last part of its folder's own. */
function fileUri(path: string): Uri | undefined {
  const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  if (folders.length === 1) return folders[0] && Uri.joinPath(folders[0], path);
  const folder = folders.find((uri) => path.startsWith(`${uri.path.split('/').at(-1)}/`));
  return folder && Uri.joinPath(folder, '..', path);
}

function colourHeadings(severity: keyof typeof COLOURS): Disposable[] {
  const decoration = window.createTextEditorDecorationType({
    color: new ThemeColor(COLOURS[severity]),
    fontWeight: 'bold',
  });
  const paint = (): void => {
    for (const editor of window.visibleTextEditors) {
      if (editor.document.uri.scheme !== DOCTOR_URI.scheme) continue;
      const headings = linesOf(editor.document).flatMap((text, index) =>
        text.startsWith(SEVERITY_MARKS[severity]) ? new Range(index, 0, index, text.length) : [],
      );
      editor.setDecorations(decoration, headings);
    }
  };
  return [decoration, window.onDidChangeVisibleTextEditors(paint), workspace.onDidChangeTextDocument(paint)];
}

function linesOf(document: TextDocument): string[] {
  return document.getText().split('\n');
}
