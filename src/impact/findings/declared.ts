import { columnKey } from '../../model/asset';
import type { Draft, Run } from '../run';

/** Breaks in headwater.yml that following the graph downstream cannot find. */
export function findBrokenDeclarations(run: Run): Draft[] {
  return run.working.config().assets ? [...lostLinks(run), ...fillsWhatIsGone(run)] : [];
}

/** A name that matches nothing now has no edge to follow, so the baseline says what it meant. */
function lostLinks(run: Run): Draft[] {
  const { file, links } = run.working.declarations();
  const lost = links.filter(({ asset }) => asset === undefined);
  if (lost.length === 0 || ![...run.drifts.values()].some(({ gone }) => gone)) return [];
  const before = run.baseline.declarations().links;
  return lost.flatMap(({ owner, written, line }) => {
    const cause = run.drifts.get(before.find((link) => link.written === written)?.asset ?? '')?.gone;
    const message = `${written} no longer exists.`;
    return cause ? [{ verdict: 'breaks', asset: owner, column: null, file, line, message, cause }] : [];
  });
}

/** A mapping into a column that the edit took away. */
function fillsWhatIsGone(run: Run): Draft[] {
  const { file, contribution } = run.working.declarations();
  return contribution.flows.flatMap(({ target, columns, upstream }) =>
    columns.flatMap(({ name, line }) => {
      const removal = run.drifts.get(target)?.removed.get(columnKey(name ?? ''));
      const asset = upstream[0]?.asset;
      if (!removal?.proven || asset === undefined) return [];
      const message = `There is no column ${removal.name} in ${run.nameOf(target)} for ${run.nameOf(asset)} to fill.`;
      return [{ verdict: 'breaks', asset, column: name, file, line, message, cause: removal.step }];
    }),
  );
}
