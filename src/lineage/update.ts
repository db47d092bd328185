import type * as tree from '../syntax/tree';
import { addItem, innerContext, newFrame, qualifierOf, type Context, type Frame } from './context';
import { findItem } from './dotted-name';
import { traceRowClause, traceValue } from './expression';
import { findCte, spanOfName, traceFrom } from './from';
import { addInput, newScope } from './nodes';
import { traceQuery } from './query';
import { traceOrdering } from './select';
import { tableScope } from './table-scope';
import { feedByPosition, finishWrite, newTarget, writtenColumn } from './target';
import type { Input, Scope, Table } from './types';

export function traceUpdate(context: Context, update: tree.Update): Frame | undefined {
  const { target, from, assignments } = update;
  const named = target.kind === 'table' ? [target] : assignedTables(target, assignments);
  const joined = target.kind === 'table' ? [from] : [target, from];
  return traceRowChange(context, update, named, joined, (frame, isFirst) => {
    const own = assignments.filter((each) => named.length === 1 || isAssignedIn(frame, each, isFirst));
    traceAssignments(frame, own);
  });
}

export function traceDelete(context: Context, statement: tree.Delete): Frame | undefined {
  return traceRowChange(context, statement, statement.targets, [statement.from], () => undefined);
}

/** MySQL can change several tables at once. Each is traced as if it were the only one. */
function traceRowChange(
  context: Context,
  statement: tree.Update | tree.Delete,
  targets: readonly tree.TableRelation[],
  relations: readonly (tree.Relation | undefined)[],
  traceWrites: (frame: Frame, isFirst: boolean) => void,
): Frame | undefined {
  const joined = relations.filter((relation) => relation !== undefined);
  const frames = targets.map((written, position) => {
    const frame = openRowChange(context, statement, written, joined);
    traceWrites(frame, position === 0);
    traceRowClause(frame, statement.where, 'filter');
    traceOrdering(frame, statement);
    return frame;
  });
  for (const { scope } of frames) finishWrite(context, scope, statement.kind);
  return frames.at(-1);
}

/** A frame whose scope is the write, and whose items are the target as it was and the tables joined to it. */
export function openRowChange(
  context: Context,
  statement: tree.Statement,
  written: tree.TableRelation,
  joined: readonly tree.Relation[],
): Frame {
  const { tracer } = context;
  const inFrom = written.alias ? undefined : joined.flatMap(tablesIn).find((each) => standsFor(each, written));
  const relation = inFrom ?? written;
  const cte = relation.name.length === 1 ? findCte(context.ctes, relation.name[0]?.key ?? '') : undefined;
  const table = cte ? tableBehind(cte) : tracer.session.tables.named(relation.name, 'write');
  const wasRead = table?.read === true;
  const nameSpan = spanOfName(relation.name, relation);
  const target = table
    ? newTarget(context, table, nameSpan, statement)
    : newScope(context, 'select', statement.span, statement);
  const frame = newFrame(context, target);
  if (!inFrom) {
    const before = cte ?? (table && tableScope(tracer, table, nameSpan));
    const input = before && addInput(target, before, 'self', relation.span, relation, relation.alias?.name);
    if (input) addItem(frame, input, qualifierOf(input)?.key);
  }
  for (const each of joined) traceFrom(frame, each);
  if (inFrom && table && !cte) markAsTarget(target, inFrom, table, wasRead);
  return frame;
}

/** The target named again in FROM is written, not read, unless another item reads the same table. */
function markAsTarget(target: Scope, relation: tree.TableRelation, table: Table, wasRead: boolean): void {
  const own = target.inputs.find((input) => input.node === relation);
  if (own) Object.assign(own, { use: 'self' } satisfies Partial<Input>);
  const reads = (input: Input): boolean => input !== own && input.scope.kind === 'table' && input.scope.table === table;
  table.read = wasRead || target.statement.scopes.some((scope) => scope.inputs.some(reads));
}

function standsFor(candidate: tree.TableRelation, { name }: tree.TableRelation): boolean {
  if (candidate.alias?.name && name.length === 1 && candidate.alias.name.key === name[0]?.key) return true;
  const shorter = Math.min(candidate.name.length, name.length);
  const tail = candidate.name.slice(-shorter);
  return !candidate.alias && name.slice(-shorter).every(({ key }, position) => key === tail[position]?.key);
}

function tablesIn(relation: tree.Relation): tree.TableRelation[] {
  if (relation.kind === 'table') return [relation];
  return relation.kind === 'joined'
    ? [relation.first, ...relation.joins.map((join) => join.relation)].flatMap(tablesIn)
    : [];
}

/** T-SQL writes through a CTE to the table under it. */
function tableBehind(cte: Scope): Table | undefined {
  const reached = new Set([cte]);
  for (const scope of reached) {
    if (scope.table) return scope.table;
    const first = scope.inputs.find(({ use }) => use === 'from');
    if (first) reached.add(first.scope);
  }
  return undefined;
}

/** The tables of a joined target that SET names, each as a reference to its alias. */
function assignedTables(target: tree.Relation, assignments: readonly tree.Assignment[]): tree.TableRelation[] {
  const names = tablesIn(target).flatMap((table) => table.alias?.name ?? table.name.slice(-1));
  const qualifiers = new Set(assignments.map(({ targets }) => targets[0]?.name.at(-2)?.key ?? names[0]?.key));
  const assigned = names.filter(({ key }) => qualifiers.has(key));
  return (assigned.length > 0 ? assigned : names.slice(0, 1)).map((name) => ({
    kind: 'table',
    name: [name],
    span: name.span,
  }));
}

function isAssignedIn(frame: Frame, { targets }: tree.Assignment, isFirst: boolean): boolean {
  const name = targets[0]?.name ?? [];
  return name.length < 2 ? isFirst : findItem(frame, name.slice(-2), 1)?.input.use === 'self';
}

export function traceAssignments(frame: Frame, assignments: readonly tree.Assignment[]): void {
  const { context, scope: target } = frame;
  for (const { targets, value } of assignments) {
    const values = targets.length > 1 && value.kind === 'operation' && value.operator === 'row' ? value.operands : [];
    const columns = targets.flatMap(({ name }, position) => {
      const written = assignedPart(frame, name);
      return written ? [writtenColumn(context, target, written, values[position] ?? value)] : [];
    });
    if (columns.length > 1 && value.kind === 'subquery') {
      const row = traceQuery(innerContext(frame, 'subquery', true), value.query);
      const input = addInput(target, row, 'value', value.span, value);
      feedByPosition(columns, input);
      for (const column of columns) (column.subqueries ??= []).push(input);
    } else {
      columns.forEach((column, position) => traceValue(frame, column, values[position] ?? value));
    }
  }
}

/** The column in `t.column`, `column.field` or `t.column.field`; none for a variable. */
function assignedPart(frame: Frame, name: readonly tree.Identifier[]): tree.Identifier | undefined {
  if (name[0]?.text.startsWith('@')) return undefined;
  for (let length = name.length - 1; length >= 1; length--) if (findItem(frame, name, length)) return name[length];
  const isTable = name[0]?.key === frame.scope.table?.name.name.key;
  return frame.context.tracer.session.dialect.semantics.dottedFields && !isTable ? name[0] : name.at(-1);
}
