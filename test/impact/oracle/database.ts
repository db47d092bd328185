import type { PGlite } from '@electric-sql/pglite';
import { fileOf, isJob, schemaSql, tableSql, unitSql, type Pipeline, type Sandbox, type Unit } from './pipeline';
import { NAMES, type Relation } from './query';
import { Random } from './random';

/** `waits`: it was not run, because something that it reads failed. */
export type Outcome =
  { status: 'fails'; error: string } | { status: 'waits' } | { status: 'built'; columns: string[]; rows: unknown[][] };

const ROWS = 14;

/** Runs some work in a transaction that is then rolled back. */
export async function inSandbox<Result>(
  database: PGlite,
  work: (sandbox: Sandbox) => Promise<Result>,
): Promise<Result> {
  await database.exec('begin');
  try {
    return await work({
      run: async (sql) => void (await database.exec(sql)),
      createFilled: async (table) => void (await database.exec(tableSql(table) + fillSql(table))),
      columnsOf: async (sql) => {
        const outcome = await attempt(database, sql);
        return outcome.status === 'built' && outcome.rows.length > 1 && outcome.rows.length < 200
          ? outcome.columns
          : undefined;
      },
    });
  } finally {
    await database.exec('rollback');
  }
}

/** Builds every unit in order, and gives what became of each, by file. */
export function build(database: PGlite, pipeline: Pipeline): Promise<Map<string, Outcome>> {
  return inSandbox(database, async () => {
    const unaltered = schemaSql({ ...pipeline, alterations: [] });
    await database.exec([unaltered, ...pipeline.tables.map(fillSql), ...pipeline.alterations].join('\n'));
    const outcomes = new Map<string, Outcome>();
    const failed = new Set<string>();
    for (const unit of pipeline.units) {
      const waits = unit.query.reads.some((name) => failed.has(name));
      const outcome: Outcome = waits ? { status: 'waits' } : await attempt(database, withResult(unit));
      if (outcome.status !== 'built') failed.add(tableOf(unit));
      outcomes.set(fileOf(unit), outcome);
    }
    return outcomes;
  });
}

function tableOf(unit: Unit): string {
  return isJob(unit) ? unit.name : (unit.creates ?? unit.name);
}

function withResult(unit: Unit): string {
  return unit.kind === 'query' ? unitSql(unit) : `${unitSql(unit)};\nselect * from ${tableOf(unit)}`;
}

async function attempt(database: PGlite, sql: string): Promise<Outcome> {
  try {
    const results = await database.exec(`savepoint step;\n${sql};\nrelease step`, { rowMode: 'array' });
    const { fields = [], rows = [] } = results.at(-2) ?? {};
    return { status: 'built', columns: fields.map(({ name }) => name), rows: rows as unknown as unknown[][] };
  } catch (error) {
    await database.exec('rollback to step');
    return { status: 'fails', error: String(error) };
  }
}

/** A column's data depends only on its table and name, so an edit of the DDL leaves the others' as it was. */
function fillSql({ name, columns }: Relation): string {
  const cells = columns.map((column) => {
    const random = new Random(name.charCodeAt(name.length - 1) * 1000 + NAMES.indexOf(column));
    return Array.from({ length: ROWS }, () => (random.chance(12) ? 'null' : random.below(6)));
  });
  return `insert into ${name} values ${Array.from({ length: ROWS }, (_, row) => `(${cells.map((each) => each[row]).join(', ')})`).join(', ')};`;
}
