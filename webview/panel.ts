import type { Display, Flow, Selection } from '../src/picture/display';
import type { Layout } from '../src/picture/layout/types';
import { boundsOf, layoutInputOf, type Picture, planPicture } from '../src/picture/plan';
import { type ShownGraph, simplify } from '../src/picture/simplify';
import type { View, ViewPosition } from '../src/protocol/views';
import type { ViewRequest } from '../src/protocol/views-messages';
import { Canvas } from './canvas';
import { frame, holdSteady, landmarkOf, showSelection, showsWhole } from './framing';
import type { Host } from './host';
import { LayoutEngine } from './layout-engine';
import { type PanelState, restoreState, type Scene, turnTo } from './state';
import { textMeasure } from './styles';
import { Viewport } from './viewport';
import { isShown, selectionAt } from './whereabouts';

/** What a redraw may do to the picture on screen. Requests that come while one is under way are merged. */
interface Redraw {
  /** Frame it anew, as for a view that was not on screen. */
  readonly reframe?: boolean;
  /** Lay it out afresh, rather than hold its cards where they are. */
  readonly rearrange?: boolean;
  /** The view has changed, so this is the layout to return to when a selection ends. */
  readonly edited?: boolean;
  /** Keep this where it is on the screen. */
  readonly hold?: Selection;
  /** Bring the selection into sight. */
  readonly follow?: boolean;
}

const NO_VIEW: View = { kind: 'query', key: '', title: '', cards: [], edges: [] };
const NARROW = 900;

/** The panel's state, and the one path from a change in it to the screen. */
export class Panel {
  state: PanelState;
  view = NO_VIEW;
  graph: ShownGraph;
  picture: Picture | undefined;
  /** Why the picture is older than the text. */
  stale: string | undefined;
  busy: string | undefined;
  /** The requests that the reader has moved on from. */
  readonly history: ViewRequest[] = [];
  /** Resolves when the redraw under way has reached the screen. */
  settled = Promise.resolve();
  readonly canvas = new Canvas();
  readonly viewport = new Viewport(this.canvas, () => this.moved());
  readonly onChange: (() => void)[] = [];
  readonly onMove: (() => void)[] = [];

  private readonly engine: LayoutEngine;
  private readonly measure = textMeasure();
  private wanted: Redraw | undefined;
  private isDrawing = false;
  private steady: { readonly layout: Layout; readonly signature: string; readonly room: number } | undefined;
  private cursor: { readonly uri: string; readonly position: ViewPosition } | undefined;
  private saveTimer: number | undefined;

  constructor(readonly host: Host) {
    this.state = restoreState(host.loadState());
    this.graph = this.simplified();
    this.engine = new LayoutEngine(host.workerScript);
  }

  get display(): Display {
    return this.state.scene.display;
  }

  /** A selection whose card is gone for the moment is kept, since the next keystroke may bring it back. */
  get selection(): Selection | undefined {
    const { selection } = this.state.scene;
    return selection && isShown(this.graph, selection) ? selection : undefined;
  }

  get flow(): Flow {
    return this.state.flow ?? (innerWidth < NARROW || innerWidth < innerHeight ? 'down' : 'right');
  }

  show(view: View, request: ViewRequest): void {
    const isSameText = view.kind === this.view.kind && (view.uri ?? view.key) === (this.view.uri ?? this.view.key);
    const hasGoodPicture = isSameText && this.view.cards.length > 0 && this.view.broken === undefined;
    this.stale = hasGoodPicture ? view.broken : undefined;
    if (this.stale !== undefined) return this.update({ request });

    const isNew = view.key !== this.view.key || this.view.cards.length === 0;
    if (view.key !== this.state.scene.key) this.state = turnTo(this.state, view.key);
    const isRecast = (['whole', 'depth', 'impact'] as const).some(
      (name) => request[name] !== this.state.request?.[name],
    );
    this.state = { ...this.state, request };
    if (isRecast && !isNew) this.setScene({ camera: undefined });
    this.view = view;
    this.graph = this.simplified();
    // The cursor moved before this view came, so it was placed in older text.
    const atCursor = this.cursor && selectionAt(view, this.graph, this.cursor.uri, this.cursor.position);
    if (atCursor && !isNew) this.setScene({ selection: atCursor });
    this.redraw(isNew || isRecast ? { reframe: true, rearrange: true } : { edited: true });
  }

  followCursor(uri: string, position: ViewPosition): void {
    const selection = this.stale === undefined ? selectionAt(this.view, this.graph, uri, position) : undefined;
    if (selection && selection.id !== this.selection?.id) this.select(selection);
    this.cursor = { uri, position };
  }

