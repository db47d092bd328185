import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundle, type Bundle, type BuildSettings, type OutputFile } from './bundle';
import { bundleLazyPackage } from './lazy-packages';
import { thirdPartyNotices } from './notices';
import { TARGETS } from './targets';

/** Builds everything into `folder`. A target that fails does not hold back the others. */
export async function build(folder: string, settings: BuildSettings = {}): Promise<void> {
  const results = await Promise.allSettled(TARGETS.map((target) => bundle(target, settings)));
  const ours = results.flatMap((result): Bundle[] => (result.status === 'fulfilled' ? [result.value] : []));
  const lazyPackages = new Set(ours.flatMap((built) => built.lazyPackages));
  const bundles = [...(await Promise.all([...lazyPackages].map(bundleLazyPackage))), ...ours];

  const inputs = bundles.flatMap((built) => built.inputs);
  const files: OutputFile[] = [
    ...bundles.flatMap((built) => built.files),
    ...(settings.types ? (await import('./types')).libraryTypes() : []),
    { path: 'THIRD-PARTY-NOTICES.txt', contents: thirdPartyNotices(inputs) },
  ];
  for (const file of files) writeAtomically(folder, file);

  const failures = results.flatMap((result) => (result.status === 'rejected' ? [String(result.reason)] : []));
  if (failures.length > 0) throw new Error(failures.join('\n'));
}

/** A running editor or test never sees half a file. */
function writeAtomically(folder: string, { path, contents }: OutputFile): void {
  const destination = join(folder, path);
  const temporary = `${destination}.${process.pid}.tmp`;
  mkdirSync(dirname(destination), { recursive: true });
  writeFileSync(temporary, contents, { mode: path === 'cli.js' ? 0o755 : 0o644 });
  renameSync(temporary, destination);
}
