import { openProject } from '../../src/host';
import { checkImpact, rememberMeaning } from '../../src/impact';
import { percentile } from '../support/bench';

export interface ImpactFigures {
  coldMs: number;
  filterMs: number;
  dropMs: number;
  yamlMs: number;
  newFileMs: number;
  findings: number;
  residentMb: number;
}

const EDITED_FILES = 60;

const spread = <Item>(items: readonly Item[]) =>
  Array.from({ length: EDITED_FILES }, (_, turn) => items[Math.floor((turn * items.length) / EDITED_FILES)]!);

const started = performance.now();
const { workspace } = openProject(process.argv[2] ?? '.', { trusted: true, onAnalysis: rememberMeaning });
const graph = workspace.graph();
const coldMs = performance.now() - started;
const baseline = workspace.fork(new Map(), { fixed: true });
checkImpact(baseline, workspace, 'before');

const models = [...graph.ids()]
  .flatMap((id) => graph.asset(id) ?? [])
  .filter(({ kind, place, status, columns }) => kind === 'model' && place && !status && columns.length > 1);
const sample = spread(models);
let findings = 0;

/** The 95th percentile, over files from all through the project, of the time from an edit to its findings. */
function timeEdits(edits: readonly { file: string; text: string }[]): number {
  const times = edits.map(({ file, text }) => {
    const start = performance.now();
    workspace.setBuffer(file, text);
    findings += checkImpact(baseline, workspace, 'before').findings.length;
    const time = performance.now() - start;
    workspace.closeBuffer(file);
    checkImpact(baseline, workspace, 'before');
    return time;
  });
  return percentile(times, 95);
}

function modelEdits(edit: (text: string, columns: string[]) => string) {
  return sample.map(({ place, columns }) => {
    const names = columns.map(({ name }) => name ?? 'null');
    return { file: place!.file, text: edit(workspace.text(place!.file)!, names) };
  });
}

const filterMs = timeEdits(
  modelEdits((text, [first]) => `select * from (\n${text}\n) as edited where ${first} is not null`),
);
const dropMs = timeEdits(
  modelEdits((text, columns) => `select ${columns.slice(0, -1).join(', ')} from (\n${text}\n) as edited`),
);
const findingsPerEdit = findings / (2 * EDITED_FILES);

const FIRST_COLUMN = /columns:\s+- name: \w+/;
const described = workspace.files().filter((file) => file.endsWith('.yml') && FIRST_COLUMN.test(workspace.text(file)!));
const yamlMs = timeEdits(
  spread(described).map((file) => ({ file, text: workspace.text(file)!.replace(FIRST_COLUMN, '$&_gone') })),
);
const newFileMs = timeEdits(
  sample.map(({ place, name }) => ({
    file: place!.file.replace(/\.sql$/, '_copy.sql'),
    text: `select * from {{ ref('${name}') }}`,
  })),
);

const figures: ImpactFigures = {
  coldMs,
  filterMs,
  dropMs,
  yamlMs,
  newFileMs,
  findings: findingsPerEdit,
  residentMb: process.resourceUsage().maxRSS / 1024,
};
console.log(JSON.stringify(figures));
