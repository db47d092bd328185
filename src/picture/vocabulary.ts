import type { Card, CardEdge, Clause, Derivation, JoinType, ViewVerdict, ViewRole } from '../protocol/views';
import type { IconName } from './icons';

// The word, icon and colour of everything that the picture tells apart.

type Hue = 'blue' | 'cyan' | 'purple' | 'green' | 'orange' | 'yellow' | 'red' | 'grey';

export interface Look {
  readonly label: string;
  readonly icon: IconName;
  readonly hue: Hue;
}

const KINDS = new Map<string, Look>(
  Object.entries({
    table: { label: 'table', icon: 'table', hue: 'blue' },
    view: { label: 'view', icon: 'eye', hue: 'blue' },
    temporary: { label: 'temporary table', icon: 'watch', hue: 'grey' },
    cte: { label: 'CTE', icon: 'symbol-namespace', hue: 'purple' },
    subquery: { label: 'subquery', icon: 'symbol-array', hue: 'grey' },
    branch: { label: 'branch', icon: 'git-branch', hue: 'grey' },
    set: { label: 'set operation', icon: 'layers', hue: 'orange' },
    values: { label: 'values', icon: 'list-flat', hue: 'blue' },
    function: { label: 'table function', icon: 'symbol-method', hue: 'orange' },
    pivot: { label: 'pivot', icon: 'arrow-swap', hue: 'orange' },
    result: { label: 'result', icon: 'output', hue: 'green' },
    target: { label: 'target', icon: 'target', hue: 'green' },
    gap: { label: 'not analysed', icon: 'warning', hue: 'yellow' },
    statement: { label: 'statement', icon: 'code', hue: 'purple' },
    model: { label: 'model', icon: 'symbol-method', hue: 'blue' },
    source: { label: 'source', icon: 'database', hue: 'cyan' },
    seed: { label: 'seed', icon: 'list-flat', hue: 'cyan' },
    snapshot: { label: 'snapshot', icon: 'history', hue: 'blue' },
    analysis: { label: 'analysis', icon: 'telescope', hue: 'green' },
    test: { label: 'test', icon: 'beaker', hue: 'grey' },
    exposure: { label: 'exposure', icon: 'broadcast', hue: 'green' },
    metric: { label: 'metric', icon: 'graph-line', hue: 'green' },
    semantic_model: { label: 'semantic model', icon: 'symbol-structure', hue: 'green' },
    query: { label: 'query', icon: 'file-code', hue: 'green' },
    procedure: { label: 'procedure', icon: 'gear', hue: 'orange' },
    api: { label: 'API', icon: 'plug', hue: 'orange' },
    screen: { label: 'screen', icon: 'browser', hue: 'green' },
    dashboard: { label: 'dashboard', icon: 'dashboard', hue: 'green' },
    report: { label: 'report', icon: 'graph', hue: 'green' },
    notebook: { label: 'notebook', icon: 'notebook', hue: 'orange' },
    job: { label: 'job', icon: 'play-circle', hue: 'orange' },
    pipeline: { label: 'pipeline', icon: 'server-process', hue: 'orange' },
    ml_model: { label: 'ML model', icon: 'sparkle', hue: 'green' },
    file: { label: 'file', icon: 'file', hue: 'cyan' },
    stage: { label: 'stage', icon: 'cloud', hue: 'cyan' },
    external: { label: 'external', icon: 'globe', hue: 'grey' },
    folder: { label: 'folder', icon: 'folder', hue: 'grey' },
    schema: { label: 'schema', icon: 'folder-library', hue: 'grey' },
  } satisfies Record<string, Look>),
);

export function lookOf(kind: string): Look {
  const known = KINDS.get(kind.replace(/[- ]/g, '_'));
  if (known) return known;
  const label = kind.replace(/[-_]/g, ' ');
  const family = KINDS.get(label.split(' ').at(-1) ?? '');
  return { icon: 'package', hue: 'grey', ...family, label };
}

export const DERIVATIONS: Readonly<Record<Derivation, Look>> = {
  source: { label: 'source column', icon: 'circle-small-filled', hue: 'grey' },
  copied: { label: 'copied', icon: 'arrow-small-right', hue: 'grey' },
  renamed: { label: 'renamed', icon: 'edit', hue: 'blue' },
  computed: { label: 'computed', icon: 'computed', hue: 'purple' },
  aggregated: { label: 'aggregated', icon: 'aggregated', hue: 'orange' },
  constant: { label: 'constant', icon: 'symbol-numeric', hue: 'grey' },
  uncertain: { label: 'uncertain', icon: 'question', hue: 'yellow' },
};

/** Gravest first. */
export const VERDICTS: Readonly<Record<ViewVerdict, Look>> = {
  breaks: { label: 'breaks', icon: 'error', hue: 'red' },
  blocked: { label: 'blocked', icon: 'circle-slash', hue: 'orange' },
  changed: { label: 'changed', icon: 'edit', hue: 'blue' },
  rows: { label: 'rows may differ', icon: 'filter', hue: 'yellow' },
  values: { label: 'values may differ', icon: 'diff', hue: 'yellow' },
  shape: { label: 'columns differ', icon: 'symbol-structure', hue: 'purple' },
  unknown: { label: 'not checked', icon: 'question', hue: 'grey' },
};

export function hueOf(card: Card): Hue {
  return (card.verdict ? VERDICTS[card.verdict] : lookOf(card.kind)).hue;
}

export function worstVerdict(verdicts: readonly (ViewVerdict | undefined)[]): ViewVerdict | undefined {
  return (Object.keys(VERDICTS) as ViewVerdict[]).find((verdict) => verdicts.includes(verdict));
}

export const JOINS: Readonly<Record<JoinType, string>> = {
  inner: 'rows that match on both sides',
  left: 'every row so far, matched or not',
  right: 'every row of this side, matched or not',
  full: 'every row of both sides',
  cross: 'every pair of rows',
  semi: 'rows so far that have a match',
  anti: 'rows so far that have no match',
  lateral: 'evaluated for each row so far',
};

export const CLAUSES: Readonly<Record<Clause['kind'], string>> = {
  where: 'WHERE',
  group: 'GROUP BY',
  having: 'HAVING',
  window: 'WINDOW',
  qualify: 'QUALIFY',
  distinct: 'DISTINCT',
  order: 'ORDER BY',
  limit: 'LIMIT',
};

export const ROLES: Readonly<Record<ViewRole, string>> = {
  identity: 'copied',
  transformation: 'computed',
  aggregation: 'aggregated',
  conditional: 'condition',
  window: 'window',
  filter: 'filter',
  join: 'join',
  group: 'grouping',
  sort: 'sort',
};

export const ORIGINS: Readonly<Record<NonNullable<CardEdge['origin']>, string>> = {
  code: 'code',
  warehouse: 'warehouse',
  both: 'code and warehouse',
  declared: 'declared in headwater.yml',
  imported: 'imported events',
};
