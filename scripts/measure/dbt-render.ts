// Compares the SQL that Headwater renders with real dbt's.
//   npx tsx scripts/measure/dbt-render.ts PROJECT [--manifest FILE] [--target NAME] [--diff]
// PROJECT needs its packages installed, and a profiles.yml with a target "offline" of the type "stub".
// Without --manifest, dbt ($HEADWATER_DBT, else the one on PATH) compiles it first.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { compareWithDbt, compileWithDbt, offlineHost, readManifest } from '../../test/release/real-dbt';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { manifest: { type: 'string' }, target: { type: 'string' }, diff: { type: 'boolean' } },
});
const root = resolve(positionals[0] ?? '.');
const manifest = values.manifest ? readManifest(values.manifest) : compileWithDbt(root);
const { compared, ranQuery, failedInDbt, otherSql, otherGraph } = compareWithDbt(
  offlineHost({}, values.target),
  root,
  manifest,
);

if (values.diff) {
  for (const { id, ours, theirs } of otherSql) {
    let same = 0;
    while (ours[same] === theirs[same]) same++;
    const around = (sql: string): string => sql.slice(Math.max(0, same - 40), same + 120);
    console.log(`${id}\n  ours:   ${around(ours)}\n  theirs: ${around(theirs)}`);
  }
  for (const line of otherGraph) console.log(line);
}
console.log(`Same SQL: ${compared - otherSql.length} of ${compared}`);
console.log(`Left out: ${ranQuery.length} that run a query, ${failedInDbt.length} that dbt could not compile`);
console.log(`Nodes, relations or dependencies that differ: ${otherGraph.length}`);
