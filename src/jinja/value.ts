import type { Span } from '../text/span';

/**
 * Everything that a template can hold. `null` is None, an array a list, a Map a dict and a Set a set. A whole
 * `number` is an int and any other a float; `WholeFloat` is the float that prints as `1.0`.
 */
export type Value =
  string | number | boolean | null | WholeFloat | Value[] | Dict | Set<Value> | Undefined | Unknown | HostObject;

export type Dict = Map<Value, Value>;
export type Keywords = ReadonlyMap<string, Value>;

export class WholeFloat {
  constructor(readonly value: number) {}
}

/** Passes `Array.isArray`, since nearly everything that takes a list takes a tuple. Make one with `tuple`. */
export class Tuple extends Array<Value> {
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }

  /** Set on a named tuple, such as the groups of `groupby`. */
  declare fields?: readonly string[];
}

/** What `map`, `select` and their kin give when they have no items. Python's generators are true even so. */
export class EmptyGenerator extends Array<Value> {
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }
}

/** A name or attribute that is known not to exist. It is false and prints as nothing. */
export class Undefined {
  constructor(
    readonly description: string,
    /** Set when it is a missing global. */
    readonly name?: string,
  ) {}
}

/** A value that exists when dbt runs but cannot be worked out here. It spreads through expressions and prints as a hole. */
export class Unknown {
  constructor(
    /** A sentence, such as "The result of run_query() is only known to the warehouse." */
    readonly reason: string,
    readonly remedy?: string,
  ) {}
}

/** An object that the host gives to templates. Only what these methods return is reachable from a template. */
export abstract class HostObject {
  abstract readonly typeName: string;
  /** Makes `is mapping` true. */
  declare readonly isMapping?: boolean;

  /** `object.name`, or `undefined` when there is none. */
  abstract get(name: string): Value | undefined;
  /** `object[key]`. Text keys fall back to `get`. */
  item?(key: Value): Value | undefined;
  /** What `{{ object }}` prints. */
  text?(): string;
  /** What it prints inside a list or dict. */
  repr?(): string;
  /** Makes it iterable, and gives it a length, slices and `in`. */
  items?(): readonly Value[];
  /**
   * Of the values of the dict `member`, those whose `attribute` is `text`, in order. It is for an object that can find
   * them without making the dict, and gives `undefined` when it cannot.
   */
  search?(member: string, attribute: string, text: string): Value[] | undefined;
  isTrue?(): boolean;
  equals?(other: Value): boolean;
  /** Negative, zero or positive; `undefined` when the two have no order. */
  compare?(other: Value): number | undefined;
  /** `object + other` and the like; `reversed` when the object stands on the right. */
  operate?(operator: string, other: Value, reversed: boolean): Value | undefined;
  /** Makes it callable. */
  call?(args: readonly Value[], keywords: Keywords, call: Call): Value;
}

/** What a host function may know and do while a template calls it. */
export interface Call {
  /** In the rendered template: the call itself, or the outermost call when a macro made it. */
  readonly span: Span;
  /** The call is written in the rendered template rather than in a macro of another file. */
  readonly direct: boolean;
  /** It runs in a branch or loop that depends on an Unknown, so that dbt may not run it. */
  readonly uncertain: boolean;
  /** Calls a macro or a function within this render and its limits. */
  invoke(callee: Value, args: readonly Value[], keywords?: Keywords): Value;
}

export type Implementation = (args: readonly Value[], keywords: Keywords, call: Call) => Value;

export class HostFunction extends HostObject {
  readonly typeName = 'function';

  constructor(
    readonly name: string,
    override readonly call: Implementation,
  ) {
    super();
  }

  get(): undefined {
    return undefined;
  }

  override text(): string {
    return `<function ${this.name}>`;
  }
}

/** A fault of the template. Thrown by a host function, it becomes a problem at the call, and rendering goes on. */
export class TemplateError extends Error {
  constructor(message: string) {
    // Collecting a stack costs more than rendering most models.
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = limit;
  }
}

export const NO_KEYWORDS: Keywords = new Map();

export function tuple(items: Iterable<Value>): Tuple {
  const result = new Tuple();
  for (const item of items) result.push(item);
  return result;
}

/** The items of a generator, as a list. */
export function generated(items: readonly Value[]): Value[] {
  return items.length > 0 ? items.slice() : new EmptyGenerator();
}

export function float(value: number): number | WholeFloat {
  return Number.isInteger(value) ? new WholeFloat(value) : value;
}

/** The number behind an int, float or bool. */
export function numberOf(value: Value | undefined): number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean') return Number(value);
  return value instanceof WholeFloat ? value.value : undefined;
}

export function isFloat(value: Value): boolean {
  return typeof value === 'number' ? !Number.isInteger(value) : value instanceof WholeFloat;
}

export function isList(value: Value | undefined): value is Value[] {
  return Array.isArray(value);
}

export function typeName(value: Value): string {
  if (value === null) return 'NoneType';
  if (typeof value === 'string') return 'str';
  if (typeof value === 'boolean') return 'bool';
  if (isFloat(value)) return 'float';
  if (typeof value === 'number') return 'int';
  if (value instanceof Tuple) return 'tuple';
  if (isList(value)) return 'list';
  if (value instanceof Map) return 'dict';
  if (value instanceof Set) return 'set';
  if (value instanceof HostObject) return value.typeName;
  return value instanceof Unknown ? 'Unknown' : 'Undefined';
}
