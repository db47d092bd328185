import type * as tree from '../syntax/tree';
import { findColumn, findColumnInAnyCase, mayHold } from './columns';
import { qualifierOf, type Frame, type FromItem } from './context';
import { reportMissing, resolveBareName, resolveInItem, standIn } from './resolve';
import type { Binding, Column, Input } from './types';

/** What a dotted name turned out to mean. */
export interface Resolution {
  readonly bindings: readonly Binding[];
  /** The index of the part that names the column. Parts after it are fields. */
  readonly part: number;
  /** The name is a table's alias, standing for all of its columns. */
  readonly wholeRow: boolean;
}

/** `insideCall` says that the name is an argument, the only place where a whole row is likelier than a column. */
export function resolveDottedName(frame: Frame, parts: readonly tree.Identifier[], insideCall: boolean): Resolution {
  const [first] = parts;
  if (!first) return { bindings: [], part: 0, wholeRow: false };
  if (parts.length === 1) return resolveSingleName(frame, first, insideCall);
  if (isLambdaParameter(frame, first.key)) return { bindings: [], part: 0, wholeRow: false };
  for (let length = Math.min(parts.length - 1, 4); length >= 1; length--) {
    const item = findItem(frame, parts, length);
    const name = parts[length];
    if (!item || !name || (length === 1 && isFieldOfColumn(frame, item, first, name))) continue;
    addQualifierReference(frame, parts[length - 1] ?? first, item.input);
    return { bindings: resolveInItem(frame, item, name), part: length, wholeRow: false };
  }
  return resolveUnknownQualifier(frame, parts, first);
}

function resolveSingleName(frame: Frame, name: tree.Identifier, insideCall: boolean): Resolution {
  const { wholeRowReferences } = frame.context.tracer.session.dialect.semantics;
  const row = wholeRowReferences && insideCall ? findItem(frame, [name], 1) : undefined;
  const isRow =
    row?.input.alias !== undefined && !isKnownColumn(frame, name.key) && !isLambdaParameter(frame, name.key);
  const bindings = isRow ? undefined : resolveBareName(frame, name);
  if (bindings) return { bindings, part: 0, wholeRow: false };
  const item = wholeRowReferences ? findItem(frame, [name], 1) : undefined;
  if (!item) return { bindings: reportMissing(frame, name, frame.items), part: 0, wholeRow: false };
  const { input } = item;
  addQualifierReference(frame, name, input);
  return { bindings: input.scope.columns.map((column) => ({ column, input })), part: 0, wholeRow: true };
}

function resolveUnknownQualifier(frame: Frame, parts: readonly tree.Identifier[], first: tree.Identifier): Resolution {
  const { session } = frame.context.tracer;
  const [, second = first] = parts;
  const last = parts.at(-1) ?? first;
  const piped = resolveThroughPipe(frame, first, second);
  if (piped) return { bindings: piped, part: 1, wholeRow: false };
  const isOutside = session.variables.has(first.key) || /^(next|curr)val$/i.test(last.text);
  if (isOutside && !isKnownColumn(frame, first.key)) return { bindings: [], part: 0, wholeRow: false };
  if (session.dialect.semantics.dottedFields || isKnownColumn(frame, first.key)) {
    const bindings = resolveBareName(frame, first) ?? reportMissing(frame, first, frame.items);
    return { bindings, part: 0, wholeRow: false };
  }
  return { bindings: standIn(frame, last, []), part: parts.length - 1, wholeRow: false };
}

/** The item that the first `length` parts name, in this frame or one around it. */
export function findItem(frame: Frame, parts: readonly tree.Identifier[], length: number): FromItem | undefined {
  const key = parts[length - 1]?.key;
  for (let level: Frame | undefined = frame; level; level = level.context.outer) {
    for (const item of level.items) {
      if (
        item.key !== undefined &&
        item.key === key &&
        !item.hidden &&
        (length === 1 || matchesQualifiers(item, parts, length))
      )
        return item;
    }
  }
  return undefined;
}

function matchesQualifiers({ input }: FromItem, parts: readonly tree.Identifier[], length: number): boolean {
  const name = input.scope.table?.name;
  if (!name || input.alias) return false;
  const schema = parts[length - 2];
  const database = length === 3 ? parts[0] : undefined;
  return (
    (!name.schema || name.schema.key === schema?.key) &&
    (!name.database || !database || name.database.key === database.key)
  );
}

/** In `select address.city from address`, `address` may be a struct column as well as the table. */
function isFieldOfColumn(frame: Frame, item: FromItem, first: tree.Identifier, second: tree.Identifier): boolean {
  const { scope } = item.input;
  if (findColumn(scope, second.key) || !frame.context.tracer.session.dialect.semantics.dottedFields) return false;
  return !mayHold(scope, second.key) && !findColumnInAnyCase(scope, second.key) && !!findColumn(scope, first.key);
}

function isKnownColumn(frame: Frame, key: string): boolean {
  for (let level: Frame | undefined = frame; level; level = level.context.outer) {
    if (level.items.some(({ input }) => findColumn(input.scope, key))) return true;
  }
  return false;
}

function isLambdaParameter(frame: Frame, key: string): boolean {
  for (let level: Frame | undefined = frame; level; level = level.context.outer) {
    if (level.parameters.length > 0 && level.parameters.includes(key)) return true;
  }
  return false;
}

export function addQualifierReference(frame: Frame, { span }: tree.Identifier, input: Input): void {
  const { references, options } = frame.context.tracer.session;
  if (!options.sourcesOnly) references.push({ kind: 'qualifier', span, scope: frame.scope, input });
}

/** A pipe step may still use the table aliases of the steps before it. */
function resolveThroughPipe(
  frame: Frame,
  qualifier: tree.Identifier,
  name: tree.Identifier,
): readonly Binding[] | undefined {
  const item = frame.items.find(({ input }) => input.node?.kind === 'previous');
  if (!item) return undefined;
  const { input } = item;
  const column = input.scope.columns.find((each) => each.key === name.key && cameThrough(each, qualifier.key));
  if (column) return [{ column, input }];
  const viaWildcard = input.scope.columns.some((each) => each.wildcard && cameThrough(each, qualifier.key));
  return viaWildcard ? resolveInItem(frame, item, name) : undefined;
}

export function cameThrough(column: Column, aliasKey: string): boolean {
  const reached = new Set([column]);
  for (const { sources } of reached) {
    for (const { input, column: source } of sources) {
      if (input && qualifierOf(input)?.key === aliasKey) return true;
      if (input?.node?.kind === 'previous') reached.add(source);
    }
  }
  return false;
}
