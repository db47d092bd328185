// Usage: npm run bench [-- NAME...]. Runs each test/bench/*.bench.ts, or those named, in a process of its own.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { build } from './build/build';
import { ROOT, runNode, runScript } from './script';

runScript(async () => {
  const wanted = process.argv.slice(2);
  const all = readdirSync(join(ROOT, 'test/bench')).filter((file) => file.endsWith('.bench.ts'));
  const files = all.filter((file) => wanted.length === 0 || wanted.some((name) => file.includes(name)));
  if (files.length === 0) throw new Error(`No benchmark matches. There are: ${all.join(', ')}`);

  const dist = join(ROOT, 'dist');
  await build(dist);
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
  const failed = files.filter(
    (file) => !runNode(['--expose-gc', '--import', 'tsx', `test/bench/${file}`], { HEADWATER_DIST: dist }),
  );
  if (failed.length > 0) throw new Error(`Failed: ${failed.join(', ')}`);
});
