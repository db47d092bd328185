import type { Name } from '../model/schema';
import { flatten } from '../support/collections';
import type * as tree from '../syntax/tree';
import { addColumnReference, addFault, type Frame, type FromItem } from './context';
import { addQualifierReference, cameThrough, findItem, resolveDottedName } from './dotted-name';
import { nameMatcher } from './name-pattern';
import { nameOf } from './nodes';
import { missingMessage, resolveAmong, resolveInItem } from './resolve';
import type { Binding } from './types';

/** One column of a star's expansion. */
export interface Slot {
  /** Absent for a wildcard, and for a column with no name. */
  name: Name | undefined;
  readonly bindings: readonly Binding[];
  /** Stands for unknown columns. Several of one input share a slot, or stacked joins would double them at each level. */
  readonly wildcard: boolean;
  /** The wildcard stands for the fields of a struct column. */
  readonly fields?: boolean;
  excludes?: Set<string>;
  /** The name written in REPLACE or RENAME. */
  written?: tree.Identifier;
  replacement?: tree.Expression;
}

export function expandStar(frame: Frame, star: tree.StarExpression): Slot[] {
  if (star.of) return [{ name: undefined, bindings: [], wildcard: true, fields: true }];
  const item = star.qualifier.length > 0 ? findItem(frame, star.qualifier, star.qualifier.length) : undefined;
  const slots = applyModifiers(frame, star, item, unmodifiedSlots(frame, star, item));
  if (star.span.end > star.span.start) {
    const bindings: Binding[] = [];
    for (const slot of slots) if (!slot.replacement) for (const binding of slot.bindings) bindings.push(binding);
    frame.context.tracer.session.references.push({
      kind: 'star',
      span: star.span,
      scope: frame.scope,
      bindings,
      node: star,
    });
  }
  return slots;
}

function unmodifiedSlots(frame: Frame, { qualifier }: tree.StarExpression, item: FromItem | undefined): Slot[] {
  const last = qualifier.at(-1);
  if (!last) return slotsBetween(frame, 0, frame.items.length);
  if (item) {
    addQualifierReference(frame, last, item.input);
    return slotsOfItem(item);
  }
  if (frame.context.tracer.session.variables.has(last.key)) return [{ name: undefined, bindings: [], wildcard: true }];
  const piped = frame.items
    .filter(({ input }) => input.node?.kind === 'previous')
    .flatMap(slotsOfItem)
    .filter(({ bindings }) => bindings.some(({ column }) => cameThrough(column, last.key)));
  if (piped.length > 0) return piped;
  return [
    { name: undefined, bindings: resolveDottedName(frame, qualifier, false).bindings, wildcard: true, fields: true },
  ];
}

/** What `*` gives for a run of FROM's items, with each USING column once. */
export function slotsBetween(frame: Frame, from: number, to: number): Slot[] {
  const { usingColumnsFirst } = frame.context.tracer.session.dialect.semantics;
  const parts = frame.items.map((item, position) =>
    position < from || position >= to || item.hidden || item.qualifiedOnly ? [] : slotsOfItem(item),
  );
  for (const merge of frame.merges) {
    if (merge.from < from || merge.to > to) continue;
    const joined = parts.slice(merge.from, merge.to).flat();
    const merged = new Map<string, Slot>(
      merge.columns.map(({ name, bindings }) => [name.key, { name, bindings, wildcard: false }]),
    );
    // A set keeps the first place of each merged slot.
    const ordered = new Set(usingColumnsFirst ? merged.values() : []);
    for (const slot of joined) {
      if (slot.wildcard) slot.excludes = new Set([...(slot.excludes ?? []), ...merged.keys()]);
      ordered.add((slot.name && merged.get(slot.name.key)) ?? slot);
    }
    for (const slot of merged.values()) ordered.add(slot);
    parts.fill([], merge.from, merge.to);
    parts[merge.from] = [...ordered];
  }
  return flatten(parts);
}

function slotsOfItem({ input }: FromItem): Slot[] {
  const slots: Slot[] = [];
  let unknown: Binding[] | undefined;
  for (const column of input.scope.columns) {
    const binding = { column, input };
    if (!column.wildcard) slots.push({ name: nameOf(column), bindings: [binding], wildcard: false });
    else if (unknown) unknown.push(binding);
    else slots.push({ name: undefined, bindings: (unknown = [binding]), wildcard: true });
  }
  return slots;
}

function applyModifiers(frame: Frame, star: tree.StarExpression, item: FromItem | undefined, all: Slot[]): Slot[] {
  if (!star.pattern && !star.exclude && !star.replace && !star.rename) return all;
  let slots = all;
  if (star.pattern) {
    const matches = nameMatcher(star.pattern);
    slots = slots.filter(({ name, wildcard }) => wildcard || (name !== undefined && matches(name.text)));
  }
  const pick = (name: tree.Identifier): Slot[] => pickSlots(frame, item, slots, name);
  for (const excluded of star.exclude ?? []) {
    const gone = pickExcluded(frame, slots, excluded, pick);
    slots = slots.filter((slot) => !gone.includes(slot));
  }
  for (const { name, expression } of star.replace ?? []) {
    for (const slot of pick(name)) Object.assign(slot, { written: name, replacement: expression });
  }
  // Picked before any is renamed, so that two columns can swap names.
  const renames = (star.rename ?? []).map(({ from, to }) => ({ picked: pick(from), to }));
  for (const { picked, to } of renames) for (const slot of picked) Object.assign(slot, { name: to, written: to });
  return slots;
}

function pickExcluded(
  frame: Frame,
  slots: readonly Slot[],
  excluded: tree.ColumnExpression,
  pick: (name: tree.Identifier) => Slot[],
): Slot[] {
  const [first] = excluded.name;
  if (first && excluded.name.length === 1) return pick(first);
  const { bindings, part } = resolveDottedName(frame, excluded.name, false);
  addColumnReference(frame, (excluded.name[part] ?? excluded).span, bindings, excluded, 'modifier');
  // Leaving out a struct's field keeps its column.
  if (part < excluded.name.length - 1) return [];
  const isExcluded = (own: Binding): boolean =>
    bindings.some(({ column, input }) => column === own.column && input === own.input);
  return slots.filter((slot) => slot.bindings.some(isExcluded));
}

/** The slots that a modifier names. One hidden in a wildcard is taken out of it and added to `slots`. */
function pickSlots(frame: Frame, item: FromItem | undefined, slots: Slot[], name: tree.Identifier): Slot[] {
  const lower = name.key.toLowerCase();
  const picked = slots.filter(
    (slot) =>
      slot.name?.key === name.key || (slot.bindings[0]?.column.anyCase && slot.name?.key.toLowerCase() === lower),
  );
  const wildcards = slots.filter((slot) => slot.wildcard);
  for (const wildcard of wildcards) (wildcard.excludes ??= new Set()).add(name.key);
  if (picked.length === 0 && wildcards.length === 0) {
    const scopes = (item ? [item] : frame.items).map(({ input }) => input.scope);
    addFault(frame.context.tracer, 'missing-column', missingMessage(name, scopes), name.span, scopes, name);
  } else if (picked.length === 0) {
    const field = wildcards.find((slot) => slot.fields);
    const bindings =
      field?.bindings ?? (item ? resolveInItem(frame, item, name) : resolveAmong(frame, name, 0, frame.items.length));
    const slot = { name, bindings, wildcard: false };
    slots.push(slot);
    picked.push(slot);
  }
  const bindings = picked.flatMap((slot) => slot.bindings);
  if (bindings.length > 0) addColumnReference(frame, name.span, bindings, name, 'modifier');
  return picked;
}
