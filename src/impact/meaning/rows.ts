import { isRealTable } from '../../lineage/collapse';
import type { Input, Scope } from '../../lineage/types';
import type * as tree from '../../syntax/tree';
import type { Span } from '../../text/span';
import { expressionTerm, flatten, holeTerm, keyTerm, optionalTerm, orderTerm } from './expressions';
import { once, type Scribe } from './scribe';
import type { Clause, Term } from './terms';
import { isUnsettled, settleRecursion } from './recursion';
import { boundValue, computeValue, joinedInputs, tableTerm, valueOf } from './values';

/** Which rows a scope has. For a write, which rows it adds, changes or removes. */
export function rowsOf(scribe: Scribe, scope: Scope): Term {
  settleIfRecursive(scribe, scope);
  return once(
    scribe,
    scribe.rows,
    scope,
    () => 'rows',
    () => withGaps(scribe, scope, computeRows(scribe, scope)),
  );
}

export function settleIfRecursive(scribe: Scribe, scope: Scope): void {
  if (!isUnsettled(scribe, scope)) return;
  settleRecursion(
    scribe,
    scope,
    () => computeRows(scribe, scope),
    (column) => computeValue(scribe, column),
  );
}

function computeRows(scribe: Scribe, scope: Scope): Term {
  const { terms } = scribe;
  const { node } = scope;
  if (scope.kind === 'table') return isRealTable(scope) ? tableTerm(scribe, scope, null) : storedRows(scribe, scope);
  const input = inputRowsOf(scribe, scope);
  const of = (expression: tree.Expression): Term => expressionTerm(scribe, scope, expression);
  switch (node?.kind) {
    case 'select':
      return limited(scribe, scope, node, selectRows(scribe, scope, node, input));
    case 'set':
      return limited(scribe, scope, node, setRows(scribe, scope, node));
    case 'values':
      return limited(scribe, scope, node, terms.node(`values ${node.rows.length}`));
    case 'update':
    case 'delete':
      return limited(scribe, scope, node, input);
    case 'function':
      return terms.node(`function ${node.ordinality !== undefined}`, [of(node.call), input]);
    case 'pivot':
      return terms.node('pivot', [
        input,
        groupClause(scribe, scope, node.span),
        ...(node.values ?? []).map(({ expression }) => of(expression)),
      ]);
    case 'unpivot': {
      const cells = node.includeNulls ? [] : node.groups.flatMap(({ columns }) => columns.map(of));
      return terms.node(`unpivot ${node.groups.map(({ label }) => label).join()}`, [input, ...cells]);
    }
    case 'match': {
      const keys = [...node.partitionBy, ...node.definitions].map(of);
      return terms.node(`match ${node.allRows} ${node.pattern}`, [
        input,
        ...keys,
        orderTerm(scribe, scope, node.orderBy),
      ]);
    }
    case 'merge':
      return mergeRows(scribe, scope, node, input);
    case 'insert':
      return insertRows(scribe, scope, node, input);
    default:
      return input;
  }
}

/** The rows after FROM and WHERE. */
export function inputRowsOf(scribe: Scribe, scope: Scope): Term {
  return once(
    scribe,
    scribe.inputRows,
    scope,
    () => 'input',
    () => {
      const { node } = scope;
      const where =
        node?.kind === 'select' || node?.kind === 'update' || node?.kind === 'delete' ? node.where : undefined;
      return filtered(scribe, scope, joinedRows(scribe, scope), where);
    },
  );
}

function joinedRows(scribe: Scribe, scope: Scope): Term {
  const { terms } = scribe;
  const inputs = joinedInputs(scope);
  // An INSERT looks at the rows already there only to settle conflicts.
  const sides = scope.node?.kind === 'insert' && scope.kind === 'target' ? inputs.slice(0, 1) : inputs;
  const parts = sides.flatMap((input) => {
    const rows = rowsOf(scribe, input.scope);
    const modifiers = input.node?.kind === 'table' ? input.node.modifiers : undefined;
    const read = modifiers ? terms.node(modifiers, [rows]) : rows;
    return input.join ? [read, joinClause(scribe, scope, input)] : [read];
  });
  const [only] = parts;
  return only !== undefined && parts.length === 1 ? only : terms.node('from', parts);
}

