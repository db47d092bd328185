import { columnKey, type AssetId } from '../../model/asset';
import type { Flow } from '../../model/flow';
import type { FileSummary } from '../../workspace/types';
import { newChange } from '../compare/changes';
import { firstStep, type Step } from '../drift';
import type { DdlFact } from '../meaning/ddl';
import { meaningOf } from '../meaning/meaning';
import type { Draft, Run } from '../run';
import { draftAt } from './flow-drafts';
import { mention, wordsOf } from './mentions';

/** What new DDL does to others though no lineage leads there. Its changes join the run's. */
export function findDdlEffects(run: Run, summaries: readonly FileSummary[]): Draft[] {
  return [...run.differing].flatMap((file) => {
    if (run.working.summary(file)?.kind !== 'sql' || !run.isEdited(file)) return [];
    const now = meaningOf(run.working, file)?.ddl ?? [];
    const before = now.length > 0 ? (meaningOf(run.baseline, file)?.ddl ?? []) : [];
    const known = new Set(before.map(identity));
    const isMadeAgain = (kind: DdlFact['kind'], { name, line }: DdlFact): boolean =>
      now.some((other) => other.kind === kind && other.name === name && other.line >= line);
    return now.flatMap((fact) => {
      if (known.has(identity(fact))) return [];
      switch (fact.kind) {
        case 'required':
          return insertsWithout(run, file, fact.name, fact.column);
        case 'routine':
          return before.some(({ kind, name }) => kind === 'routine' && name === fact.name)
            ? callers(run, file, fact)
            : [];
        case 'drop-routine':
          return isMadeAgain('routine', fact) ? [] : usersOfRoutine(run, summaries, file, fact);
        case 'drop-schema':
          return isMadeAgain('create-schema', fact) ? [] : readersOfSchema(run, file, fact);
        default:
          return [];
      }
    });
  });
}

function identity(fact: DdlFact): string {
  return JSON.stringify({ ...fact, line: 0 }).toLowerCase();
}

function assetsNamed(run: Run, name: string): AssetId[] {
  return [...new Set(run.graph.namesakes(name).map(({ id }) => id))];
}

/** Records the statement as a change of the file's. */
function noteChange(run: Run, file: string, { line }: DdlFact, message: string): Step {
  const asset = `file:${file}`;
  const change = newChange(run, asset, 'unreadable', { file, line }, message);
  run.changes.set(asset, [...(run.changes.get(asset) ?? []), change]);
  return firstStep(change);
}

/** Live, and neither part of the file nor a migration that ran before it. */
function runsLater(run: Run, flow: Flow, file: string): boolean {
  const own = flow.evidence.place?.file;
  if (own === undefined || own === file || !run.isLive(flow)) return false;
  return run.keepsReading(flow.target) || !run.working.runsBefore(own, file);
}

function insertsWithout(run: Run, file: string, table: string, column: string): Draft[] {
  const key = columnKey(column);
  return assetsNamed(run, table).flatMap((asset) => {
    const cause = run.drifts.get(asset)?.added.get(key);
    if (cause?.change?.file !== file) return [];
    const message = `This INSERT gives no value for ${column}, which is NOT NULL in ${run.nameOf(asset)} and has no default.`;
    const omits = ({ operation, columns }: Flow): boolean =>
      operation === 'insert' && columns.every(({ name }) => name !== null && name !== '*' && columnKey(name) !== key);
    // A trigger may fill it, and an INSERT of no rows succeeds.
    return run.graph
      .writers(asset)
      .filter((flow) => omits(flow) && runsLater(run, flow, file))
      .map((flow) => draftAt(flow, 'unknown', cause, column, `${message} It fails unless a trigger fills it.`));
  });
}

function callers(run: Run, file: string, fact: DdlFact): Draft[] {
  const routines = assetsNamed(run, fact.name).filter((id) => run.kindOf(id) === 'procedure');
  const calls = routines
    .filter((id) => run.touched.get(id)?.has(file))
    .flatMap((id) => run.graph.readers(id))
    .filter((flow) => runsLater(run, flow, file));
  if (calls.length === 0) return [];
  const message = `${fact.name} takes another number of parameters.`;
  const cause = noteChange(run, file, fact, message);
  return calls.map((flow) => draftAt(flow, 'unknown', cause, null, `${message} Check this call by hand.`));
}

function usersOfRoutine(run: Run, summaries: readonly FileSummary[], file: string, fact: DdlFact): Draft[] {
  const cause = noteChange(run, file, fact, `The routine ${fact.name} is dropped.`);
  const defines = (path: string): boolean =>
    meaningOf(run.working, path)?.ddl.some(({ kind, name }) => kind === 'routine' && name === fact.name) ?? false;
  const message = `This file names ${fact.name}, which ${file} drops. Check it by hand.`;
  return summaries
    .filter((summary) => summary.path !== file && wordsOf(run, summary).has(fact.name) && !defines(summary.path))
    .filter(({ flows }) => flows.some((flow) => runsLater(run, flow, file)))
    .map((summary) => ({ ...mention(run, summary, fact.name, cause), message }));
}

function readersOfSchema(run: Run, file: string, fact: DdlFact): Draft[] {
  const cause = noteChange(run, file, fact, `The schema ${fact.name} is dropped.`);
  const inSchema = run.working
    .summaries()
    .filter((summary) => wordsOf(run, summary).has(fact.name))
    .flatMap(({ flows }) => flows)
    .filter((flow) => runsLater(run, flow, file));
  return inSchema.flatMap((flow) => {
    const read = flow.upstream.find(
      ({ asset }) => run.graph.asset(asset)?.relation?.schema?.toLowerCase() === fact.name,
    );
    if (!read) return [];
    const message = `${file} drops the schema of ${run.nameOf(read.asset)}. This fails unless the table is made again.`;
    return [{ ...draftAt(flow, 'unknown', cause, null, message), line: read.line ?? flow.evidence.place?.line }];
  });
}
