// Usage: npx tsx scripts/measure/mimic-impact.ts PATH_TO_MIMIC_CODE
// Drops each column of each PostgreSQL concept table in turn, and compares `breaks` with what PostgreSQL rejects.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { checkImpact, rememberMeaning } from '../../src/impact';
import { memorySource, Workspace } from '../../src/workspace';

interface Concept {
  readonly file: string;
  readonly table: string;
  readonly sql: string;
}

const DATABASES = [
  { folder: 'mimic-iv', ddl: 'create.sql', before: '' },
  {
    folder: 'mimic-iii',
    ddl: 'postgres_create_tables_pg10.sql',
    before: 'create schema mimiciii; create schema mimiciii_derived; set search_path to mimiciii',
  },
];
const CREATION = /CREATE TABLE (\S+) AS\b/;

async function measure(root: string, { folder, ddl, before }: (typeof DATABASES)[number]): Promise<boolean> {
  const read = (...parts: string[]): string => readFileSync(join(root, folder, ...parts), 'utf8');
  const script = read('concepts_postgres', 'postgres-make-concepts.sql');
  const schema = `${before};\n${read('buildmimic', 'postgres', ddl)}`;
  const database = new PGlite();
  await database.exec(`${schema};\n${/^SET search_path.*/m.exec(script)?.[0] ?? ''}`);
  const concepts: Concept[] = [];
  for (const [, file = ''] of script.matchAll(/^\\i (\S+)/gm)) {
    const sql = read('concepts_postgres', file);
    const table = CREATION.exec(sql)?.[1];
    const built = table !== undefined && (await succeeds(database, sql, false));
    if (built) concepts.push({ file, table, sql });
    else console.log(`${folder}: left out ${file}, which makes no table or does not build`);
  }
  const files = Object.fromEntries(concepts.map(({ file, sql }) => [file, sql]));
  const workspace = new Workspace(
    memorySource({ ...files, 'schema.sql': schema }),
    { dialect: 'postgres' },
    { onAnalysis: rememberMeaning },
  );
  workspace.graph();
  const baseline = workspace.fork(new Map());
  const tally = { columns: 0, rejected: 0, missed: 0, false: 0, unknown: 0 };
  for (const concept of concepts) {
    const columns = await columnsOf(database, concept.table);
    for (const column of columns.length > 1 ? columns : []) {
      workspace.setBuffer(
        concept.file,
        withOnly(
          concept,
          columns.filter((other) => other !== column),
        ),
      );
      const { findings } = checkImpact(baseline, workspace, 'before');
      const foretold = new Set(findings.filter(({ verdict }) => verdict === 'breaks').map(({ file }) => file));
      const rejected = await rejectedWithout(database, concepts, concept, column);
      const missed = rejected.filter((file) => !foretold.has(file));
      const mistaken = [...foretold].filter((file) => !rejected.includes(file ?? ''));
      if (missed.length + mistaken.length > 0)
        console.log(`${concept.table}.${column}: missed [${missed.join()}], false [${mistaken.join()}]`);
      tally.columns++;
      tally.rejected += rejected.length;
      tally.missed += missed.length;
      tally.false += mistaken.length;
      tally.unknown += findings.filter(({ verdict }) => verdict === 'unknown').length;
    }
    workspace.closeBuffer(concept.file);
  }
  console.log(`${folder}: ${concepts.length} tables`, tally);
  await database.close();
  return tally.missed + tally.false === 0;
}

function withOnly({ sql }: Concept, columns: readonly string[]): string {
  const list = columns.map((column) => `"${column}"`).join(', ');
  return `${sql.replace(CREATION, `$& SELECT ${list} FROM (`).replace(/;\s*$/, '')}\n) AS whole`;
}

async function columnsOf(database: PGlite, table: string): Promise<string[]> {
  return (await database.query(`select * from ${table} limit 0`)).fields.map(({ name }) => name);
}

async function succeeds(database: PGlite, sql: string, inTransaction: boolean): Promise<boolean> {
  try {
    await database.exec(inTransaction ? `savepoint step;\n${sql}` : sql);
    return true;
  } catch {
    if (inTransaction) await database.exec('rollback to step');
    return false;
  }
}

/** Builds again each later table that names one whose columns have changed. */
async function rejectedWithout(
  database: PGlite,
  concepts: readonly Concept[],
  edited: Concept,
  column: string,
): Promise<string[]> {
  await database.exec(`begin; alter table ${edited.table} drop column "${column}"`);
  const changed = [edited.table];
  const rejected: string[] = [];
  for (const { file, table, sql } of concepts.slice(concepts.indexOf(edited) + 1)) {
    if (!changed.some((name) => sql.includes(name.replace(/.*\./, '')))) continue;
    const before = (await columnsOf(database, table)).join();
    if (!(await succeeds(database, sql, true))) rejected.push(file);
    else if ((await columnsOf(database, table)).join() !== before) changed.push(table);
  }
  await database.exec('rollback');
  return rejected;
}

async function main(root: string | undefined): Promise<void> {
  if (root === undefined) throw new Error('Give the path of a checkout of MIT-LCP/mimic-code.');
  for (const database of DATABASES) if (!(await measure(root, database))) process.exitCode = 1;
}

void main(process.argv[2]);
