import type { Span } from './span';

export type Severity = 'error' | 'warning' | 'info';

/** Something wrong or not understood, at a place. The message names the cause and, where there is one, the remedy. */
export interface Problem {
  /** `syntax`, `unsupported` and `dynamic` are fixed by the public contract; layers add their own. */
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly span: Span;
}
