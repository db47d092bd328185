import { callSites, parseTemplate, render, type CallSite, type Rendered, type Template } from '../../jinja';
import type { Fragment } from '../../text/fragment';
import { spanContains, type Span } from '../../text/span';
import { UNKNOWN_TYPE } from '../context/column';
import { missingPackage } from '../context/macros';
import { NodeContext } from '../context/node-context';
import { refer } from '../context/references';
import { hooksOf, nodeConfig } from '../nodes/config';
import { nodeTemplate } from '../nodes/inline-config';
import type { Request } from '../nodes/resolve';
import type { Variant } from '../types';
import { gapProblem, literalRequest, type Draft } from './draft';

const CHANGES_DATA =
  /^(\s|--.*|\/\*[^]*?\*\/)*(insert|update|delete|merge|truncate|create\s+(or\s+replace\s+)?(table|view))\b/i;

export function renderTemplate(context: NodeContext): Draft {
  const { host, root, entry } = context;
  const template = nodeTemplate(host, entry);
  const config = nodeConfig(host, root, entry.id);
  const variants: Variant[] = [{ kind: 'full', fragment: renderIn(context, template) }];
  const otherContexts: NodeContext[] = [];
  if (context.askedIfBuilt && context.problems.some(({ code }) => code === 'jinja')) {
    // Models that hold history often refuse a full refresh by raising an error.
    const first = new NodeContext(host, root, entry, 'first');
    variants[0] = { kind: 'full', fragment: renderIn(first, template) };
    otherContexts.push(first);
    context.problems.length = 0;
  }
  if (context.askedIfBuilt && config.materialized === 'incremental') {
    const incremental = new NodeContext(host, root, entry, 'incremental');
    const fragment = renderIn(incremental, template);
    otherContexts.push(incremental);
    if (fragment.sql !== variants[0]?.fragment.sql) variants.push({ kind: 'incremental', fragment });
  }
  const hooks = hooksOf(config);
  const configCall = hooks.length > 0 ? callSites(template).find(({ callee }) => callee === 'config') : undefined;
  const configSpan = configCall?.calleeSpan ?? { start: 0, end: 0 };
  for (const hook of hooks) variants.push(...hookVariant(context, hook, configSpan));
  return { variants, otherContexts, calls: () => callSites(template) };
}

function renderIn(context: NodeContext, template: Template): Fragment {
  const rendered = render(template, context.options);
  report(context, rendered);
  if (!rendered.complete) {
    // dbt may take a branch that this render could not decide on.
    const passedOver = rendered.undecided.length > 0 ? rendered.skipped : [];
    for (const site of callSites(template)) {
      const request = passedOver.some((span) => spanContains(span, site.span)) ? literalRequest(site) : undefined;
      for (const likely of request ? [request] : sourcesNamedIn(context, site)) refer(context, likely, site.span, true);
    }
  }
  return rendered.fragment;
}

/** Packages often take a source and its table as two strings. When the macro is not at hand, that is all there is to go by. */
function sourcesNamedIn(context: NodeContext, { callee, args }: CallSite): Request[] {
  const [owner = '', macro] = callee.split('.');
  if (macro === undefined || context.options.globals(owner) !== undefined || !missingPackage(context, owner)) return [];
  const texts = args.flatMap(({ literal }) => (typeof literal === 'string' ? literal : []));
  return texts.flatMap((qualifier) => texts.map((name) => ({ kind: 'source', qualifier, name }) as const));
}

export function report(context: NodeContext, { fragment, problems, undecided }: Rendered, at?: Span): void {
  if (problems.length + undecided.length + fragment.holes.length === 0 && context.untypedColumn === undefined) return;
  const faulty = (span: Span): boolean =>
    problems.some((problem) => problem.span.start <= span.end && span.start <= problem.span.end);
  const found = [
    ...problems,
    ...fragment.holes.flatMap(({ source, reason, remedy }) =>
      faulty(source) ? [] : gapProblem(source, reason, remedy),
    ),
    ...undecided.map(({ span, reason, remedy }) => gapProblem(span, reason, remedy)),
  ];
  // A type that was asked for and never printed was used to decide something.
  if (context.untypedColumn !== undefined && !fragment.sql.toLowerCase().includes(UNKNOWN_TYPE)) {
    const reason = `The SQL depends on the type of ${context.untypedColumn}, which is not known.`;
    found.push(
      gapProblem(
        context.references[0]?.span ?? { start: 0, end: 0 },
        reason,
        'Give it a data_type in YAML, or run "dbt docs generate".',
      ),
    );
  }
  context.problems.push(...found.map((problem) => (at ? { ...problem, span: at } : problem)));
}

/** Text that is not in the node's file maps, as a whole, to one place in it. */
export function relocated({ sql, holes }: Fragment, source: Span, macro?: string): Fragment {
  const mapping = { generated: { start: 0, end: sql.length }, source, verbatim: false, macro };
  return { sql, mappings: [mapping], holes: holes.map((hole) => ({ ...hole, source })) };
}

/** Grants, session settings and the like carry no lineage, and what goes wrong in them is no fault of the model's SQL. */
function hookVariant(model: NodeContext, hook: string, span: Span): Variant[] {
  const context = new NodeContext(model.host, model.root, model.entry, 'full');
  context.enclosing.push(span);
  const { fragment, problems } = render(parseTemplate(hook), context.options);
  const changesData = CHANGES_DATA.test(fragment.sql);
  model.references.push(...context.references.filter(({ kind }) => changesData || kind !== 'this'));
  model.problems.push(...context.problems);
  // Only a note, since an adapter may bring macros that are not known here.
  const missing = problems.find(({ message }) => message.endsWith('" is not defined.'));
  if (missing) model.problems.push({ code: 'hook', severity: 'info', message: `In a hook: ${missing.message}`, span });
  return changesData ? [{ kind: 'hook', fragment: relocated(fragment, span) }] : [];
}
