import {
  Disposable,
  EventEmitter,
  OverviewRulerLane,
  Selection,
  TextEditorRevealType,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  type TextEditor,
} from 'vscode';
import type { Location } from '../protocol';
import { toRange } from './convert';

const NOT_SOURCE = ['output', 'comment', 'vscode-scm', 'headwater-rendered', 'headwater-doctor'];

/**
 * Where the user is working. Revealing a place from the panel or a tree moves the editor too, but is not reported,
 * or each click would carry off the picture that was clicked.
 */
export class Editors {
  private followed = sourceEditor(window.activeTextEditor);
  private revealsUnderWay = 0;
  private revealed: { readonly editor: TextEditor; readonly selection: Selection } | undefined;
  private readonly moved = new EventEmitter<TextEditor>();
  private readonly highlight = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor('headwater.highlightBackground'),
    border: '1px solid',
    borderRadius: '2px',
    borderColor: new ThemeColor('headwater.highlightBorder'),
    overviewRulerColor: new ThemeColor('editorOverviewRuler.rangeHighlightForeground'),
    overviewRulerLane: OverviewRulerLane.Full,
  });
  private readonly disposable = Disposable.from(
    this.moved,
    this.highlight,
    window.onDidChangeActiveTextEditor((editor) => this.notice(editor)),
    window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === window.activeTextEditor) this.notice(textEditor);
    }),
  );

  /** The user went to another file or moved the cursor. */
  readonly onDidMove = this.moved.event;

  /** The editor that commands act on. It stays the same while the panel or a tree has the focus. */
  get current(): TextEditor | undefined {
    const visible = window.visibleTextEditors.filter((editor) => sourceEditor(editor));
    return (
      sourceEditor(window.activeTextEditor) ??
      visible.find((editor) => editor.document === this.followed?.document) ??
      visible[0]
    );
  }

  /** Shows and highlights a place, never in the editor group `avoid`. */
  async reveal(location: Location, options: { focus?: boolean; avoid?: ViewColumn } = {}): Promise<void> {
    const uri = Uri.parse(location.uri);
    const range = toRange(location.range);
    this.revealsUnderWay += 1;
    try {
      const viewColumn = this.columnFor(uri, options.avoid);
      const editor = await window.showTextDocument(uri, { viewColumn, preserveFocus: !options.focus, preview: true });
      const start = editor.document.validatePosition(range.start);
      this.clearHighlight();
      this.revealed = { editor, selection: new Selection(start, start) };
      editor.selection = this.revealed.selection;
      editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);
      if (!range.isEmpty) editor.setDecorations(this.highlight, [range]);
    } finally {
      this.revealsUnderWay -= 1;
    }
  }

  clearHighlight(): void {
    this.revealed?.editor.setDecorations(this.highlight, []);
    this.revealed = undefined;
  }

  dispose(): void {
    this.disposable.dispose();
  }

  private notice(active: TextEditor | undefined): void {
    const editor = sourceEditor(active);
    if (!editor || this.revealsUnderWay > 0) return;
    if (editor === this.revealed?.editor && editor.selection.isEqual(this.revealed.selection)) return;
    this.clearHighlight();
    this.followed = editor;
    this.moved.fire(editor);
  }

  private columnFor(uri: Uri, avoid: ViewColumn | undefined): ViewColumn {
    const showing = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
    const columns = [showing?.viewColumn, this.current?.viewColumn, ViewColumn.One];
    return columns.find((column) => column !== undefined && column !== avoid) ?? ViewColumn.Two;
  }
}

function sourceEditor(editor: TextEditor | undefined): TextEditor | undefined {
  return editor && !NOT_SOURCE.includes(editor.document.uri.scheme) ? editor : undefined;
}
