import type { Body, Branch, Expression } from '../syntax/tree';
import { dottedName, walk } from '../syntax/walk';

const CALL_WEIGHT = 100;
const RAISES = -2;
const GIVES_UP = -1;
const weights = new WeakMap<Body, number>();

/**
 * Of the branches that dbt might take, the one that says most: the one with most text and calls. A branch that raises an
 * error or returns nothing comes after taking no branch at all.
 */
export function mostInformative(possible: readonly Branch[], otherwise: Branch | undefined): Branch | undefined {
  let best = otherwise;
  let bestWeight = otherwise ? weightOf(otherwise.body) : 0;
  for (const branch of possible.toReversed()) {
    const weight = weightOf(branch.body);
    if (weight >= bestWeight) [best, bestWeight] = [branch, weight];
  }
  return best;
}

function weightOf(body: Body): number {
  let weight = weights.get(body);
  if (weight === undefined) weights.set(body, (weight = exitWeight(body) ?? contentWeight(body)));
  return weight;
}

function exitWeight({ statements }: Body): number | undefined {
  for (const statement of statements) {
    if (statement.kind === 'break' || statement.kind === 'continue') return GIVES_UP;
    if ((statement.kind !== 'output' && statement.kind !== 'do') || statement.value.kind !== 'call') continue;
    const callee = dottedName(statement.value.callee) ?? '';
    if (callee.startsWith('exceptions.') && callee !== 'exceptions.warn') return RAISES;
    if (callee === 'return' && statement.value.args.every(({ value }) => isEmpty(value))) return GIVES_UP;
  }
  return undefined;
}

function isEmpty(node: Expression): boolean {
  if (node.kind === 'literal') return node.value === null || node.value === '';
  return node.kind === 'list' ? node.items.length === 0 : node.kind === 'dict' && node.entries.length === 0;
}

function contentWeight({ statements }: Body): number {
  let weight = 0;
  walk(
    statements,
    (expression) => {
      if (expression.kind === 'call') weight += isLogging(expression.callee) ? 0 : CALL_WEIGHT;
      else if (expression.kind === 'name') weight += CALL_WEIGHT / 10;
    },
    (statement) => {
      weight += statement.kind === 'text' ? statement.text.trim().length : 1;
    },
  );
  return weight;
}

function isLogging(callee: Expression): boolean {
  return ['log', 'print', 'exceptions.warn'].includes(dottedName(callee) ?? '');
}
