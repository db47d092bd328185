// Usage: npm run package. Builds, then writes headwater.vsix in the project's root.
import { join } from 'node:path';
import { build } from './build/build';
import { packageExtension } from './build/vsix';
import { ROOT, runScript } from './script';

runScript(async () => {
  await build(join(ROOT, 'dist'));
  await packageExtension(join(ROOT, 'dist'), join(ROOT, 'headwater.vsix'));
});
