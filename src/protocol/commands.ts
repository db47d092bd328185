import type { Position } from './location';

/** Commands that the client implements, and that lenses and hover links run. Each takes one argument. */
export const COMMANDS = {
  /** `ShowLineageArgument` */
  showLineage: 'headwater.showLineage',
  /** `CursorParams` */
  copyQueryUpToCte: 'headwater.copyQueryUpToCte',
  /** `FileParams` */
  showRenderedSql: 'headwater.showRenderedSql',
  /** `AcceptParams` */
  acceptBreak: 'headwater.acceptBreak',
} as const;

export interface ShowLineageArgument {
  readonly uri: string;
  /** Chooses the statement, and the node or column to select. */
  readonly position?: Position;
  /** `query` when absent. */
  readonly view?: 'query' | 'script' | 'pipeline';
}
