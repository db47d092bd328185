import type * as tree from '../syntax/tree';
import { isOpen } from './columns';
import { addItem, newFrame, type Context } from './context';
import { spanOfName } from './from';
import { addInput, newScope } from './nodes';
import { traceQuery } from './query';
import { traceSelectItems } from './select-items';
import { readTable } from './table-scope';
import {
  declaredNames,
  feedByName,
  feedByPosition,
  finishWrite,
  newTarget,
  targetColumn,
  writtenColumn,
} from './target';
import type { Scope } from './types';

export function traceCopy(context: Context, copy: tree.Copy): void {
  const { tables } = context.tracer.session;
  const { to } = copy;
  const source = traceSource(context, copy);
  if (to.kind === 'client' || to.kind === 'query') {
    if (source) context.statement.outputs.push({ operation: 'select', scope: source, replaces: false });
    return;
  }
  const target =
    to.kind === 'table'
      ? newTarget(context, tables.named(to.name, 'write'), spanOfName(to.name, copy), copy)
      : newTarget(context, tables.location(to.location), to.location.span, copy);
  const listed = to.kind === 'table' ? to.columns?.map((name) => writtenColumn(context, target, name)) : undefined;
  const given = source && !isOpen(source) ? source.columns.length : undefined;
  const columns =
    listed ??
    declaredNames(target)
      ?.slice(0, given)
      .map((name) => targetColumn(target, name, target.nameSpan ?? copy.span));
  const input = source && addInput(target, source, 'from', source.span);
  if (input && columns) feedByPosition(columns, input);
  else if (input) feedByName(target, input);
  finishWrite(context, target, 'copy');
}

function traceSource(context: Context, copy: tree.Copy): Scope | undefined {
  const { tracer } = context;
  const { from } = copy;
  if (from.kind === 'client') return undefined;
  if (from.kind === 'query') return traceQuery(context, from.query);
  if (from.kind === 'location')
    return readTable(tracer, tracer.session.tables.location(from.location), from.location.span);
  const span = spanOfName(from.name, copy);
  const table = readTable(tracer, tracer.session.tables.named(from.name, 'read'), span);
  const frame = newFrame(context, newScope(context, 'select', copy.span, undefined));
  const input = addInput(frame.scope, table, 'from', span);
  addItem(frame, input, undefined);
  tracer.session.references.push({ kind: 'relation', span, scope: frame.scope, target: table, input });
  const expressions: tree.Expression[] = from.columns?.map((name) => ({
    kind: 'column',
    name: [name],
    span: name.span,
  })) ?? [{ kind: 'star', qualifier: [], span: { start: span.start, end: span.start } }];
  traceSelectItems(
    frame,
    expressions.map((expression) => ({ expression, span: expression.span })),
  );
  return frame.scope;
}
