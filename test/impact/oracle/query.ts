import type { Random } from './random';

/** Few names for many columns, so that edits often make one ambiguous, captured or part of a NATURAL JOIN. */
export const NAMES = ['id', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'k'];

export interface Relation {
  name: string;
  columns: string[];
}

export interface Query {
  ctes: string[];
  distinct: boolean;
  items: string[];
  from: string;
  where: string[];
  groupBy: string[];
  having?: string;
  /** A set operator and its second branch. */
  branch?: string;
  orderBy: string[];
  limit?: number;
  /** What an edit may use in new expressions. */
  visible: string[];
  reads: string[];
  layout: 'plain' | 'cte' | 'subquery' | 'upper';
}

export function querySql(query: Query): string {
  const clause = (word: string, parts: readonly (string | number | undefined)[], separator = ', ') =>
    parts.length > 0 && parts[0] !== undefined ? `${word} ${parts.join(separator)}` : '';
  const sql = [
    clause('with', query.ctes),
    clause(query.distinct ? 'select distinct' : 'select', query.items, ',\n  '),
    `from ${query.from}`,
    clause('where', query.where, ' and '),
    clause('group by', query.groupBy),
    clause('having', [query.having]),
    query.branch,
    clause('order by', query.orderBy),
    clause('limit', [query.limit]),
  ]
    .filter(Boolean)
    .join('\n');
  if (query.layout === 'cte') return `with wrapped as (\n${sql}\n)\nselect * from wrapped`;
  if (query.layout === 'subquery') return `select * from (\n${sql}\n) wrapped`;
  return query.layout === 'upper' ? `-- Reformatted.\n${sql.toUpperCase().replaceAll('\n', '  ')}` : sql;
}

export function expression(random: Random, visible: readonly string[]): string {
  const column = () => random.pick(visible);
  return random.pick([
    () => `${column()} + ${column()}`,
    () => `${column()} * ${2 + random.below(3)}`,
    () => `coalesce(${column()}, ${random.below(5)})`,
    () => `case when ${column()} > ${random.below(4)} then ${column()} else 0 end`,
    () => `greatest(${column()}, ${column()})`,
    () => `${random.below(5)}`,
  ])();
}

export function condition(random: Random, visible: readonly string[]): string {
  const column = random.pick(visible);
  return random.pick([
    `${column} > ${random.below(3)}`,
    `${column} <> ${random.below(5)}`,
    `${column} is not null`,
    `${column} <= ${random.pick(visible)}`,
  ]);
}

/** The database rejects some of these, and the pipeline then draws another. */
export function randomQuery(random: Random, relations: readonly Relation[]): Query {
  // The newest relations are likelier, which makes chains.
  const pickRelation = () => random.pick([...relations, ...relations.slice(-2), ...relations.slice(-2)]);
  const query: Query = {
    ctes: [],
    distinct: false,
    items: [],
    from: '',
    where: [],
    groupBy: [],
    orderBy: [],
    visible: [],
    reads: [],
    layout: 'plain',
  };
  const read = () => {
    const relation = pickRelation();
    query.reads.push(relation.name);
    return relation;
  };
  addFrom(random, query, read);
  if (random.chance(35))
    query.where = Array.from({ length: 1 + random.below(2) }, () => condition(random, query.visible));
  if (random.chance(20)) query.where.push(subqueryCondition(random, query, read()));
  if (random.chance(22)) addGrouping(random, query);
  else addItems(random, query, read);
  query.distinct = random.chance(12);
  if (random.chance(14)) addBranch(random, query, read());
  else if (random.chance(18)) addOrder(random, query);
  return query;
}

function addFrom(random: Random, query: Query, read: () => Relation) {
  const left = throughLayers(random, query, read(), 'x');
  query.from = left.from;
  query.visible = left.columns.map((name) => (random.chance(50) ? name : `x.${name}`));
  if (!random.chance(40)) return;
  const right = throughLayers(random, query, read(), 'y');
  const shared = left.columns.filter((name) => right.columns.includes(name));
  const type = random.pick(['join', 'join', 'left join', 'right join', 'full join']);
  const style = shared.length > 0 ? random.pick(['on', 'on', 'using', 'natural']) : 'on';
  const on = `on x.${random.pick(left.columns)} = y.${random.pick(right.columns)}`;
  query.from +=
    style === 'natural'
      ? `\nnatural ${type} ${right.from}`
      : `\n${type} ${right.from} ${style === 'on' ? on : `using (${random.pick(shared)})`}`;
  const spell = (alias: string) => (name: string) =>
    shared.includes(name) || random.chance(40) ? `${alias}.${name}` : name;
  query.visible = [...left.columns.map(spell('x')), ...right.columns.map(spell('y'))];
}

