import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { ROOT } from '../script';
import type { Bundle } from './bundle';

/** Large packages that most runs never need. Each is a file under vendor/, read when a member is first used. */
const LAZY_PACKAGES: ReadonlySet<string> = new Set([
  '@babel/parser',
  'pg',
  'snowflake-sdk',
  'sql-formatter',
  'undici',
  'vscode-languageclient/node',
  'yaml',
]);

const OPTIONS: BuildOptions = {
  bundle: true,
  minify: true,
  // Drivers tell errors and algorithms apart by their constructors' names.
  keepNames: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  legalComments: 'none',
  logLevel: 'silent',
  external: ['vscode', 'pg-native', '*.node'],
};

export function lazyPackagesPlugin(onUse: (name: string) => void): Plugin {
  return {
    name: 'lazy-packages',
    setup(builder): void {
      builder.onResolve({ filter: /^[@\w]/ }, ({ path }) =>
        LAZY_PACKAGES.has(path) ? { path, namespace: 'lazy' } : undefined,
      );
      builder.onResolve({ filter: /./, namespace: 'lazy' }, ({ path }) => ({ path, external: true }));
      builder.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
        onUse(path);
        return { contents: standIn(path) };
      });
    },
  };
}

/** The proxy is the prototype because esbuild's interop copies a module's own keys but keeps its prototype. */
function standIn(name: string): string {
  return `let loaded;
    module.exports = Object.create(new Proxy({}, {
      get: (_, key) => key === '__esModule' ? false : (loaded ??= require('./${vendorPath(name)}'))[key],
    }));`;
}

function vendorPath(name: string): string {
  return `vendor/${name.replace('@', '').replaceAll('/', '-')}.js`;
}

interface Built {
  readonly code: string;
  readonly inputs: readonly string[];
}

/** The drivers take seconds to bundle, so the result is kept until the lock file changes. */
export async function bundleLazyPackage(name: string): Promise<Bundle> {
  const key = createHash('sha256')
    .update(readFileSync(join(ROOT, 'package-lock.json')))
    .update(JSON.stringify([name, OPTIONS]))
    .digest('hex');
  const cacheFile = join(ROOT, 'node_modules/.cache/headwater', `${key}.json`);
  if (!existsSync(cacheFile)) {
    const temporary = `${cacheFile}.${process.pid}`;
    mkdirSync(dirname(cacheFile), { recursive: true });
    writeFileSync(temporary, JSON.stringify(await buildPackage(name)));
    renameSync(temporary, cacheFile);
  }
  const { code, inputs } = JSON.parse(readFileSync(cacheFile, 'utf8')) as Built;
  return { files: [{ path: vendorPath(name), contents: code }], inputs, lazyPackages: [] };
}

async function buildPackage(name: string): Promise<Built> {
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    absWorkingDir: ROOT,
    stdin: { contents: `module.exports = require('${name}');`, resolveDir: ROOT },
    write: false,
    metafile: true,
  });
  return {
    code: outputFiles.map((file) => file.text).join(''),
    inputs: Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs)),
  };
}
