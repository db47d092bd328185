// Usage: npx tsx scripts/measure/impact-oracle.ts [EDITS] [FIRST_SEED]
import { runOracle, type Tally } from '../../test/impact/oracle/oracle';

function print({ edits, failures, differences, flagged, flaggedButSame, unknown, mistakes }: Tally): void {
  const firstOfEachEdit = new Map(mistakes.toReversed().map((mistake) => [mistake.detail.split(':')[0], mistake]));
  for (const { kind, detail } of [...firstOfEachEdit.values()].slice(-12)) console.log(`\n== ${kind}: ${detail}`);
  console.log(
    `\n${edits} edits; ${failures} files failed or waited; ${differences} results differed; ${unknown} unknown`,
  );
  for (const kind of ['missed break', 'false break', 'missed change', 'false change']) {
    console.log(`${kind}: ${mistakes.filter((mistake) => mistake.kind === kind).length}`);
  }
  console.log(
    `flagged but the same on the test data: ${flaggedButSame} of ${flagged} (${((100 * flaggedButSame) / flagged).toFixed(1)}%)`,
  );
  if (mistakes.length > 0) process.exitCode = 1;
}

const [edits = 2000, firstSeed = 1000] = process.argv.slice(2).map(Number);
void runOracle(firstSeed, edits).then(print);
