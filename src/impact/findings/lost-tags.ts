import { columnKey, type AssetFacts, type AssetTag } from '../../model/asset';
import { isOff } from '../../tags/sensitivity';
import type { Step } from '../drift';
import type { Draft, Run } from '../run';
import { listWords } from '../words';

/** A tag in headwater.yml goes by name, so a rename leaves the data in place and takes the tag off it. */
export function findLostTags(run: Run): Draft[] {
  const drifts = [...run.drifts.values()];
  if (!run.working.config().tags?.apply || !drifts.some(({ gone, removed }) => gone ?? removed.size > 0)) return [];
  const { file, contribution, problems } = run.working.declarations();
  const draft = ({ evidence }: AssetFacts, tags: readonly AssetTag[], cause: Step, lost: string): Draft[] => {
    const names = [...new Set(tags.filter((tag) => !isOff(tag)).map(({ name }) => name))];
    if (names.length === 0) return [];
    const message = `${lost}, so it is no longer tagged ${listWords(names)}.`;
    const place = { file, line: evidence.place?.line };
    return [
      {
        verdict: 'shape',
        asset: `file:${file}`,
        kind: 'documentation',
        column: cause.column,
        ...place,
        message,
        cause,
      },
    ];
  };
  // Only the baseline knows what a name that now matches nothing meant.
  const ofAssets = run.baseline.declarations().contribution.assets.flatMap((facts) => {
    const gone = run.drifts.get(facts.id)?.gone;
    const isStillNamed = problems.some(
      ({ code, line }) => code === 'missing-asset' && line === facts.evidence.place?.line,
    );
    return gone && isStillNamed
      ? draft(facts, allTags(facts), gone, `${run.nameOf(facts.id)} is gone or has another name`)
      : [];
  });
  const ofColumns = contribution.assets.flatMap((facts) =>
    (facts.columnNotes ?? []).flatMap(({ name, tags = [] }) => {
      const removal = run.drifts.get(facts.id)?.removed.get(columnKey(name));
      if (!removal?.proven) return [];
      const fate = removal.renamedTo === undefined ? 'is gone' : `is now called ${removal.renamedTo}`;
      return draft(facts, tags, removal.step, `${run.nameOf(facts.id)}.${name} ${fate}`);
    }),
  );
  return [...ofAssets, ...ofColumns];
}

function allTags({ tags = [], columnNotes = [] }: AssetFacts): AssetTag[] {
  return [...tags, ...columnNotes.flatMap((note) => note.tags ?? [])];
}
