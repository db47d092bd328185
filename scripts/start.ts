// `npm start`: builds the .vsix, prints the example's lineage, and opens the example in an editor if there is one.
import { join } from 'node:path';
import { build } from './build/build';
import { packageExtension } from './build/vsix';
import { openEditor } from './open-editor';
import { ROOT, runNode, runScript } from './script';

const EXAMPLES = join(ROOT, 'examples');
const SHOWN_FILE = 'analytics/models/marts/customers.sql';
const VSIX = join(ROOT, 'headwater.vsix');
const PAGE = join(ROOT, 'out', 'example-lineage.html');

runScript(async () => {
  await build(join(ROOT, 'dist'));
  await packageExtension(join(ROOT, 'dist'), VSIX);
  console.log(`\n$ headwater lineage ${SHOWN_FILE}\n`);
  headwater('lineage', SHOWN_FILE);
  console.log();

  if (await openEditor({ vsix: VSIX, folder: EXAMPLES, file: join(EXAMPLES, SHOWN_FILE) })) return;
  headwater('export', '--format', 'html', '--output', PAGE);
  console.log(`No editor could be opened (VS Code, Cursor, VSCodium or code-server).
Open that page in a browser to explore the example, or install the extension:

  code --install-extension "${VSIX}"
`);
});

function headwater(...args: string[]): void {
  if (!runNode(['dist/cli.js', ...args, '--project', EXAMPLES])) throw new Error(`headwater ${args[0]} failed.`);
}
