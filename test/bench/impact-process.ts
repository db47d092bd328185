import { openProject } from '../../src/host';
import { checkImpact, rememberMeaning } from '../../src/impact';
import { percentile } from '../support/bench';

export interface ImpactFigures {
  coldMs: number;
  filterMs: number;
  dropMs: number;
  findings: number;
  residentMb: number;
}

const EDITED_MODELS = 60;

const started = performance.now();
const { workspace } = openProject(process.argv[2] ?? '.', { trusted: true, onAnalysis: rememberMeaning });
const graph = workspace.graph();
const coldMs = performance.now() - started;
const baseline = workspace.fork(new Map());
checkImpact(baseline, workspace, 'before');

const models = [...graph.ids()]
  .flatMap((id) => graph.asset(id) ?? [])
  .filter(({ kind, place, status, columns }) => kind === 'model' && place && !status && columns.length > 1);
const sample = Array.from(
  { length: EDITED_MODELS },
  (_, turn) => models[Math.floor((turn * models.length) / EDITED_MODELS)]!,
);
let findings = 0;

/** The 95th percentile, over models from all through the project, of the time from an edit to its findings. */
function timeEdits(edit: (text: string, columns: string[]) => string): number {
  const times = sample.map(({ place, columns }) => {
    const { file } = place!;
    const text = workspace.text(file)!;
    const start = performance.now();
    workspace.setBuffer(
      file,
      edit(
        text,
        columns.map(({ name }) => name ?? 'null'),
      ),
    );
    findings += checkImpact(baseline, workspace, 'before').findings.length;
    const time = performance.now() - start;
    workspace.closeBuffer(file);
    checkImpact(baseline, workspace, 'before');
    return time;
  });
  return percentile(times, 95);
}

const filterMs = timeEdits((text, [first]) => `select * from (\n${text}\n) as edited where ${first} is not null`);
const dropMs = timeEdits((text, columns) => `select ${columns.slice(0, -1).join(', ')} from (\n${text}\n) as edited`);
const figures: ImpactFigures = {
  coldMs,
  filterMs,
  dropMs,
  findings: findings / (2 * EDITED_MODELS),
  residentMb: process.resourceUsage().maxRSS / 1024,
};
console.log(JSON.stringify(figures));
