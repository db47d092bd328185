import type { Globals } from '../types';
import type { Value } from '../value';
import type { Output } from './output';

/** A scope is made for each call and each turn of a loop, and holds too few variables to repay a Map. */
const MAX_LINKED = 16;

interface Variable {
  readonly name: string;
  value: Value;
  readonly earlier: Variable | undefined;
}

/** The variables of a template, a macro or one turn of a loop. */
export class Scope {
  /** The maps of the variables that set blocks made. */
  blocks: Map<string, Output> | undefined = undefined;
  private latest: Variable | undefined = undefined;
  private overflow: Map<string, Value> | undefined = undefined;

  constructor(
    readonly parent: Scope | undefined,
    /** The code is in the rendered template, so its spans mean something to the caller. */
    readonly local: boolean,
    readonly globals: Globals | undefined,
  ) {}

  child(): Scope {
    return new Scope(this, this.local, this.globals);
  }

  /** One of its own variables, not its parent's. */
  get(name: string): Value | undefined {
    for (let each = this.latest; each !== undefined; each = each.earlier) if (each.name === name) return each.value;
    return this.overflow?.get(name);
  }

  set(name: string, value: Value): void {
    let linked = 0;
    for (let each = this.latest; each !== undefined; each = each.earlier, linked++) {
      if (each.name !== name) continue;
      each.value = value;
      return;
    }
    if (linked < MAX_LINKED) this.latest = { name, value, earlier: this.latest };
    else (this.overflow ??= new Map()).set(name, value);
  }
}
