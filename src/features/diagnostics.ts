import type { FileParams, Location, Range } from '../protocol';
import { uniqueBy } from '../support/collections';
import { LineIndex } from '../text/line-index';
import type { Problem } from '../text/problem';
import { isVirtual } from '../workspace';
import type { Context } from './context';
import { rangeOf } from './document';
import { filesWithBreaks, impactDiagnostics } from './impact/diagnostics';

export interface Diagnostic {
  readonly range: Range;
  readonly severity: 'error' | 'warning' | 'info' | 'hint';
  readonly code: string;
  readonly message: string;
  readonly related?: readonly { readonly location: Location; readonly message: string }[];
}

const GAP_CODES: ReadonlySet<string> = new Set(['syntax', 'unsupported', 'dynamic']);
const MAX_DIAGNOSTICS = 200;

/** Text that was not understood. The fault may be ours, so it is never shown as an error. */
export function isGap({ code }: Pick<Problem, 'code'>): boolean {
  return GAP_CODES.has(code);
}

/** A file's problems. Gaps are hints, and only in open files. */
export function diagnostics(context: Context, { uri }: FileParams): Diagnostic[] {
  const path = context.pathOf(uri);
  const open = context.workspace.openFiles().includes(path);
  const problems = problemsOf(context, path).filter((problem) => open || !isGap(problem));
  const lines = new LineIndex(problems.length > 0 ? (context.workspace.text(path) ?? '') : '');
  const own = problems.map((problem) => ({
    range: rangeOf(lines, problem.span),
    severity: severityOf(problem),
    code: problem.code,
    message: problem.message,
  }));
  const impact = impactDiagnostics(context, path, open);
  // A ref that an edit broke is both a problem and a finding, and only the finding can be accepted.
  const isFound = ({ range, message }: Diagnostic): boolean =>
    impact.some((each) => each.range.start.line === range.start.line && each.message.startsWith(message));
  return [...impact, ...own.filter((each) => !isFound(each))].slice(0, MAX_DIAGNOSTICS);
}

/** Each once, though a loop or a second rendering meets it again. */
export function problemsOf({ workspace }: Context, path: string): Problem[] {
  return uniqueBy(workspace.problemsIn(path), ({ span, message }) => `${span.start}:${message}`).sort(
    (a, b) => a.span.start - b.span.start,
  );
}

function severityOf(problem: Problem): Diagnostic['severity'] {
  if (isGap(problem)) return 'hint';
  // Our Jinja may differ from dbt's, so what it rejects is not certain to fail.
  return problem.severity === 'error' && problem.code.startsWith('jinja') ? 'warning' : problem.severity;
}

/** The URIs of all files that have a problem worth showing while they are closed. */
export function filesWithProblems(context: Context): string[] {
  const paths = new Set(context.workspace.problems().flatMap((problem) => (isGap(problem) ? [] : [problem.file])));
  return [...new Set([...paths, ...filesWithBreaks(context)])]
    .filter((path) => !isVirtual(path))
    .map((path) => context.uriOf(path));
}
