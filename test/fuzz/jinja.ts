// Usage: npx tsx test/fuzz/jinja.ts [seconds] [seed]
import { fuzz } from './jinja-cases';

const [seconds = 60, seed = 1] = process.argv.slice(2).map(Number);
const deadline = Date.now() + seconds * 1000;
const { count, failures, slowest } = fuzz(seed, () => Date.now() < deadline);

for (const { text, fault } of failures) console.log(`${JSON.stringify(text)}\n${fault}\n`);
console.log(`Slowest, at ${slowest.ms.toFixed(0)} ms of CPU: ${JSON.stringify(slowest.text)}`);
console.log(`${count} templates from seed ${seed}, ${failures.length} failures`);
process.exitCode = failures.length > 0 ? 1 : 0;
