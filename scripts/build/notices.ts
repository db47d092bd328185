import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../script';

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
}

const RULE = `\n\n${'-'.repeat(80)}\n\n`;

/** The licence of every package that has a file among `inputs`. Packages with the same text share an entry. */
export function thirdPartyNotices(inputs: readonly string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const packagesByText = new Map<string, Set<string>>();
  for (const folder of [...folders].sort()) {
    const { name, version, license } = JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8')) as Manifest;
    const text = licenceText(join(ROOT, folder)) || 'The package names its licence but ships no text of it.';
    const heading = `${name} ${version}${license ? ` (${license})` : ''}`;
    packagesByText.set(text, (packagesByText.get(text) ?? new Set<string>()).add(heading));
  }
  const entries = [...packagesByText].map(([text, headings]) => `${[...headings].join('\n')}\n\n${text}`);
  return `${['Headwater bundles the following packages.', ...entries].join(RULE)}\n`;
}

function licenceText(folder: string): string {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim())
    .join('\n\n');
}
