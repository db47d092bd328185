import type {
  AlterAction,
  Assignment,
  ColumnDefinition,
  CopyEnd,
  Expression,
  Insert,
  Merge,
  OrderItem,
  Ordering,
  Query,
  Relation,
  Select,
  SelectItem,
  Statement,
  WindowSpecification,
} from './tree';

export type SyntaxNode = Statement | Query | Relation | Expression;

type Children = SyntaxNode | undefined | readonly Children[];

/** Visits the statements, queries, relations and expressions directly inside a node. */
export function forEachChild(node: SyntaxNode, visit: (child: SyntaxNode) => void): void {
  visitAll(childrenOf(node), visit);
}

function visitAll(children: Children, visit: (child: SyntaxNode) => void): void {
  if (children === undefined) return;
  if ('kind' in children) visit(children);
  else for (const child of children) visitAll(child, visit);
}

function childrenOf(node: SyntaxNode): Children {
  switch (node.kind) {
    case 'operation':
      return node.operands;
    case 'call':
      if (!isFunctionCall(node)) return node.arguments;
      return [node.arguments.map(({ value }) => value), expressionsOf(node.orderBy), node.filter, inWindow(node.over)];
    case 'case':
      return [node.operand, node.branches.map(({ when, then }) => [when, then]), node.otherwise];
    case 'access':
      return [node.base, node.steps.filter((step) => typeof step !== 'string')];
    case 'cast':
      return node.operand;
    case 'lambda':
      return node.body;
    case 'star':
      return [node.of, node.exclude, node.replace?.map(({ expression }) => expression)];
    case 'subquery':
    case 'derived':
    case 'query':
      return node.query;
    case 'select':
      return inSelect(node);
    case 'set':
      return [node.branches, inOrdering(node)];
    case 'values':
      return [node.rows, inOrdering(node)];
    case 'with':
      return [node.with.ctes.map(({ query }) => query), node.body];
    case 'pipe':
      return [node.input, node.steps];
    case 'write':
      return node.statement;
    case 'function':
      return node.call;
    case 'joined':
      return [node.first, node.joins.map(({ relation, match, on }) => [relation, match, on])];
    case 'pivot':
      return [
        node.input,
        expressionsOf(node.aggregates),
        node.on,
        expressionsOf(node.values),
        node.valuesQuery,
        node.groupBy,
      ];
    case 'unpivot':
      return [node.input, node.groups.map(({ columns }) => columns)];
    case 'match':
      return [
        node.input,
        node.partitionBy,
        expressionsOf(node.orderBy),
        expressionsOf(node.measures),
        node.definitions,
      ];
    case 'insert':
      return inChange(node, inInsert(node));
    case 'update':
      return inChange(node, [node.target, inAssignments(node.assignments), node.from, node.where, inOrdering(node)]);
    case 'delete':
      return inChange(node, [node.targets, node.from, node.where, inOrdering(node)]);
    case 'merge':
      return inChange(node, inMerge(node));
    case 'create':
      return [inColumns(node.columns), node.query];
    case 'alter':
      return node.actions.map(inAlterAction);
    case 'copy':
      return [inCopyEnd(node.from), inCopyEnd(node.to)];
    case 'routine':
      return node.body;
    case 'block':
      return [node.expressions, node.body];
    case 'variable':
      return node.value;
    case 'dynamic':
      return node.text;
    default:
      return undefined;
  }
}

/** The statement CALL and a function call share a kind. Only the latter wraps its arguments. */
function isFunctionCall(node: Extract<SyntaxNode, { kind: 'call' }>): node is Extract<Expression, { kind: 'call' }> {
  const [first] = node.arguments;
  return first === undefined || !('kind' in first);
}

function expressionsOf(items: readonly (SelectItem | OrderItem)[] | undefined): Children {
  return items?.map(({ expression }) => expression);
}

function inWindow(window: WindowSpecification | undefined): Children {
  return window && [window.partitionBy, expressionsOf(window.orderBy)];
}

function inOrdering({ orderBy, limit }: Ordering): Children {
  return [expressionsOf(orderBy), limit?.count, limit?.offset];
}

function inSelect(select: Select): Children {
  const { hierarchy, groupBy, windows } = select;
  const head = [select.distinctOn, expressionsOf(select.items), select.from, select.where];
  const groups = [hierarchy?.startWith, hierarchy?.connectBy, groupBy?.items, select.having];
  const named = windows?.map(({ specification }) => inWindow(specification));
  return [head, groups, named, select.qualify, select.distributeBy, inOrdering(select)];
}

function inChange(change: Pick<Insert, 'with' | 'returning'>, own: Children): Children {
  return [change.with?.ctes.map(({ query }) => query), own, expressionsOf(change.returning?.items)];
}

function inInsert({ targets, source, upsert }: Insert): Children {
  const inTargets = targets.map(({ when, into, partition, values }) => [
    when,
    into.kind === 'table' ? into : undefined,
    partition?.map(({ value }) => value),
    values,
  ]);
  return [inTargets, source, upsert && [upsert.keys, inAssignments(upsert.assignments), upsert.where]];
}

function inMerge({ target, source, on, clauses }: Merge): Children {
  const inClauses = clauses.map(({ condition, action }) => [
    condition,
    action.kind === 'update' ? inAssignments(action.assignments) : action.kind === 'insert' ? action.values : undefined,
  ]);
  return [target, source, on, inClauses];
}

function inAssignments(assignments: readonly Assignment[]): Children {
  return assignments.map(({ targets, value }) => [targets, value]);
}

function inColumns(columns: readonly ColumnDefinition[] | undefined): Children {
  return columns?.map(({ generated }) => generated);
}

function inAlterAction(action: AlterAction): Children {
  if (action.kind === 'add-column') return action.column.generated;
  return action.kind === 'replace-columns' ? inColumns(action.columns) : undefined;
}

function inCopyEnd(end: CopyEnd): Children {
  return end.kind === 'query' ? end.query : undefined;
}
