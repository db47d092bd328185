/** Usage: npx tsx test/fuzz/snapshot.ts [SECONDS] [SEED] */
import { fuzzSnapshots } from './snapshot-cases';

const [seconds = 60, seed = Date.now() % 2 ** 30] = process.argv.slice(2).map(Number);
const end = Date.now() + seconds * 1000;
const { accepted, refused } = fuzzSnapshots(seed, () => Date.now() < end);
console.log(`From seed ${seed}, in ${seconds} s: ${accepted} snapshots accepted, ${refused} refused, no fault.`);
