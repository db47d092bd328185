// HEADWATER_DBT_PROJECT names a real project with its packages installed, and with the profile that real-dbt.ts needs.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { compileWithDbt, hasDbt } from '../release/real-dbt';
import { medianMs, percentile, report, skipped, timesMs } from '../support/bench';

const project = process.env.HEADWATER_DBT_PROJECT;
if (project) measure(resolve(project));
else skipped('cold lineage of a real dbt project', 'set HEADWATER_DBT_PROJECT to its folder.');

function measure(folder: string): void {
  const args = [
    join(process.env.HEADWATER_DIST ?? 'dist', 'cli.js'),
    'lineage',
    '--project',
    folder,
    '--format',
    'json',
  ];
  const lineage = () => execFileSync(process.execPath, args, { stdio: 'ignore' });
  const ours = timesMs(lineage, { runs: 5, warmUps: 1 });
  const compile = (name: string, genericTests: boolean) => {
    const value = medianMs(() => compileWithDbt(folder, {}, { genericTests }), { runs: 1, warmUps: 0 });
    // The machine's speed drifts over the minute that dbt takes, so ours is taken on both sides of it.
    ours.push(...timesMs(lineage, { runs: 5, warmUps: 0 }));
    return { name, value };
  };
  const peers = hasDbt() ? [compile('dbt compile', true), compile('dbt compile, without generic tests', false)] : [];
  const figure = { name: 'headwater lineage', value: percentile(ours, 50) };
  report(`Cold column lineage of ${folder}, whole process`, figure, peers);
  if (peers.length === 0) skipped('dbt compile', 'put dbt on PATH, or set HEADWATER_DBT.');
}
