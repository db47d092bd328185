import type * as tree from '../../syntax/tree';
import type { Unit } from '../document';
import { oneLine } from './text';

export function conjuncts(condition: tree.Expression | undefined): readonly tree.Expression[] {
  if (!condition || condition.kind === 'missing') return [];
  return condition.kind === 'operation' && condition.operator === 'and'
    ? condition.operands.flatMap(conjuncts)
    : [condition];
}

export function termText(unit: Unit, term: tree.Expression): string {
  const text = oneLine(unit, term.span);
  return term.kind === 'operation' && term.operator === 'or' ? `(${unbracketed(text)})` : text;
}

/** Drops brackets that enclose the whole text. */
export function unbracketed(text: string): string {
  if (!text.startsWith('(')) return text;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '(') depth++;
    else if (text[index] === ')' && --depth === 0) return index === text.length - 1 ? text.slice(1, -1).trim() : text;
  }
  return text;
}
