// HEADWATER_DBT_PROJECT names a real project to measure as well as the generated one.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { NODE_FLAGS } from '../../src/extension/node-flags';
import { report, skipped } from '../support/bench';
import { temporaryFolder } from '../support/temporary';
import { generateProject } from './generated-project';
import type { ImpactFigures } from './impact-process';

const script = join(temporaryFolder(), 'index.cjs');
buildSync({ entryPoints: [join(__dirname, 'impact-process.ts')], bundle: true, platform: 'node', outfile: script });

function measure(title: string, folder: string): void {
  const figures = JSON.parse(
    execFileSync(process.execPath, [...NODE_FLAGS, script, folder], { encoding: 'utf8' }),
  ) as ImpactFigures;
  report(
    `Edit to findings in ${title} (${Math.round(figures.findings)} findings an edit, ${Math.round(figures.residentMb)} MB resident)`,
    { name: 'cold index', value: figures.coldMs },
    [
      { name: 'a new filter, p95', value: figures.filterMs },
      { name: 'a dropped column, p95', value: figures.dropMs },
      { name: 'a column renamed in YAML, p95', value: figures.yamlMs },
      { name: 'a new model, p95', value: figures.newFileMs },
    ],
  );
}

const project = process.env.HEADWATER_DBT_PROJECT;
if (project) measure(project, project);
else skipped('impact in a real dbt project', 'set HEADWATER_DBT_PROJECT to its folder.');
measure('10,000 generated models', temporaryFolder(generateProject(10_000)));
