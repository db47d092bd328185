// Usage: npx tsx scripts/draw-icon.ts. Makes media/icon.png from media/icon.svg, since VS Code takes no SVG icon.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../test/support/chromium';
import { ROOT, runScript } from './script';

runScript(async () => {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
  await page.setContent(`<body style="margin: 0">${readFileSync(join(ROOT, 'media/icon.svg'), 'utf8')}`);
  await page.screenshot({ path: join(ROOT, 'media/icon.png'), omitBackground: true });
  await browser.close();
});
