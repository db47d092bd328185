import type { Globals } from '../types';
import type { Value } from '../value';
import type { Output } from './output';

/** The variables of a template, a macro or one turn of a loop. */
export class Scope {
  readonly variables = new Map<string, Value>();
  /** The maps of the variables that set blocks made. */
  blocks: Map<string, Output> | undefined;

  constructor(
    readonly parent: Scope | undefined,
    /** The code is in the rendered template, so its spans mean something to the caller. */
    readonly local: boolean,
    readonly globals: Globals | undefined,
  ) {}

  child(): Scope {
    return new Scope(this, this.local, this.globals);
  }
}
