import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { ROOT } from '../script';

/** Packs the build in `builtFolder`, with the files that .vscodeignore lets through, into `vsixPath`. */
export async function packageExtension(builtFolder: string, vsixPath: string): Promise<void> {
  const stage = mkdtempSync(join(tmpdir(), 'headwater-package-'));
  try {
    await stageExtension(builtFolder, stage);
    await createVSIX({
      cwd: stage,
      packagePath: vsixPath,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

/** Lays out in `stage` an extension folder that an editor can load as it is. */
export async function stageExtension(builtFolder: string, stage: string): Promise<void> {
  const files = await listFiles({ cwd: ROOT, packageManager: PackageManager.None });
  for (const file of [...files.filter((path) => !path.startsWith('dist/')), '.vscodeignore']) {
    cpSync(join(ROOT, file), join(stage, file));
  }
  cpSync(builtFolder, join(stage, 'dist'), { recursive: true });
  // Without its scripts, so that vsce does not build again.
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as object;
  writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, scripts: undefined }, null, 2));
}
