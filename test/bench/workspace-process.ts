// One cold index in a process of its own, then edits. It prints its figures as JSON.
import { completeness } from '../../src/graph';
import { openProject } from '../../src/host';
import { percentile } from '../support/bench';
import { modelPath } from './generated-project';

export interface WorkspaceFigures {
  readonly openFileMs: number;
  readonly coldMs: number;
  readonly baselineMs: number;
  readonly whereEditMs: number;
  readonly columnEditMs: number;
  readonly analysedPerWhereEdit: number;
  readonly indexedMb: number;
  readonly residentMb: number;
  readonly heapBeforeEditsMb: number;
  readonly heapAfterEditsMb: number;
}

const [folder = '', models = '0', edits = '0'] = process.argv.slice(2);
const timed = (work: () => unknown): number => {
  const start = performance.now();
  work();
  return performance.now() - start;
};
const heapMb = (): number => {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 2 ** 20;
};

const peakMb = (): number => process.resourceUsage().maxRSS / 1024;

const started = performance.now();
const { workspace } = openProject(folder, { background: true });
workspace.analysis(modelPath(Number(models) - 1));
const openFileMs = performance.now() - started;
const graph = workspace.graph();
const coldMs = performance.now() - started;
const indexedMb = peakMb();
const { complete, total } = completeness(graph);
if (complete !== total || workspace.problems().length > 0) throw new Error('The generated project was not understood.');

const baseline = workspace.fork(new Map());
const baselineMs = timed(() => workspace.differences(baseline));

/** Edits a model, and times the way to an updated graph and the list of files that differ from the baseline. */
function edit(turn: number, from: string, to: string): number {
  const path = modelPath((turn * 7919) % Number(models));
  const time = timed(() => {
    workspace.setBuffer(path, baseline.text(path)?.replace(from, to) ?? '');
    workspace.graph();
    if (!workspace.differences(baseline).includes(path)) throw new Error(`The edit of ${path} was not seen.`);
  });
  workspace.closeBuffer(path);
  workspace.graph();
  return time;
}

const turns = (count: number): number[] => Array.from({ length: count }, (_, turn) => turn);
const analysed = workspace.stats.analysed;
const whereEditMs = percentile(
  turns(100).map((turn) => edit(turn, 'id > 0', `id > ${turn + 1}`)),
  95,
);
// Each turn makes an edit and takes it back.
const analysedPerWhereEdit = (workspace.stats.analysed - analysed) / 200;
const columnEditMs = percentile(
  turns(100).map((turn) => edit(turn, ' as status,', ' as state,')),
  95,
);
const heapBeforeEditsMb = heapMb();
for (const turn of turns(Number(edits))) edit(turn, 'id > 0', `id > (select 1 from half_typed_${turn})`);

const figures: WorkspaceFigures = {
  ...{ openFileMs, coldMs, baselineMs, whereEditMs, columnEditMs, analysedPerWhereEdit, heapBeforeEditsMb },
  heapAfterEditsMb: heapMb(),
  indexedMb,
  residentMb: peakMb(),
};
console.log(JSON.stringify(figures));
