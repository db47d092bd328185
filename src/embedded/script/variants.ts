import type { Part } from '../parts';
import type { Declaration } from '../types';
import { type Calls, type Closure, Evaluation } from './evaluation';
import type { Imports } from './imports';
import type { CodeModule, Site, Term } from './terms';

/** One of the strings that a site may make. */
export interface Variant {
  readonly parts: readonly Part[];
  readonly evaluation: Evaluation;
  /** The outermost call whose arguments were assumed. */
  readonly caller: Declaration | undefined;
}

export interface Caller extends Site {
  readonly module: CodeModule;
}

export interface VariantSearch {
  readonly imports: Imports;
  /** Whether arguments could make this string tell more. */
  wantsArguments(variant: Variant): boolean;
  /** Calls among which to look for those of a function. */
  callsNear(callee: Closure): readonly Caller[];
}

const MAX_OPTIONS = 12;
const MAX_CALLER_DEPTH = 3;
const MAX_VARIANTS = 400;

/** The strings that a term makes, for each option of its choices and each caller of the functions around it. */
export function variantsOf(term: Term, module: CodeModule, search: VariantSearch): Variant[] {
  const variants: Variant[] = [];
  const explore = (assumed: Calls, caller: Declaration | undefined): void => {
    const own = optionsOf({ term, module }, search.imports, assumed, caller);
    const wanting =
      assumed.size < MAX_CALLER_DEPTH && variants.length < MAX_VARIANTS
        ? own.find((variant) => search.wantsArguments(variant))
        : undefined;
    for (const callee of new Map(wanting?.evaluation.needed.map((needed) => [needed.term, needed])).values()) {
      const callers = callersOf(callee, search);
      for (const call of callers) {
        const args =
          call.term.kind === 'call' ? call.term.args.map((argument) => ({ term: argument, module: call.module })) : [];
        explore(new Map(assumed).set(callee.term, args), { path: call.module.path, owner: call.owner });
      }
      if (callers.length > 0) return;
    }
    variants.push(...own);
  };
  explore(new Map(), undefined);
  return variants;
}

function optionsOf(closure: Closure, imports: Imports, assumed: Calls, caller: Declaration | undefined): Variant[] {
  const variants: Variant[] = [];
  for (let option = 0, count = 1; option < Math.min(count, MAX_OPTIONS); option++) {
    const evaluation = new Evaluation(imports, closure.module, option, assumed);
    variants.push({ parts: evaluation.parts(closure), evaluation, caller });
    count = Math.max(count, evaluation.options);
  }
  return variants;
}

function callersOf(callee: Closure, search: VariantSearch): Caller[] {
  return search.callsNear(callee).filter(({ term, module }) => {
    if (term.kind !== 'call') return false;
    const { callees } = search.imports;
    if (!callees.has(term))
      callees.set(
        term,
        new Evaluation(search.imports, module, 0, new Map()).resolve({ term: term.callee, module }).term,
      );
    return callees.get(term) === callee.term;
  });
}

export function callsIn(module: CodeModule): Caller[] {
  return module.calls.map((site) => ({ ...site, module }));
}