function joinClause(scribe: Scribe, scope: Scope, { join, span }: Input): Term {
  const { terms } = scribe;
  const node = join?.node;
  const merges = node?.using !== undefined || node?.natural === true;
  const keys = merges
    ? (join?.keys ?? []).map(({ left, right }) =>
        terms.set(
          '=',
          [left, right].map((side) => boundValue(scribe, scope, side)),
        ),
      )
    : [];
  const unknownKeys = node?.natural
    ? scope.rowSources.filter((edge) => edge.column.wildcard && edge.span === node.span)
    : [];
  const conditions = [
    ...keys,
    ...unknownKeys.map((edge) => boundValue(scribe, scope, edge)),
    ...conjuncts(scribe, scope, node?.on),
    ...conjuncts(scribe, scope, node?.match),
  ];
  const type = node?.type === 'comma' || node?.type === 'cross' ? 'inner' : (node?.type ?? 'inner');
  return terms.clause('join', [terms.node(type), ...conditions], scribe.lineOf(node?.span ?? span));
}

function conjuncts(scribe: Scribe, scope: Scope, condition: tree.Expression | undefined): Term[] {
  return flatten('and', condition ? [condition] : []).map((term) =>
    scribe.terms.at(expressionTerm(scribe, scope, term), scribe.lineOf(term.span)),
  );
}

function filtered(scribe: Scribe, scope: Scope, rows: Term, condition: tree.Expression | undefined): Term {
  return condition ? narrowed(scribe, rows, 'filter', conjuncts(scribe, scope, condition), condition.span) : rows;
}

function narrowed(scribe: Scribe, rows: Term, clause: Clause, parts: readonly Term[], span: Span): Term {
  return scribe.terms.node('then', [rows, scribe.terms.clause(clause, parts, scribe.lineOf(span))]);
}

function selectRows(scribe: Scribe, scope: Scope, select: tree.Select, input: Term): Term {
  const { terms } = scribe;
  const { hierarchy, distinctOn } = select;
  let rows = input;
  if (hierarchy) {
    const conditions = [hierarchy.startWith, hierarchy.connectBy].map((part) => optionalTerm(scribe, scope, part));
    rows = narrowed(scribe, rows, 'join', [terms.node('connect by', conditions)], hierarchy.connectBy.span);
  }
  if (scope.grouped) rows = terms.node('then', [rows, groupClause(scribe, scope, select.groupBy?.span ?? select.span)]);
  rows = filtered(scribe, scope, filtered(scribe, scope, rows, select.having), select.qualify);
  if (distinctOn) {
    const keys = distinctOn.map((key) => keyTerm(scribe, scope, key));
    return narrowed(scribe, rows, 'distinct', [...keys, orderTerm(scribe, scope, select.orderBy ?? [])], select.span);
  }
  return select.distinct ? narrowed(scribe, rows, 'distinct', distinctValues(scribe, scope), select.span) : rows;
}

function distinctValues(scribe: Scribe, { columns }: Scope): Term[] {
  return [...new Set(columns.map((column) => valueOf(scribe, column)))];
}

function groupClause(scribe: Scribe, scope: Scope, span: Span): Term {
  const groupBy = scope.node?.kind === 'select' ? scope.node.groupBy : undefined;
  const keyOf = (key: tree.Expression): Term =>
    key.kind === 'operation' && /^(rollup|cube|grouping sets|row)$/.test(key.operator)
      ? scribe.terms.node(key.operator, key.operands.map(keyOf))
      : keyTerm(scribe, scope, key);
  const keys = groupBy?.items.length
    ? groupBy.items.map(keyOf)
    : (scope.groupKeys ?? []).map((key) => ('scope' in key ? valueOf(scribe, key) : keyOf(key)));
  return scribe.terms.clause('grouping', [...new Set(keys)], scribe.lineOf(span));
}

function setRows(scribe: Scribe, scope: Scope, { operator, all, span }: tree.SetOperation): Term {
  const { terms } = scribe;
  const branches = scope.inputs.filter(({ use }) => use === 'branch').map((input) => input.scope);
  const rows = terms.node(
    `${operator} ${all && operator !== 'union'}`,
    branches.map((branch) => rowsOf(scribe, branch)),
  );
  if (operator === 'union' && all) return rows;
  const subtracted = operator === 'except' ? branches.slice(1) : [];
  const compared = scope.columns.map((column, position) =>
    terms.node(
      'compared',
      [column, ...subtracted.flatMap((branch) => branch.columns.slice(position, position + 1))].map((each) =>
        valueOf(scribe, each),
      ),
    ),
  );
  return narrowed(scribe, rows, 'distinct', compared, span);
}

