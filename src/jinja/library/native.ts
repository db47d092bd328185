import { toText } from '../python/print';
import { signed } from '../python/operators';
import { parseTemplate } from '../syntax/template';
import type { Expression } from '../syntax/tree';
import { unknownIn } from '../unknown';
import { numberOf, TemplateError, tuple, type Value } from '../value';

/** dbt's `as_bool`, `as_number`, `as_native` and `as_text`, which only convert in YAML files. */
export function convertNative(filter: string, subject: Value): Value {
  const text = toText(subject);
  const unknown = unknownIn(text);
  if (unknown || filter === 'as_text') return unknown ?? text;
  const [statement, extra] = parseTemplate(`{{ ${text} }}`).body;
  const value = statement?.kind === 'output' && !extra ? literalValue(statement.value) : undefined;
  if (filter === 'as_native') return value === undefined ? text : value;
  const isBoolean = typeof value === 'boolean';
  if (value !== undefined && (filter === 'as_bool' ? isBoolean : !isBoolean && numberOf(value) !== undefined))
    return value;
  throw new TemplateError(`${filter} cannot convert "${text}".`);
}

/** Python's `literal_eval`. */
function literalValue(node: Expression): Value | undefined {
  if (node.kind === 'literal') return node.value;
  if (node.kind === 'negate')
    return node.subject.kind === 'literal' && numberOf(node.subject.value) !== undefined
      ? signed(node.subject.value, -1)
      : undefined;
  if (node.kind !== 'list' && node.kind !== 'tuple' && node.kind !== 'dict') return undefined;
  const items = (node.kind === 'dict' ? node.entries.flat() : node.items).map(literalValue);
  if (!items.every((item) => item !== undefined)) return undefined;
  if (node.kind === 'dict')
    return new Map(node.entries.map((_, index) => [items[2 * index] ?? null, items[2 * index + 1] ?? null]));
  return node.kind === 'tuple' ? tuple(items) : items;
}
