// Compares inferred column lists with a catalog.json of the built project, given only the sources' columns.
//   npx tsx scripts/measure/dbt-columns.ts FOLDER CATALOG
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openProject } from '../../src/host';

interface CatalogTable {
  readonly metadata: Readonly<Record<'database' | 'schema' | 'name', string>>;
  readonly columns: Readonly<Record<string, { readonly name: string; readonly index: number }>>;
}

const [folder = '.', catalogPath = 'catalog.json'] = process.argv.slice(2);
const catalog = JSON.parse(readFileSync(catalogPath, 'utf8')) as Record<
  'nodes' | 'sources',
  Record<string, CatalogTable>
>;

function namesOf({ columns }: CatalogTable): string[] {
  return Object.values(columns)
    .sort((left, right) => left.index - right.index)
    .map(({ name }) => name);
}

const scratch = mkdtempSync(join(tmpdir(), 'headwater-'));
const schemaFile = join(scratch, 'sources.json');
const sources = Object.values(catalog.sources).map((table) => [
  `${table.metadata.schema}.${table.metadata.name}`,
  namesOf(table),
]);
writeFileSync(schemaFile, JSON.stringify(Object.fromEntries(sources)));
const graph = openProject(folder, { schemaFile }).workspace.graph();
rmSync(scratch, { recursive: true });

const counts = {
  'same columns, marked complete': 0,
  'same columns, marked incomplete': 0,
  'other columns, marked incomplete': 0,
  'other columns, marked complete': 0,
};
for (const [id, table] of Object.entries(catalog.nodes)) {
  if (!id.startsWith('model.')) continue;
  const asset = graph.asset(id);
  // PostgreSQL cuts names at 63 bytes.
  const ours = asset?.columns.map(({ name }) => name.toLowerCase().slice(0, 63)).join(' ');
  const complete = asset?.incomplete.length === 0;
  const same = ours === namesOf(table).join(' ').toLowerCase();
  counts[`${same ? 'same' : 'other'} columns, marked ${complete ? 'complete' : 'incomplete'}`]++;
  if (!same || !complete) {
    const reasons = asset?.incomplete ?? [];
    console.log(
      `${id}: ${same ? 'same' : `has ${ours}; the catalog has ${namesOf(table).join(' ')}`}. ${reasons[0] ?? ''}`,
    );
  }
}
console.table(counts);
