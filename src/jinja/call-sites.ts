import type { Argument } from './syntax/tree';
import { dottedName, walk } from './syntax/walk';
import type { CallArgument, CallSite, Template } from './types';
import { WholeFloat } from './value';

/** Every call of a plain or dotted name, in order, including those in untaken branches and in macro bodies. */
export function callSites(template: Template): CallSite[] {
  const sites: CallSite[] = [];
  walk(template.body, (expression) => {
    if (expression.kind !== 'call') return;
    const callee = dottedName(expression.callee);
    if (callee === undefined) return;
    sites.push({
      callee,
      span: { start: expression.start, end: expression.end },
      calleeSpan: { start: expression.callee.start, end: expression.callee.end },
      args: expression.args.map(describeArgument),
    });
  });
  return sites.sort((a, b) => a.span.start - b.span.start);
}

function describeArgument({ keyword, value }: Argument): CallArgument {
  const span = { start: value.start, end: value.end };
  if (value.kind !== 'literal') return { keyword, span };
  return { keyword, span, literal: value.value instanceof WholeFloat ? value.value.value : value.value };
}
