import { VERDICTS, type Change, type Finding, type ImpactReport, type PathStep } from '../protocol/impact';
import { groupBy, lastBy } from '../support/collections';
import type { Workspace } from '../workspace';
import { acceptedReason } from './accept';
import { relocation } from './compare/relocation';
import type { Step } from './drift';
import { findBlocked } from './findings/blocked';
import { findDdlEffects } from './findings/ddl';
import { findBrokenDeclarations } from './findings/declared';
import { findLostTags } from './findings/lost-tags';
import { findMentions, findStaleIndexes } from './findings/mentions';
import { fatalProblems, findProjectFaults } from './findings/project-faults';
import { findSensitiveReach } from './findings/sensitive';
import { findStoredQueryReaders } from './findings/stored-queries';
import type { Draft, Run } from './run';
import { describeUnchecked } from './unchecked';

/** A chain of ten thousand models would otherwise hold fifty million steps. */
const MAX_PATH = 24;

export function buildReport(run: Run, base: string, supposed: readonly Change[]): ImpactReport {
  const summaries = run.working.summaries();
  const found = [
    ...run.drafts.values(),
    findBrokenDeclarations(run),
    findProjectFaults(run),
    findDdlEffects(run, summaries),
  ].flat();
  const blocked = findBlocked(
    run,
    found.filter(({ verdict, fullRefresh }) => verdict === 'breaks' && !fullRefresh),
  );
  const relocations = [...run.touched.keys()].flatMap((asset) => relocation(run, asset) ?? []);
  const changes = [...supposed, ...relocations, ...[...run.changes.values()].flat()].sort(byPlace);
  const indexes = new Map(changes.map((change, index) => [identity(change), index]));
  const accepted = run.working.config().accepted ?? [];
  const findings = withoutOutranked([
    ...found,
    ...blocked,
    ...findMentions(run, summaries),
    ...findStoredQueryReaders(run),
    ...findLostTags(run),
    ...findStaleIndexes(run, summaries),
  ]).map((draft) => {
    const change = draft.cause?.change;
    const finding = describe(run, draft, (change && indexes.get(identity(change))) ?? null);
    const reason = acceptedReason(accepted, change, finding);
    return reason === undefined ? finding : { ...finding, accepted: reason };
  });
  findings.sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || byPlace(a, b));
  return {
    version: 1,
    base,
    changes,
    findings,
    warnings: supposed.length > 0 ? [] : findSensitiveReach(run),
    unchecked: describeUnchecked(run, summaries),
    halfTyped: halfTypedFiles(run),
  };
}

function identity({ asset, column, kind }: Change): string {
  return `${asset}\0${column}\0${kind === 'asset-renamed' ? 'asset-removed' : kind}`;
}

function byPlace(a: Pick<Finding, 'file' | 'line'>, b: Pick<Finding, 'file' | 'line'>): number {
  if (a.file === b.file) return (a.line ?? 0) - (b.line ?? 0);
  return b.file === null || (a.file !== null && a.file < b.file) ? -1 : 1;
}

/** `breaks` outranks `blocked`, and either outranks the rest, among the findings of one consumer. */
function withoutOutranked(drafts: readonly Draft[]): Draft[] {
  return [...groupBy(drafts, ({ asset, file }) => `${asset}\0${file}`).values()].flatMap((group) => {
    const gravest = ['breaks', 'blocked'].find((verdict) =>
      group.some((draft) => draft.verdict === verdict && !draft.fullRefresh),
    );
    const kept = group.filter(({ verdict }) => gravest === undefined || verdict === gravest);
    return lastBy(kept, (draft) => `${draft.line} ${draft.span?.start} ${draft.message}`);
  });
}

function describe(run: Run, draft: Draft, change: number | null): Finding {
  const { verdict, asset, column, span, fullRefresh } = draft;
  const facts = run.graph.asset(asset);
  const file = draft.file === undefined || run.isVirtual(draft.file) ? null : draft.file;
  const users = file === null && facts?.kind === 'query' ? facts?.usage?.users : undefined;
  const audience = facts?.owners?.length ? ` Owner: ${facts.owners.join(', ')}.` : '';
  const usage = users
    ? ` ${users === 1 ? '1 person' : `${users} people`} ran it${facts?.usage?.lastReadAt ? `, last on ${facts.usage.lastReadAt.slice(0, 10)}` : ''}.`
    : '';
  return {
    verdict,
    asset,
    name: run.nameOf(asset),
    assetKind: draft.kind ?? run.kindOf(asset),
    column,
    file,
    line: file === null ? null : (draft.line ?? 1),
    ...(span && file !== null && { span }),
    message: `${draft.message}${usage}${run.kindOf(asset) === 'model' ? '' : audience}`,
    change,
    path: pathOf(run, draft),
    ...(facts?.owners?.length && { owners: facts.owners }),
    ...(fullRefresh && { fullRefresh }),
  };
}

function pathOf(run: Run, { asset, column, cause, verdict }: Draft): PathStep[] {
  const steps: Pick<Step, 'asset' | 'column'>[] =
    cause?.asset === asset ? [] : [{ asset, column: verdict === 'values' ? column : null }];
  let step = cause;
  for (; step && steps.length < MAX_PATH; step = step.previous)
    if (step.asset !== steps.at(-1)?.asset) steps.push(step);
  if (step?.change) steps.push(step.change);
  return steps.reverse().map((each) => ({ asset: each.asset, name: run.nameOf(each.asset), column: each.column }));
}

function halfTypedFiles(run: Run): string[] {
  const broken = (workspace: Workspace, path: string): number =>
    [
      ...(workspace.summary(path)?.problems ?? []),
      ...workspace.settingsProblems().filter(({ file }) => file === path),
    ].filter(({ code }) => code === 'syntax' || code === 'jinja' || code === 'yaml').length +
    fatalProblems(workspace, path).filter(({ code }) => code !== 'dbt').length;
  return [...run.differing].filter(
    (file) => run.isEdited(file) && broken(run.working, file) > broken(run.baseline, file),
  );
}
