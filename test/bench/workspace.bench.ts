import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { NODE_FLAGS } from '../../src/extension/node-flags';
import { report } from '../support/bench';
import { temporaryFolder } from '../support/temporary';
import { generateProject } from './generated-project';
import type { WorkspaceFigures } from './workspace-process';

const script = join(temporaryFolder(), 'index.cjs');
buildSync({ entryPoints: [join(__dirname, 'workspace-process.ts')], bundle: true, platform: 'node', outfile: script });

function measure(models: number, edits: number): WorkspaceFigures {
  const args = [
    ...NODE_FLAGS,
    '--expose-gc',
    script,
    temporaryFolder(generateProject(models)),
    String(models),
    String(edits),
  ];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as WorkspaceFigures;
}

const small = measure(1000, 10_000);
const large = measure(10_000, 0);

report(
  'Cold index of a generated dbt project (target: 12 times at most)',
  { name: '1,000 models', value: small.coldMs },
  [{ name: '10,000 models', value: large.coldMs }],
);
report(
  'Among 10,000 models, as a share of the cold index (target for an edit: 0.02)',
  { name: 'cold index', value: large.coldMs },
  [
    { name: 'first answer for the deepest model', value: large.openFileMs },
    { name: 'a second state, for the baseline', value: large.baselineMs },
    { name: 'edit of a WHERE clause, p95', value: large.whereEditMs },
    { name: 'rename of a column, p95', value: large.columnEditMs },
  ],
);
report(
  'Files analysed for each edit of a WHERE clause',
  { name: '10,000 models', value: large.analysedPerWhereEdit },
  [],
  '',
);
report(
  'Peak resident memory among 10,000 models (target: under 1,024)',
  { name: 'indexed', value: large.indexedMb },
  [{ name: 'with a baseline, after edits', value: large.residentMb }],
  'MB',
);
report(
  'Heap among 1,000 models',
  { name: 'before', value: small.heapBeforeEditsMb },
  [{ name: 'after 10,000 edits', value: small.heapAfterEditsMb }],
  'MB',
);