  select(selection: Selection | undefined): void {
    this.cursor = undefined;
    const hold = selection ?? this.selection;
    const changesPath = this.display.pathOnly && [selection, this.selection].some((one) => one?.type === 'column');
    this.setScene({ selection });
    this.redraw({ hold, follow: true });
    if (changesPath) this.reframe();
  }

  setDisplay(changes: Partial<Display>, hold = this.selection): void {
    this.setScene({ display: { ...this.display, ...changes } });
    this.graph = this.simplified();
    this.redraw({ rearrange: true, hold });
  }

  /** Frames the picture as it would open, for a change that leaves little where it was. */
  reframe(): void {
    this.setScene({ camera: undefined });
    this.redraw({ reframe: true, rearrange: true });
  }

  fit(): void {
    if (this.picture) this.viewport.fit(boundsOf(this.picture));
  }

  /** For changes that leave the picture alone. */
  update(changes: Partial<PanelState> = {}): void {
    this.state = { ...this.state, ...changes };
    this.host.saveState(this.state);
    for (const listener of this.onChange) listener();
  }

  resized(): void {
    if (this.wanted || (this.picture && this.picture.flow !== this.flow)) this.redraw({});
    this.moved();
  }

  /** A group has no columns, so grouping unasked would cut a long path short. */
  private simplified(): ShownGraph {
    const { trace, tracePosition, whole } = this.state.request ?? {};
    const isTraced = !whole && (trace ?? tracePosition) !== undefined;
    const { view, display } = this;
    return simplify(view, isTraced && display.groupBy === 'auto' ? { ...display, groupBy: 'none' } : display);
  }

  private setScene(changes: Partial<Scene>): void {
    this.state = { ...this.state, scene: { ...this.state.scene, ...changes } };
  }

  private moved(): void {
    if (this.picture?.view.key === this.state.scene.key && !this.wanted?.reframe) {
      this.setScene({ camera: this.viewport.camera, landmark: landmarkOf(this.picture) });
    }
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.host.saveState(this.state), 100);
    for (const listener of this.onMove) listener();
  }

  private redraw(redraw: Redraw): void {
    this.wanted = { ...this.wanted, ...redraw };
    document.body.dataset.settled = 'false';
    if (!this.isDrawing) this.settled = this.drawUntilSettled();
  }

  private async drawUntilSettled(): Promise<void> {
    this.isDrawing = true;
    try {
      // One action may ask for several redraws.
      await Promise.resolve();
      // A hidden pane has no size to fit; it is drawn when it is shown.
      while (this.wanted && innerWidth > 0 && innerHeight > 0) await this.drawOnce(this.wanted);
    } finally {
      this.isDrawing = false;
    }
    document.body.dataset.settled = String(!this.wanted);
  }

  private async drawOnce(wanted: Redraw): Promise<void> {
    const { view, graph, display, selection, flow, measure, picture: before } = this;
    const hasTurned = before !== undefined && before.flow !== flow;
    const steady = wanted.rearrange || hasTurned ? undefined : this.steady;
    const widths = steady && new Map(before?.roots.map((face) => [face.card.id, face.width]));
    const plan = planPicture({ view, graph, display, selection, flow, measure, widths });
    const room = steady?.room ?? (flow === 'down' ? innerWidth / 0.8 - 16 : innerHeight * 1.6);
    const input = layoutInputOf(plan, room);
    const signature = JSON.stringify(input);
    const layout =
      signature === steady?.signature
        ? steady.layout
        : await this.engine.layOut({ ...input, previous: steady?.layout });
    if (this.wanted !== wanted) return;

    if (!steady || wanted.edited) this.steady = { layout, signature, room };
    const { scene } = this.state;
    const wasWhole = before !== undefined && showsWhole(this.viewport, before);
    const picture = (this.picture = { ...plan, layout });
    this.wanted = undefined;
    const area = this.canvas.area;
    this.update();
    if (wanted.reframe || hasTurned || !before) frame(this.viewport, picture, scene, this.state.request?.whole);
    else holdSteady(this.viewport, before, picture, wanted.hold);
    // The details have opened over a picture that was whole.
    if (wasWhole && this.canvas.area < area) this.viewport.shrinkToFit(boundsOf(picture));
    if (wanted.follow) showSelection(this.viewport, picture, wasWhole);
    // Last, because the steps above measure the pane, and would each make the browser lay the new text out.
    this.canvas.draw(picture);
  }
}
