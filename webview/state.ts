import { defaultDisplay, type Display, type Flow, type Selection } from '../src/picture/display';
import type { ViewRequest } from '../src/protocol/views-messages';

/** The picture's point at the pane's origin, times its scale; as d3-zoom has it. */
export interface Camera {
  readonly x: number;
  readonly y: number;
  readonly k: number;
}

/** How the reader has left one view. */
export interface Scene {
  readonly key: string;
  readonly display: Display;
  readonly selection?: Selection;
  readonly camera?: Camera;
  /** Where the first card stood under that camera, since a layout made afresh may put it elsewhere. */
  readonly landmark?: { readonly id: string; readonly x: number; readonly y: number; readonly flow: Flow };
}

/** What survives a window reload. */
export interface PanelState {
  readonly version: typeof VERSION;
  readonly request?: ViewRequest;
  readonly pinned: boolean;
  /** Absent while it follows the shape of the pane. */
  readonly flow?: Flow;
  readonly minimap: boolean;
  readonly details: boolean;
  readonly scene: Scene;
  readonly earlierScenes: readonly Scene[];
}

const VERSION = 1;
const SCENES_KEPT = 12;

export function restoreState(saved: unknown): PanelState {
  if ((saved as PanelState | undefined)?.version === VERSION) return saved as PanelState;
  const scene = { key: '', display: defaultDisplay };
  return { version: VERSION, pinned: false, minimap: true, details: false, scene, earlierScenes: [] };
}

/** Turns to another view, as it was left. The switches that are about taste rather than one view carry over. */
export function turnTo(state: PanelState, key: string): PanelState {
  const { foldImports, rowSources, temporaryTables, hiddenKinds, viewsOnly } = state.scene.display;
  const known = state.earlierScenes.find((scene) => scene.key === key) ?? { key, display: defaultDisplay };
  const display = { ...known.display, foldImports, rowSources, temporaryTables, hiddenKinds, viewsOnly };
  const others = state.earlierScenes.filter((scene) => scene.key !== key);
  return { ...state, scene: { ...known, display }, earlierScenes: [state.scene, ...others].slice(0, SCENES_KEPT) };
}

export function toggled(list: readonly string[], item: string): string[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}