/** A relation as it is, or behind a CTE or subquery. */
function throughLayers(random: Random, query: Query, { name, columns }: Relation, alias: string) {
  if (random.chance(60)) return { from: `${name} ${alias}`, columns };
  const kept = random.chance(50) ? columns : random.sample(columns, 2 + random.below(3));
  const inner = `select ${kept === columns ? '*' : kept.join(', ')} from ${name}${random.chance(30) ? ` where ${condition(random, columns)}` : ''}`;
  if (random.chance(40)) return { from: `(${inner}) ${alias}`, columns: kept };
  query.ctes.push(`cte_${alias} as (${inner})`);
  return { from: `cte_${alias} ${alias}`, columns: kept };
}

function subqueryCondition(random: Random, { visible }: Query, { name, columns }: Relation): string {
  const inner = () => (random.chance(50) ? 's.' : '') + random.pick(columns);
  return random.pick([
    `${random.pick(['', 'not '])}exists (select ${random.pick(['1', '*'])} from ${name} s where ${inner()} = ${random.pick(visible)})`,
    `${random.pick(visible)} in (select ${inner()} from ${name} s)`,
    `${random.pick(visible)} < (select max(${inner()}) from ${name} s)`,
  ]);
}

function addGrouping(random: Random, query: Query) {
  const keys = random.sample(query.visible, random.below(3));
  const names = random.sample(
    NAMES.filter((name) => !keys.some((key) => key.endsWith(name))),
    1 + random.below(2),
  );
  const aggregate = () =>
    random.pick(['count(*)', `sum(${random.pick(query.visible)})`, `max(${expression(random, query.visible)})`]);
  query.items = [...keys, ...names.map((name) => `${aggregate()} as ${name}`)];
  query.groupBy = random.chance(35) ? keys.map((_, position) => String(position + 1)) : keys;
  if (random.chance(25)) query.having = `${aggregate()} > 1`;
  if (keys.length > 0 && random.chance(12))
    Object.assign(query, { items: ['*', 'count(*) as n'], groupBy: query.visible });
}

function addItems(random: Random, query: Query, read: () => Relation) {
  const { visible } = query;
  query.items = random.chance(35) ? [random.pick(['*', 'x.*'])] : random.sample(visible, 2 + random.below(3));
  for (const name of random.sample([...NAMES, 'm', 'n', 'p'], random.below(3))) {
    const scalar = ({ name: table, columns }: Relation) =>
      `(select ${random.pick(['count(*)', `sum(s.${random.pick(columns)})`])} from ${table} s where s.${random.pick(columns)} = ${random.pick(visible)})`;
    const value = random.pick([
      () => expression(random, visible),
      () => expression(random, visible),
      () => random.pick(visible),
      () => `rank() over (partition by ${random.pick(visible)} order by ${random.pick(visible)})`,
      () => scalar(read()),
    ])();
    query.items.push(`${value} as ${name}`);
  }
}

function addBranch(random: Random, query: Query, { name, columns }: Relation) {
  const width = query.items.some((item) => item.endsWith('*'))
    ? query.visible.length + query.items.length - 1
    : query.items.length;
  const items =
    width === columns.length && random.chance(60)
      ? '*'
      : Array.from({ length: width }, () => random.pick(columns)).join(', ');
  query.branch = `${random.pick(['union all', 'union all', 'union', 'except', 'intersect'])}\nselect ${items} from ${name}`;
}

/** A limit over a partial order may pick other rows from run to run, so a limited query is ordered by all that it reads. */
function addOrder(random: Random, query: Query) {
  const isPlain = query.groupBy.length === 0 && !query.distinct && !query.items.some((item) => item.includes('('));
  query.orderBy = [random.pick(query.visible)];
  if (!isPlain || !random.chance(60)) return;
  query.orderBy = random.sample(query.visible, query.visible.length).map((key) => `${key} + 0`);
  query.limit = 2 + random.below(4);
}
