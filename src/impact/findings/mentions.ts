import type { AssetId } from '../../model/asset';
import type { FileSummary } from '../../workspace/types';
import { anyStep, type Step } from '../drift';
import { meaningOf } from '../meaning/meaning';
import type { Draft, Run } from '../run';
import { mentionInCode } from './code-mentions';

const WORD = /[\p{L}\p{N}_$]+/gu;
const ROUTINE_KINDS: ReadonlySet<string> = new Set(['function', 'procedure']);
const UNREAD_CODES: ReadonlySet<string> = new Set([
  'syntax',
  'unsupported',
  'dynamic',
  'jinja-syntax',
  'jinja-limit',
  'yaml',
  'too-large',
  'unreadable',
]);

const wordsByFile = new WeakMap<FileSummary, ReadonlySet<string>>();

export function hasUnreadText({ problems }: FileSummary): boolean {
  return problems.some(({ code }) => UNREAD_CODES.has(code));
}

/** Files that name a changed asset where no read of it could be found: in unread text, or in a call of a function. */
export function findMentions(run: Run, summaries: readonly FileSummary[]): Draft[] {
  const changed = [...run.drifts.values()].flatMap((drift) => {
    const step = anyStep(drift);
    const word = (run.graph.asset(drift.asset)?.relation?.name ?? run.nameOf(drift.asset))
      .toLowerCase()
      .match(WORD)
      ?.at(-1);
    const isConsumer = ['query', 'test', 'api', 'screen', 'notebook'].includes(run.kindOf(drift.asset));
    return step && word && !isConsumer
      ? [{ asset: drift.asset, step, word, isRoutine: ROUTINE_KINDS.has(run.kindOf(drift.asset)) }]
      : [];
  });
  const routines = changed.filter(({ isRoutine }) => isRoutine);
  if (changed.length === 0) return [];
  const suspects = routines.length > 0 ? summaries : summaries.filter(({ kind }) => kind !== 'dbt');
  return suspects.flatMap((summary) => {
    const inCode = summary.kind === 'embedded' ? mentionInCode(run, summary, changed) : undefined;
    if (inCode) return [{ ...mention(run, summary, inCode.table.word, inCode.table.step), line: inCode.line }];
    if (summary.kind === 'embedded' && summary.flows.length === 0 && !hasUnreadText(summary)) return [];
    // A dbt model's reads are its refs, which are known even where its SQL is not.
    const sought = hasUnreadText(summary) && summary.kind !== 'dbt' ? changed : routines;
    if (sought.length === 0) return [];
    const words = wordsOf(run, summary);
    const found = sought.find(
      ({ asset, word, isRoutine }) =>
        words.has(word) && !isLinked(summary, asset) && (isRoutine || mayUseChange(run, summary, asset)),
    );
    return found ? [mention(run, summary, found.word, found.step)] : [];
  });
}

/** An index on a column that is gone. It has no lineage, but the script that makes it fails. */
export function findStaleIndexes(run: Run, summaries: readonly FileSummary[]): Draft[] {
  const shrunk = [...run.drifts.values()].filter(({ removed }) => removed.size > 0);
  if (shrunk.length === 0) return [];
  return summaries.flatMap((summary) => {
    if (summary.kind !== 'sql' || !wordsOf(run, summary).has('index')) return [];
    return (meaningOf(run.working, summary.path)?.indexes ?? []).flatMap(({ asset, words, line }) =>
      [...(run.drifts.get(asset)?.removed ?? [])].flatMap(([key, { name, proven, step }]): Draft[] => {
        // ALTER TABLE takes a column's indexes with it.
        const isAltered = run.graph
          .writers(asset)
          .some(({ operation, evidence }) => operation === 'alter' && evidence.place?.file === step.change?.file);
        if (!proven || isAltered || !words.includes(key)) return [];
        const message = `This index needs ${name}, which ${run.nameOf(asset)} no longer has.`;
        return [{ verdict: 'breaks', asset, column: name, file: summary.path, line, message, cause: step }];
      }),
    );
  });
}

export function wordsOf(run: Run, summary: FileSummary): ReadonlySet<string> {
  let words = wordsByFile.get(summary);
  if (!words) wordsByFile.set(summary, (words = new Set(run.working.text(summary.path)?.toLowerCase().match(WORD))));
  return words;
}

/** Text can take a column without naming it: by a star, by position, or by a natural join. */
const UNNAMED_USE = /(?:\bselect|\bdistinct|\breturning|[.,])\s*\*|\b(?:insert|merge|copy|load|natural)\b/i;

/** Where only some columns changed, a file that uses none of them is not affected. */
export function mayUseChange(run: Run, summary: FileSummary, asset: AssetId): boolean {
  const drift = run.drifts.get(asset);
  if (!drift || drift.gone || drift.rows || drift.unknown) return true;
  const words = wordsOf(run, summary);
  const keys = [...drift.changed.keys(), ...drift.removed.keys(), ...drift.retyped.keys()];
  const isNamed = (key: string): boolean => (key.toLowerCase().match(WORD) ?? []).every((word) => words.has(word));
  // SQL that is built at run time may be given its columns from anywhere.
  const isBuilt = summary.problems.some(({ code }) => code === 'dynamic');
  return isBuilt || keys.some(isNamed) || UNNAMED_USE.test(run.working.text(summary.path) ?? '');
}

function isLinked({ flows, assets }: FileSummary, asset: AssetId): boolean {
  return (
    assets.some(({ id, defines }) => defines && id === asset) ||
    flows.some(({ target, upstream }) => target === asset || upstream.some((use) => use.asset === asset))
  );
}

export function mention(run: Run, { path, flows }: FileSummary, word: string, cause: Step): Draft {
  const lines = (run.working.text(path) ?? '').toLowerCase().split(/\r\n?|\n/);
  const line = 1 + lines.findIndex((text) => text.match(WORD)?.includes(word));
  const asset =
    (flows.findLast(({ evidence }) => (evidence.place?.line ?? 0) <= line) ?? flows[0])?.target ?? `file:${path}`;
  const name = run.nameOf(cause.asset);
  // Only the last part of the name was matched, and another schema may have a table of that name too.
  const named = name.toLowerCase() === word ? name : `${word}, which may be ${name},`;
  const message = `This file names ${named} in a way that could not be followed. Check it by hand.`;
  return { verdict: 'unknown', asset, column: null, file: path, line, message, cause };
}
