import type { Pipeline, Unit } from './pipeline';
import { condition, expression, NAMES, type Query, type Relation } from './query';
import type { Random } from './random';

export interface Edit {
  kind: string;
  pipeline: Pipeline;
  /** It changes only how the SQL is written. */
  harmless: boolean;
}

const withoutAlias = (item: string) => item.replace(/ as \w+$/, '');
const nameOf = (item: string) => /\w+$/.exec(item)?.[0];

function changeItem(random: Random, query: Query, change: (item: string) => string) {
  const position = random.below(query.items.length);
  query.items = query.items.map((item, at) => (at === position && nameOf(item) ? change(item) : item));
}

const QUERY_EDITS: Record<string, (random: Random, query: Query) => void> = {
  'drop a column': (random, query) => query.items.length > 1 && query.items.splice(random.below(query.items.length), 1),
  'drop another column': (random, query) => (query.items = random.sample(query.visible, query.visible.length - 1 || 1)),
  'rename a column': (random, query) =>
    changeItem(random, query, (item) => `${withoutAlias(item)} as ${random.pick([...NAMES, 'z'])}`),
  'add a column': (random, query) =>
    query.items.splice(
      random.below(query.items.length + 1),
      0,
      `${expression(random, query.visible)} as ${random.pick(NAMES)}`,
    ),
  'reorder columns': (random, query) => (query.items = random.sample(query.items, query.items.length)),
  'change a value': (random, query) =>
    changeItem(random, query, (item) => `${withoutAlias(item)} + 1 as ${nameOf(item) ?? ''}`),
  'add a filter': (random, query) => query.where.push(condition(random, query.visible)),
  'drop a filter': (_, query) => query.where.pop(),
  'change a join': (_, query) =>
    (query.from = query.from.replace(/(left |right |full )?join/, (join) => (join === 'join' ? 'left join' : 'join'))),
  'change the grouping': (random, query) => query.groupBy.length > 0 && query.groupBy.push(random.pick(query.visible)),
  'toggle DISTINCT': (_, query) => (query.distinct = !query.distinct && query.orderBy.length === 0),
  'change the limit': (_, query) => query.limit && query.limit++,
  'change a set operator': (_, query) =>
    (query.branch &&= query.branch.replace(/^.*/, (old) => (old === 'union all' ? 'union' : 'union all'))),
};

const HARMLESS_EDITS: Record<string, (random: Random, query: Query) => void> = {
  'change the layout': (random, query) => (query.layout = random.pick(['cte', 'subquery', 'upper'] as const)),
  'reorder AND terms': (_, query) => (query.where = query.where.toReversed().map((term) => `(${term})`)),
  'rename aliases and CTEs': (_, query) =>
    Object.assign(
      query,
      JSON.parse(
        JSON.stringify(query)
          .replace(/\bx\b(?!")|\bx(?=")/g, 'base')
          .replaceAll('cte_', 'step_'),
      ),
    ),
};

const TABLE_EDITS: Record<string, (random: Random, table: Relation, pipeline: Pipeline) => void> = {
  'drop from DDL': (random, { columns }) => columns.length > 1 && columns.splice(random.below(columns.length), 1),
  'add to DDL': (random, table) => (table.columns = [...new Set([...table.columns, random.pick(NAMES)])]),
  'reorder DDL': (random, table) => (table.columns = random.sample(table.columns, table.columns.length)),
  'ALTER DROP': (random, { name, columns }, { alterations }) =>
    columns.length > 1 && alterations.push(`alter table ${name} drop column ${random.pick(columns)};`),
  'ALTER RENAME': (random, { name, columns }, { alterations }) =>
    alterations.push(`alter table ${name} rename column ${random.pick(columns)} to z;`),
};

const UNIT_EDITS: Record<string, (unit: Unit, pipeline: Pipeline) => void> = {
  'delete a file': (unit, { units }) => units.splice(units.indexOf(unit), 1),
  'rename a relation': (unit) => (unit.creates = `${unit.name}_new`),
};

/** Mostly one edit of one file; sometimes two at once. */
export function randomEdit(random: Random, original: Pipeline): Edit {
  const pipeline = structuredClone(original);
  const kinds = Array.from({ length: random.chance(15) ? 2 : 1 }, () => applyOne(random, pipeline));
  return { kind: kinds.join(' + '), pipeline, harmless: kinds.every((kind) => kind in HARMLESS_EDITS) };
}

function applyOne(random: Random, pipeline: Pipeline): string {
  // Early units have more downstream of them.
  const unit = pipeline.units[
    Math.min(random.below(pipeline.units.length), random.below(pipeline.units.length))
  ] as Unit;
  const apply = <Change>(edits: Record<string, Change>, call: (change: Change) => void) => {
    const [kind, change] = random.pick(Object.entries(edits));
    call(change);
    return kind;
  };
  const roll = random.below(100);
  if (roll < 64) return apply(QUERY_EDITS, (change) => change(random, unit.query));
  if (roll < 76) return apply(HARMLESS_EDITS, (change) => change(random, unit.query));
  if (roll < 94) return apply(TABLE_EDITS, (change) => change(random, random.pick(pipeline.tables), pipeline));
  return apply(UNIT_EDITS, (change) => change(unit, pipeline));
}
