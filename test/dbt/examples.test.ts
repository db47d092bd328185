import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { expect, test } from 'vitest';
import { compiledSql, listNodes, nodeIdentity, renderNode } from '../../src/dbt';
import { openProject } from '../../src/host';

const EXAMPLES = join(__dirname, '../../examples');
const SEEDS: Record<string, string> = {
  countries: '(country_code text, country_name text, region text)',
  revenue_targets: '(month date, target_revenue integer)',
};

test('the example builds on PostgreSQL, with the columns that were inferred', { timeout: 120_000 }, async () => {
  const { workspace } = openProject(EXAMPLES);
  const [host, root, graph] = [workspace.dbt, 'analytics', workspace.graph()];
  const database = new PGlite();
  const run = (sql: string) => database.exec(sql.replaceAll('"fernhill".', ''));
  const runFile = (path: string) => run(readFileSync(join(EXAMPLES, 'sql', path), 'utf8'));
  await runFile('raw_tables.sql');

  const nodes = listNodes(host, root);
  const done = new Set<string>();
  const build = async (id: string): Promise<void> => {
    if (done.has(id) || id.startsWith('source.')) return;
    done.add(id);
    const { references, addedColumns } = renderNode(host, root, id);
    for (const { node } of references) await build(node!.id);
    const { relation } = nodeIdentity(host, root, id);
    const sql = compiledSql(host, root, id);
    if (!relation) return void (await run(sql ?? ''));

    const table = `${relation.schema!.text}.${relation.identifier.text}`;
    const added = addedColumns.map(({ name, type }) => `, null::${type} as ${name}`).join('');
    const body = SEEDS[relation.identifier.text] ?? `as select *${added} from (${sql}) as built`;
    const results = await run(
      `create schema if not exists ${relation.schema!.text}; create table ${table} ${body}; table ${table}`,
    );
    expect(
      graph.asset(id)?.columns.map(({ name }) => name),
      id,
    ).toEqual(results.at(-1)?.fields.map(({ name }) => name));
  };
  for (const { id } of nodes) await build(id);
  await runFile('reports/customer_retention.sql');
  await runFile('jobs/win_back_campaign.sql');
  await database.close();

  expect(nodes.filter(({ kind }) => kind === 'model')).toHaveLength(20);
  expect(workspace.problems().filter(({ file }) => /^(analytics|sql)\//.test(file))).toEqual([]);
});
