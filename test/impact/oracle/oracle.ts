import { PGlite } from '@electric-sql/pglite';
import { checkImpact } from '../../../src/impact';
import type { Finding } from '../../../src/protocol';
import { memorySource, Workspace } from '../../../src/workspace';
import { build, inSandbox, type Outcome } from './database';
import { randomEdit, type Edit } from './edits';
import { fileOf, filesOf, isJob, randomPipeline, type Pipeline } from './pipeline';
import { Random } from './random';

export interface Tally {
  edits: number;
  /** Files that the database rejected, or that waited on one. */
  failures: number;
  /** Untouched files whose result differed. */
  differences: number;
  /** Untouched files given `rows` or `values`, and those of them whose result was the same on the test data. */
  flagged: number;
  flaggedButSame: number;
  unknown: number;
  mistakes: { kind: 'missed break' | 'false break' | 'missed change' | 'false change'; detail: string }[];
}

const EDITS_PER_PIPELINE = 5;

/** Edits random pipelines, builds both sides on PostgreSQL, and compares what happened with what was foretold. */
export async function runOracle(firstSeed: number, edits: number): Promise<Tally> {
  const database = new PGlite();
  const tally: Tally = {
    edits: 0,
    failures: 0,
    differences: 0,
    flagged: 0,
    flaggedButSame: 0,
    unknown: 0,
    mistakes: [],
  };
  for (let seed = firstSeed; tally.edits < edits; seed++) {
    const random = new Random(seed);
    const pipeline = await inSandbox(database, (sandbox) => randomPipeline(random, sandbox));
    const before = await build(database, pipeline);
    if ([...before.values()].some(({ status }) => status !== 'built')) continue;
    for (let round = 0; round < EDITS_PER_PIPELINE && tally.edits < edits; round++) {
      const edit = effectiveEdit(random, pipeline);
      const after = await build(database, edit.pipeline).catch(() => undefined);
      if (after) judge(tally, `seed ${seed}, edit ${round} (${edit.kind})`, pipeline, edit, before, after);
    }
  }
  await database.close();
  return tally;
}

function effectiveEdit(random: Random, pipeline: Pipeline): Edit {
  const original = JSON.stringify(filesOf(pipeline));
  for (;;) {
    const edit = randomEdit(random, pipeline);
    if (JSON.stringify(filesOf(edit.pipeline)) !== original) return edit;
  }
}

function foretell(old: Record<string, string>, current: Record<string, string>) {
  const working = new Workspace(memorySource(old), { dialect: 'postgres' });
  working.graph();
  const baseline = working.fork(new Map());
  for (const [path, text] of Object.entries(old)) {
    const edited = current[path];
    if (edited === undefined) working.setFile(path, undefined);
    else if (edited !== text) working.setBuffer(path, edited);
  }
  return checkImpact(baseline, working, 'before');
}

function judge(
  tally: Tally,
  label: string,
  pipeline: Pipeline,
  edit: Edit,
  before: Map<string, Outcome>,
  after: Map<string, Outcome>,
) {
  const [old, current] = [filesOf(pipeline), filesOf(edit.pipeline)];
  const report = foretell(old, current);
  tally.edits++;
  const edits = Object.keys(old)
    .filter((path) => old[path] !== current[path])
    .map((path) => `${old[path]}-- became\n${current[path]}`);
  const mistake = (kind: Tally['mistakes'][number]['kind'], file: string, what: string) => {
    const said = report.findings
      .filter((finding) => finding.file === file)
      .map(({ verdict, message }) => `${verdict}: ${message}`);
    tally.mistakes.push({
      kind,
      detail: [`${label}: ${file} ${what}`, ...said, current[file], '-- The edit:', ...edits].join('\n'),
    });
  };
  if (edit.harmless && report.changes.length + report.findings.length > 0)
    mistake('false change', '', JSON.stringify(report.changes));
  for (const unit of edit.pipeline.units) {
    const file = fileOf(unit);
    const [was, is] = [before.get(file), after.get(file)];
    const findings = report.findings.filter((finding) => finding.file === file);
    const has = (...verdicts: string[]) => findings.some(({ verdict }) => verdicts.includes(verdict));
    if (has('unknown')) tally.unknown++;
    if (is?.status !== 'built') {
      tally.failures++;
      if (!(is?.status === 'fails' ? has('breaks') : has('breaks', 'blocked')))
        mistake('missed break', file, JSON.stringify(is));
    } else if (has('breaks', 'blocked')) {
      mistake('false break', file, 'builds');
    } else if (was?.status === 'built' && old[file] === current[file]) {
      // A job's table is declared in schema.sql, so its shape is that file's change, not the job's.
      const isReshaped = !isJob(unit) && was.columns.join() !== is.columns.join();
      const differs = !sameRows(was, is, []);
      if (isReshaped !== has('shape'))
        mistake(isReshaped ? 'missed change' : 'false change', file, `has columns ${is.columns.join()}`);
      if (!has('rows') && !sameRows(was, is, findings)) mistake('missed change', file, 'has another result');
      if (differs || isReshaped) tally.differences++;
      if (has('rows', 'values')) tally.flagged++;
      if (has('rows', 'values') && !differs) tally.flaggedButSame++;
    }
  }
}

/** Compares the columns that both results have, but for those with a `values` finding. */
function sameRows(
  was: Outcome & { status: 'built' },
  is: Outcome & { status: 'built' },
  findings: readonly Finding[],
): boolean {
  const excused = findings.filter(({ verdict }) => verdict === 'values').map(({ column }) => column);
  const compared = was.columns.filter((name) => is.columns.includes(name) && !excused.includes(name));
  const digest = ({ columns, rows }: typeof was) =>
    rows
      .map((row) => compared.map((name) => String(row[columns.indexOf(name)])).join())
      .sort()
      .join('\n');
  return was.rows.length === is.rows.length && digest(was) === digest(is);
}
