import type { Expression, StatementOf } from '../syntax/tree';
import { walk } from '../syntax/walk';
import { HostObject, type Value } from '../value';
import { lookUp } from './expressions';
import type { Run } from './run';
import type { Scope } from './scope';
import { leadingTests, searchOf, wantedTexts, type Search } from './search';

type For = StatementOf<'for'>;

/** A search of `owner.member.values()` that loses nothing but white space when it sees only the items that match. */
interface Plan extends Search {
  readonly owner: string;
  readonly member: string;
}

export interface Shortlist {
  readonly items: Value[];
  /** White space, which stands for all that the other items would print. */
  readonly idleText: string;
}

const plans = new WeakMap<For, Plan | null>();

/**
 * The items that a loop is looking for, when their host can find them itself. The render then depends on those alone,
 * so a new model does not disturb every macro that looks one up in dbt's graph.
 */
export function shortlistOf(run: Run, statement: For, scope: Scope): Shortlist | undefined {
  if (statement.items.kind !== 'call') return undefined;
  let plan = plans.get(statement);
  if (plan === undefined) plans.set(statement, (plan = planOf(statement) ?? null));
  const owner = plan && lookUp(run, plan.owner, scope);
  if (!plan || !(owner instanceof HostObject) || !owner.search) return undefined;
  for (const [position, text] of wantedTexts(run, plan.tests, scope).entries()) {
    const items = owner.search(plan.member, plan.tests[position]?.attribute ?? '', text);
    if (items) return { items, idleText: plan.idleText };
  }
  return undefined;
}

function planOf(statement: For): Plan | undefined {
  const { items, condition, target, otherwise } = statement;
  const source = valuesOf(items);
  if (!source) return undefined;
  // A loop's own `if` drops items before they are counted.
  if (condition) return { ...source, idleText: '', tests: leadingTests(condition, target) };
  const search = searchOf(statement);
  return search?.idleText.trim() === '' && !otherwise && !countsTurns(statement) ? { ...source, ...search } : undefined;
}

function valuesOf(items: Expression): Pick<Plan, 'owner' | 'member'> | undefined {
  if (items.kind !== 'call' || items.args.length > 0) return undefined;
  const dict = items.callee.kind === 'attribute' && items.callee.name === 'values' ? items.callee.subject : undefined;
  if ((dict?.kind !== 'attribute' && dict?.kind !== 'item') || dict.subject.kind !== 'name') return undefined;
  const member = dict.kind === 'attribute' ? dict.name : dict.key.kind === 'literal' && dict.key.value;
  return typeof member === 'string' ? { owner: dict.subject.name, member } : undefined;
}

function countsTurns({ body }: For): boolean {
  let found = false;
  walk(body.statements, (expression) => (found ||= expression.kind === 'name' && expression.name === 'loop'));
  return found;
}
