import {
  CodeActionKind,
  LSPErrorCodes,
  ResponseError,
  type AnnotatedTextEdit,
  type CodeAction,
  type Range,
  type ServerCapabilities,
  type TextEdit as LspEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { UserError, type Context, type Service } from '../../features';
import { fileName, rangeOf } from '../../features/document';
import { Places } from '../../features/impact/places';
import { placeWords } from '../../features/impact/summary';
import type { TextEdit } from '../../features/rename/edits';
import type { Rename } from '../../features/rename/rename';
import { append, groupBy } from '../../support/collections';
import { count, shortList } from '../../support/words';
import { LineIndex } from '../../text/line-index';
import type { Server } from '../server';

interface FixAddress {
  readonly uri: string;
  readonly range: Range;
  readonly title: string;
}

/** Rename, and the quick fixes of impact findings. */
export function serveEdits(server: Server): ServerCapabilities {
  const { connection, folders, client } = server;
  const resolvesEdits =
    client.capabilities.textDocument?.codeAction?.resolveSupport?.properties.includes('edit') === true;
  const previews = client.capabilities.workspace?.workspaceEdit?.changeAnnotationSupport !== undefined;

  /** Unlike other features, a rename that fails must say why. */
  const renaming = <Result>(uri: string, run: (service: Service) => Result): Result | null => {
    const { service, settings } = folders.of(uri);
    try {
      return settings.rename.enabled ? run(service) : null;
    } catch (error) {
      throw error instanceof UserError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
    }
  };
  connection.onPrepareRename(async ({ textDocument: { uri }, position }) => {
    await server.ready;
    // The new name can be typed while the first index is built.
    if (!folders.of(uri).service.context.indexing()) await server.indexer.settled();
    return renaming(uri, (service) => service.prepareRename({ uri, position }));
  });
  connection.onRenameRequest(async ({ textDocument: { uri }, position, newName }) => {
    await server.ready;
    await server.indexer.settled();
    return renaming(uri, (service) => {
      const result = service.rename({ uri, position, newName });
      if (!result) return null;
      const places = [...new Set(result.leftOver.map(placeWords))].map(fileName);
      if (places.length > 0)
        server.warn(
          `Check ${count(places.length, 'place')} by hand, unticked in the preview: ${shortList(places, 4)}.`,
        );
      return previews ? withPreview(service.context, result, newName) : workspaceEdit(service.context, result.edits);
    });
  });

  connection.onCodeAction(({ textDocument: { uri }, range }, token) =>
    server.answer(uri, token, (service) =>
      service.fixes({ uri, range }).map(({ title, preferred, edits, command }): CodeAction => ({
        title,
        kind: CodeActionKind.QuickFix,
        isPreferred: preferred,
        command: command && { title, command: command.id, arguments: [command.argument] },
        ...(edits &&
          (resolvesEdits
            ? { data: { uri, range, title } satisfies FixAddress }
            : { edit: workspaceEdit(service.context, edits()) })),
      })),
    ),
  );
  connection.onCodeActionResolve((action) => {
    const address = action.data as FixAddress | undefined;
    const service = address && folders.of(address.uri).service;
    const edits =
      address &&
      service
        ?.fixes(address)
        .find(({ title }) => title === address.title)
        ?.edits?.();
    return service && edits ? { ...action, edit: workspaceEdit(service.context, edits) } : action;
  });
  return {
    renameProvider: { prepareProvider: true },
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix], resolveProvider: true },
  };
}

function workspaceEdit(context: Context, edits: readonly TextEdit[]): { changes: Record<string, LspEdit[]> } {
  const files = [...groupBy(edits, ({ path }) => path)].map(([path, own]): [string, LspEdit[]] => {
    const lines = new LineIndex(context.workspace.text(path) ?? '');
    return [context.uriOf(path), own.map(({ span, text }) => ({ range: rangeOf(lines, span), newText: text }))];
  });
  return { changes: Object.fromEntries(files) };
}

/**
 * An edit that needs confirming opens the editor's preview, but starts unticked there. So the real edits need none, and
 * an empty one stands at each use that cannot be mended, or else beside the last edit.
 */
function withPreview(context: Context, { edits, leftOver }: Rename, newName: string): WorkspaceEdit {
  const files = new Map<string, AnnotatedTextEdit[]>();
  const add = (uri: string, edit: LspEdit, annotationId: string): void => append(files, uri, { ...edit, annotationId });
  for (const [uri, own] of Object.entries(workspaceEdit(context, edits).changes))
    for (const edit of own) add(uri, edit, 'rename');
  const places = new Places(context);
  const last = [...files].at(-1);
  const unmended = leftOver.flatMap((finding) => places.locate(finding) ?? []);
  const review = last?.[1].slice(-1).map(({ range }) => ({ uri: last[0], range })) ?? [];
  for (const { uri, range } of unmended.length === 0 && files.size > 1 ? review : unmended) {
    add(uri, { range: { start: range.end, end: range.end }, newText: '' }, 'check');
  }
  return {
    changeAnnotations: {
      rename: { label: `Rename to ${newName}`, description: count(edits.length, 'place') },
      check: {
        label: unmended.length > 0 ? 'Edit these by hand' : 'Checked: nothing that was found breaks',
        needsConfirmation: true,
      },
    },
    documentChanges: [...files].map(([uri, own]) => ({ textDocument: { uri, version: null }, edits: own })),
  };
}
