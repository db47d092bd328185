import type { View, ViewKind, ViewLocation, ViewPosition } from './views';

/** What to picture. The host keeps the latest one, and asks the server again whenever the text or the index changes. */
export interface ViewRequest {
  readonly kind: ViewKind;
  /** The document. A pipeline view is anchored on what it defines, unless `anchor` is set. */
  readonly uri?: string;
  /** Query view: an index into `View.statements`. Without it, the statement at `position`, or else the last. */
  readonly statement?: number;
  readonly position?: ViewPosition;
  /** Pipeline view: a `Card.asset`. */
  readonly anchor?: string;
  /** Pipeline view: hops each way from the anchor. */
  readonly depth?: number;
  /** Pipeline view: assets whose direct neighbours are shown as well. */
  readonly expanded?: readonly { readonly asset: string; readonly direction: Direction }[];
  /** Pipeline view: show every asset on this column's path as well, however far. */
  readonly trace?: { readonly asset: string; readonly column: string };
  /** Pipeline view: without `trace`, trace the column at `position`, if there is one. */
  readonly tracePosition?: boolean;
  /** Pipeline view: every asset. The panel groups them; columns and SQL are left out when there are many. */
  readonly whole?: boolean;
  /** Pipeline view: keep columns and SQL, however many cards there are. */
  readonly detailed?: boolean;
  /** Pipeline view: fill in verdicts, and show every affected asset. */
  readonly impact?: boolean;
}

/** The hops that a pipeline view shows when the request names none. */
export const DEFAULT_DEPTH = 2;

export type Direction = 'upstream' | 'downstream';

export type ExportFormat = 'svg' | 'png' | 'mermaid' | 'dot' | 'csv' | 'html';

export type HostMessage =
  /** `request` is the one that `view` answers. */
  | { readonly type: 'view'; readonly view: View; readonly request: ViewRequest }
  | { readonly type: 'cursor'; readonly uri: string; readonly position: ViewPosition }
  | { readonly type: 'pinned'; readonly pinned: boolean }
  /** Work in progress, such as indexing or a fetch. No message means that it has ended. */
  | { readonly type: 'busy'; readonly message?: string }
  /** An editor command asks for an export; the panel answers with `save` or `saveHtml`. */
  | { readonly type: 'export'; readonly format: ExportFormat };

export type PanelMessage =
  /** The page has loaded. After a window reload it says what it was showing. The host answers with `view`. */
  | { readonly type: 'ready'; readonly request?: ViewRequest; readonly pinned?: boolean }
  /** Replaces the host's request. */
  | { readonly type: 'request'; readonly request: ViewRequest }
  /** Show and highlight the source. The focus stays in the panel unless `focus` is set. */
  | { readonly type: 'reveal'; readonly location: ViewLocation; readonly focus?: boolean }
  | { readonly type: 'pin'; readonly pinned: boolean }
  /** Put the query that ends at a `copyable` card on the clipboard. `position` is the start of its location. */
  | { readonly type: 'copyQuery'; readonly uri: string; readonly card: string; readonly position: ViewPosition }
  | { readonly type: 'copy'; readonly text: string }
  | { readonly type: 'openUrl'; readonly url: string }
  /** Ask the warehouse for an asset's next hop. When `automatic`, only if that costs nothing or the user has opted in. */
  | { readonly type: 'fetch'; readonly asset: string; readonly automatic?: boolean }
  /** Ask where to save, and write the file. */
  | { readonly type: 'save'; readonly fileName: string; readonly content: string; readonly encoding: 'utf8' | 'base64' }
  /** The same for the interactive page, which the host makes because it can read the bundle. */
  | { readonly type: 'saveHtml'; readonly fileName: string; readonly view: View };
