// Installs the dependencies on a fresh clone, or after the lock file has changed. Plain JavaScript: nothing is there yet.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);

function installedVersion(folder) {
  const manifest = new URL(`${folder}/package.json`, root);
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : undefined;
}

const { packages } = JSON.parse(readFileSync(new URL('package-lock.json', root), 'utf8'));
const isCurrent = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies })
  .map((name) => `node_modules/${name}`)
  .every((folder) => installedVersion(folder) === packages[folder].version);

if (!isCurrent) {
  console.error('Installing dependencies (npm ci)…');
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund';
  process.exitCode = spawnSync(command, { cwd: root, shell: true, stdio: 'inherit' }).status ?? 1;
}
