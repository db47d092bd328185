import { causeIn, fallbackCause, upstreamStep } from '../compare/causes';
import { columnIn } from '../compare/changes';
import { isRecased } from '../compare/column-diff';
import type { Comparison } from '../compare/comparison';
import type { Writer } from '../compare/profile';
import type { Step } from '../drift';
import type { Effect, EffectColumn } from '../meaning/meaning';
import type { Term } from '../meaning/terms';
import type { Draft, Run } from '../run';
import { listWords, reasonWords } from '../words';
import { lineIn } from './flow-drafts';

/** The `rows`, `values` and `shape` findings of the statements that write an asset. */
export function findDifferences(run: Run, comparison: Comparison): Draft[] {
  return comparison.after.writers.flatMap((writer) => {
    // What the user did to a file is a change. Only what reaches it from upstream is a finding.
    const reference = run.isEdited(writer.file) ? comparison.edited : comparison.before;
    const former = reference.writers.find(({ file }) => file === writer.file);
    return writer.effects.flatMap((effect, position) => {
      const old = former?.effects[position];
      return former && old
        ? compareEffects(run, comparison, { ...former, effects: [old] }, old, { ...writer, effects: [effect] }, effect)
        : [];
    });
  });
}

function compareEffects(
  run: Run,
  comparison: Comparison,
  former: Writer,
  old: Effect,
  writer: Writer,
  effect: Effect,
): Draft[] {
  const { asset } = comparison;
  const differs = (was: Term | undefined, is: Term | undefined): boolean =>
    former.weighing.hashes[was ?? -1] !== writer.weighing.hashes[is ?? -1];
  const causeOf = (term: Term | undefined): Step | undefined =>
    causeIn(run, [writer], () => term) ?? fallbackCause(run, comparison);
  const draft = (verdict: Draft['verdict'], cause: Step | undefined, words: string, column?: EffectColumn): Draft => ({
    verdict,
    asset,
    column: column?.name ?? null,
    file: writer.file,
    line: column?.line ?? lineOfUse(run, asset, writer.file, cause) ?? effect.line,
    message: `${words}${reasonWords(run, asset, cause)}.`,
    cause,
  });
  const name = run.nameOf(asset);
  const drafts: Draft[] = [];
  const formerColumns = new Map(old.columns.map((column) => [column.key, column]));
  // Stars over unknown tables share one key, so they are paired in order.
  const starsOf = ({ columns }: Effect): EffectColumn[] => columns.filter(({ key }) => key === '*');
  const [formerStars, stars] = [starsOf(old), starsOf(effect)];
  const lost = old.columns.filter(({ key }) => !columnIn(effect, key));
  const gained = effect.columns.filter(({ key }) => !formerColumns.has(key));
  if (differs(old.rows, effect.rows)) {
    drafts.push(draft('rows', causeOf(effect.rows), rowWords(run, asset, effect)));
  } else {
    // In a write, a column that is filled now and was not, or the reverse, holds other values.
    for (const column of effect.definesShape
      ? effect.columns.filter(({ key }) => formerColumns.has(key))
      : [...effect.columns, ...lost]) {
      const removal = lost.includes(column) ? comparison.drift.removed.get(column.key) : undefined;
      if (removal && effect.operation === 'copy') {
        const message = `This fills ${name} by position, and ${removal.name} is gone. Check that its file has lost it too.`;
        drafts.push({ ...draft('unknown', removal.step, '', { ...column, line: effect.line }), message });
        continue;
      }
      const value = lost.includes(column) ? undefined : column.value;
      const was = (formerStars[stars.indexOf(column)] ?? formerColumns.get(column.key))?.value;
      // A name that a star has doubled keeps its values in one of its two places.
      const twin = gained.find(({ key }) => key.startsWith(`${column.key}\0`));
      if (!differs(was, value) || (twin && !differs(was, twin.value))) continue;
      drafts.push(
        draft(
          'values',
          causeOf(value),
          `${columnWords(column, name)} may differ`,
          lost.includes(column) ? { ...column, line: effect.line } : column,
        ),
      );
    }
  }
  const reshaping = effect.definesShape ? shapeWords(old, effect, lost) : undefined;
  if (reshaping) {
    const cause = run.isRewritten(writer.file)
      ? undefined
      : upstreamStep(run, asset, (upstream) => upstream.removed.get(lost[0]?.key ?? '')?.step);
    drafts.push(draft('shape', cause ?? fallbackCause(run, comparison), `${name} ${reshaping}`));
  }
  return drafts;
}

function rowWords(run: Run, asset: string, { operation }: Effect): string {
  const name = run.nameOf(asset);
  if (run.kindOf(asset) === 'test') return `The test ${name} may give another result`;
  if (operation === 'select' || operation === 'create') return `${name} may have other rows`;
  return `This ${operation.toUpperCase()} may ${operation === 'insert' || operation === 'copy' ? 'add other rows to' : 'touch other rows of'} ${name}`;
}

function columnWords({ name }: EffectColumn, asset: string): string {
  if (name === '*') return `The columns that ${asset} takes through *`;
  return name === null ? `An unnamed column of ${asset}` : `${asset}.${name}`;
}

function shapeWords(old: Effect, effect: Effect, lost: readonly EffectColumn[]): string | undefined {
  const gained = effect.columns.filter(({ key }) => !columnIn(old, key));
  const names = (columns: readonly EffectColumn[]): string =>
    listWords(columns.map(({ name }) => name ?? 'an unnamed column'));
  const parts = [
    ...(lost.length > 0 ? [`loses ${names(lost)}`] : []),
    ...(gained.length > 0 ? [`gains ${names(gained)}`] : []),
  ];
  if (parts.length > 0) return parts.join(' and ');
  const recased = effect.columns.filter((column) => isRecased(columnIn(old, column.key) ?? column, column));
  if (recased.length > 0) return `has another case for the name of ${names(recased)}`;
  return effect.columns.some(({ key }, position) => old.columns[position]?.key !== key)
    ? 'has its columns in another order'
    : undefined;
}

/** The line on which a file reads what the step is about. */
function lineOfUse(run: Run, asset: string, file: string, cause: Step | undefined): number | undefined {
  const flows = run.graph.writers(asset).filter(({ evidence }) => evidence.place?.file === file);
  // A DROP ahead of the CREATE reads nothing.
  const [only, another] = flows.filter(({ upstream }) => upstream.length > 0);
  return only && !another && cause ? lineIn(only, cause) : undefined;
}