function limited(scribe: Scribe, scope: Scope, { orderBy, limit }: tree.Ordering, rows: Term): Term {
  const [first, second] = joinedInputs(scope);
  const inherited = first && !second ? scribe.orders.get(first.scope) : undefined;
  const order = orderBy?.length ? orderTerm(scribe, scope, orderBy) : inherited;
  if (order !== undefined) scribe.orders.set(scope, order);
  if (!limit) return rows;
  const bounds = [limit.count, limit.offset].map((bound) => optionalTerm(scribe, scope, bound));
  const kept = scribe.terms.node(`keep ${limit.modifiers ?? ''}`, order === undefined ? bounds : [...bounds, order]);
  return narrowed(scribe, rows, 'limit', [kept], limit.span);
}

function mergeRows(scribe: Scribe, scope: Scope, merge: tree.Merge, input: Term): Term {
  const { terms } = scribe;
  const keys = merge.using
    ? scope.rowSources.filter(({ role }) => role === 'join').map((edge) => boundValue(scribe, scope, edge))
    : [];
  const matched = narrowed(
    scribe,
    input,
    'join',
    [...keys, ...conjuncts(scribe, scope, merge.on)],
    merge.on?.span ?? merge.span,
  );
  const clauses = merge.clauses.map(({ when, condition, action }) =>
    terms.set(`${when} ${action.kind}`, conjuncts(scribe, scope, condition)),
  );
  return narrowed(scribe, matched, 'filter', [terms.node('when', clauses)], merge.clauses[0]?.span ?? merge.span);
}

function insertRows(scribe: Scribe, scope: Scope, insert: tree.Insert, input: Term): Term {
  const { targets, upsert } = insert;
  const conditions = [...targets.map(({ when }) => when), upsert?.where, ...(upsert?.keys ?? [])].filter(
    (part) => part !== undefined,
  );
  if (conditions.length === 0 && !upsert) return input;
  const keyValues = scope.columns.filter(({ key }) =>
    upsert?.keys.some((each) => each.kind === 'column' && each.name[0]?.key === key),
  );
  const parts = [
    ...conditions.map((part) => expressionTerm(scribe, scope, part)),
    ...keyValues.map((column) => valueOf(scribe, column)),
  ];
  return narrowed(
    scribe,
    input,
    'filter',
    [scribe.terms.node(`first ${insert.first}`, parts)],
    conditions[0]?.span ?? insert.span,
  );
}

/** A temporary table's rows: those of each write that adds or removes some, in order. */
function storedRows(scribe: Scribe, scope: Scope): Term {
  const writes = scope.inputs.map((input) => input.scope).filter(changesRows);
  const parts = writes.map((write) => {
    const rows = rowsOf(scribe, write);
    return write.node?.kind === 'delete' ? scribe.terms.node('delete', [rows]) : rows;
  });
  const [only] = parts;
  return only !== undefined && parts.length === 1 ? only : scribe.terms.node('stored', parts);
}

/** An UPDATE leaves the rows as they are, and bare DDL has none. */
export function changesRows({ node, inputs }: Scope): boolean {
  if (node?.kind === 'update' || node?.kind === 'alter') return node.kind === 'alter' && inputs.length > 0;
  return (
    node?.kind !== 'create' ||
    node.query !== undefined ||
    node.location !== undefined ||
    node.from?.some(({ how }) => how === 'clone') === true
  );
}

/** Text that was not analysed could do anything to the rows, so an edit of it counts. */
function withGaps(scribe: Scribe, scope: Scope, rows: Term): Term {
  const holes =
    scope.kind === 'gap'
      ? scope.gaps.map(({ hole }) => hole)
      : scope.node?.kind === 'select'
        ? scope.node.clauseHoles
        : undefined;
  const hidden = (holes ?? []).flatMap((hole) => (hole === undefined ? [] : [holeTerm(scribe, hole)]));
  return hidden.length > 0 ? scribe.terms.node('with gaps', [rows, ...hidden]) : rows;
}
