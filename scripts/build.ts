// Usage: npm run build [-- OUTPUT_FOLDER] [--debug] [--types]
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from './build/build';
import { ROOT, runScript } from './script';

runScript(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { debug: { type: 'boolean' }, types: { type: 'boolean' } },
  });
  const [folder] = positionals;
  const outputFolder = folder ? resolve(process.env.INIT_CWD ?? '.', folder) : resolve(ROOT, 'dist');
  await build(outputFolder, values);
});
