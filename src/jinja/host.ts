import { toText } from './python/print';
import { unknownAmong } from './unknown';
import {
  type Call,
  HostFunction,
  HostObject,
  type Keywords,
  numberOf,
  TemplateError,
  typeName,
  type Value,
} from './value';

export type Arguments = readonly (Value | undefined)[];

/** A function with named parameters. An Unknown argument is its result, without a call. */
export function hostFunction(
  name: string,
  parameters: readonly string[],
  run: (args: Arguments, call: Call) => Value,
): HostFunction {
  return new HostFunction(name, (args, keywords, call) => {
    const bound = argumentsOf(parameters, args, keywords);
    return unknownAmong(bound) ?? run(bound, call);
  });
}

/** Arguments in the order of `parameters`, whether passed by position or by name. */
export function argumentsOf(parameters: readonly string[], args: readonly Value[], keywords: Keywords): Arguments {
  if (keywords.size === 0) return args;
  return parameters.map((name, index) => (index < args.length ? args[index] : keywords.get(name)));
}

type Members = Readonly<Record<string, Value>> | ((name: string) => Value | undefined);

export function hostObject(type: string, members: Members, text = `<${type}>`): HostObject {
  return new PlainObject(type, members, text);
}

/** An object whose members are each made when first asked for. */
export function lazyObject(type: string, make: (name: string) => Value | undefined): HostObject {
  const made = new Map<string, Value | undefined>();
  return hostObject(type, (name) => {
    let member = made.get(name);
    if (member === undefined) made.set(name, (member = make(name)));
    return member;
  });
}

class PlainObject extends HostObject {
  constructor(
    readonly typeName: string,
    private readonly members: Members,
    private readonly printed: string,
  ) {
    super();
  }

  get(name: string): Value | undefined {
    if (typeof this.members === 'function') return this.members(name);
    return Object.hasOwn(this.members, name) ? this.members[name] : undefined;
  }

  override text(): string {
    return this.printed;
  }
}

/** A look-up table with no prototype for a template to reach. */
export function table<Entry>(entries: Record<string, Entry>): ReadonlyMap<string, Entry> {
  return new Map(Object.entries(entries));
}

/** A missing argument or None gives the fallback, where there is one. */
export function textArgument(value: Value | undefined, fallback?: string): string {
  if (typeof value === 'string') return value;
  if ((value === undefined || value === null) && fallback !== undefined) return fallback;
  throw wrongType('a string', value);
}

export function integerArgument(value: Value | undefined, fallback?: number): number {
  if (typeof value === 'boolean' || (typeof value === 'number' && Number.isInteger(value))) return Number(value);
  if ((value === undefined || value === null) && fallback !== undefined) return fallback;
  throw wrongType('an integer', value);
}

export function numberArgument(value: Value | undefined, fallback?: number): number {
  const number = value === undefined ? fallback : numberOf(value);
  if (number === undefined) throw wrongType('a number', value);
  return number;
}

export function required(value: Value | undefined): Value {
  if (value === undefined) throw wrongType('another argument', value);
  return value;
}

export function optionalText(value: Value | undefined, fallback: string): string {
  return value === undefined ? fallback : toText(value);
}

function wrongType(expected: string, value: Value | undefined): TemplateError {
  return new TemplateError(`Expected ${expected}, but got ${value === undefined ? 'nothing' : typeName(value)}.`);
}
