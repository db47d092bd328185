import { callSites, parseTemplate, type CallSite } from '../../jinja';
import { flatten, lastBy, NONE } from '../../support/collections';
import type { Problem } from '../../text/problem';
import { spanContains, type Span } from '../../text/span';
import type { NodeContext } from '../context/node-context';
import { refer, requestOf } from '../context/references';
import type { Relation } from '../context/relation';
import type { Request } from '../nodes/resolve';
import type { AddedColumn, Rendering } from '../types';

/** A rendering, but for what its contexts have collected. */
export interface Draft extends Partial<Pick<Rendering, 'variants' | 'calls' | 'complete'>> {
  readonly otherContexts?: readonly NodeContext[];
}

export function finish(
  contexts: readonly NodeContext[],
  draft: Draft,
  addedColumns: readonly AddedColumn[] = NONE,
): Rendering {
  const { variants = NONE, calls = () => NONE, complete = true } = draft;
  for (const { whenFinished } of contexts) for (const giveBack of whenFinished) giveBack();
  const references = lastBy(
    flatten(contexts.map((context) => context.references)),
    ({ span, text }) => `${span.start} ${text}`,
  );
  const problems = innermost(
    lastBy(
      flatten(contexts.map((context) => context.problems)),
      ({ span, message }) => `${span.start} ${span.end} ${message}`,
    ),
  );
  return { variants, references, calls, addedColumns, complete: complete && problems.length === 0, problems };
}

/** A hole covers its whole tag, and the branch behind it the call in that tag; one of them is enough. */
function innermost(problems: readonly Problem[]): readonly Problem[] {
  if (problems.length < 2) return problems;
  const sorted = problems.toSorted(
    (left, right) => left.span.start - right.span.start || right.span.end - left.span.end,
  );
  return sorted.filter(({ span, message }, index) => {
    const next = sorted[index + 1];
    return next?.message !== message || !spanContains(span, next.span);
  });
}

export function gapProblem(span: Span, reason: string, remedy?: string): Problem {
  return { code: 'dynamic', severity: 'info', message: remedy ? `${reason} ${remedy}` : reason, span };
}

/** Resolves a call that YAML or Python writes without braces, such as `ref('orders')`. */
export function referTo(context: NodeContext, text: string, span: Span): Relation | undefined {
  const request = parseRequest(text);
  if (request) return refer(context, request, span);
  context.problems.push(gapProblem(span, 'This is not a ref(), source() or metric() of plain names.'));
  return undefined;
}

export function parseRequest(text: string): Request | undefined {
  return callSites(parseTemplate(text.includes('{{') ? text : `{{ ${text} }}`))
    .map(literalRequest)
    .find(Boolean);
}

export function literalRequest({ callee, args }: CallSite): Request | undefined {
  if (callee !== 'ref' && callee !== 'source' && callee !== 'metric') return undefined;
  if (args.some(({ literal }) => literal === undefined)) return undefined;
  const names = args.flatMap(({ keyword, literal }) => (keyword === undefined ? String(literal) : []));
  const version = args.find(({ keyword }) => keyword === 'v' || keyword === 'version')?.literal ?? undefined;
  return requestOf(callee, names, version === undefined ? undefined : String(version));
}
