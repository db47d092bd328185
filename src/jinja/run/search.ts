import type { Expression, StatementOf } from '../syntax/tree';
import { unknownIn } from '../unknown';
import { HostObject, TemplateError, type Value } from '../value';
import { lookUp } from './expressions';
import type { Run } from './run';
import type { Scope } from './scope';

type For = StatementOf<'for'>;

/**
 * A loop whose body is one `if` that starts by comparing the item's attributes with fixed texts. Macros look for a node
 * in dbt's graph this way, so most of a project's turns can be in such loops, and nearly all of those do nothing.
 */
export interface Search {
  /** What a turn prints when the `if` is not taken. */
  readonly idleText: string;
  readonly tests: readonly { readonly attribute: string; readonly wanted: Expression }[];
}

export function searchOf({ target, body }: For): Search | undefined {
  let idleText = '';
  let condition: Expression | undefined;
  for (const statement of body.statements) {
    if (statement.kind === 'text') idleText += statement.text;
    else if (condition || statement.kind !== 'if' || statement.branches.length !== 1) return undefined;
    else condition = statement.branches[0]?.condition;
  }
  const tests = leadingTests(condition, target);
  return tests.length > 0 ? { idleText, tests } : undefined;
}

export function leadingTests(condition: Expression | undefined, target: Expression): Search['tests'] {
  if (!condition || target.kind !== 'name') return [];
  const tests = conjuncts(condition).map((each) => testOf(each, target.name));
  const leading = tests.includes(undefined) ? tests.slice(0, tests.indexOf(undefined)) : tests;
  return leading.filter((test) => test !== undefined);
}

/** The texts that the first of the tests compare with, for as long as those are known. */
export function wantedTexts(run: Run, tests: Search['tests'], scope: Scope): string[] {
  const texts: string[] = [];
  for (const { wanted } of tests) {
    const text = wanted.kind === 'name' ? lookUp(run, wanted.name, scope) : wanted.kind === 'literal' && wanted.value;
    if (typeof text !== 'string' || unknownIn(text)) break;
    texts.push(text);
  }
  return texts;
}

/** The index of the first item, from `start` on, for which the `if` may be taken. */
export function nextMatch(run: Run, { tests }: Search, items: readonly Value[], start: number, scope: Scope): number {
  const texts = wantedTexts(run, tests, scope);
  let at = start;
  try {
    while (at < items.length && misses(items[at], tests, texts)) at++;
  } catch (error) {
    // A fault is left for the turn itself to report.
    if (!(error instanceof TemplateError)) throw error;
  }
  return at;
}

function misses(item: Value | undefined, tests: Search['tests'], texts: readonly string[]): boolean {
  if (!(item instanceof HostObject)) return false;
  for (let at = 0; at < texts.length; at++) {
    const found = item.get(tests[at]?.attribute ?? '');
    if (found !== texts[at]) return typeof found === 'string' && !unknownIn(found);
  }
  return false;
}

function conjuncts(node: Expression): Expression[] {
  return node.kind === 'and' ? [...conjuncts(node.left), ...conjuncts(node.right)] : [node];
}

function testOf(node: Expression, item: string): Search['tests'][number] | undefined {
  if (node.kind !== 'compare' || node.rest.length !== 1 || node.rest[0]?.operator !== '==') return undefined;
  const [{ first }, wanted] = [node, node.rest[0].right];
  if (first.kind !== 'attribute' || first.subject.kind !== 'name' || first.subject.name !== item) return undefined;
  const isFixed = wanted.kind === 'literal' || (wanted.kind === 'name' && ![item, 'loop'].includes(wanted.name));
  return isFixed ? { attribute: first.name, wanted } : undefined;
}
