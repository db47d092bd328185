import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../script';
import { lazyPackagesPlugin } from './lazy-packages';
import type { Target } from './targets';

export interface BuildSettings {
  /** Readable output with source maps, for the debugger and the profiler. */
  readonly debug?: boolean;
  /** The library's declarations too, which take the compiler a few seconds. */
  readonly types?: boolean;
}

export interface OutputFile {
  readonly path: string;
  readonly contents: Uint8Array | string;
}

export interface Bundle {
  readonly files: readonly OutputFile[];
  /** The source files that ended up in it, relative to the project's root. */
  readonly inputs: readonly string[];
  readonly lazyPackages: readonly string[];
}

const DIST = join(ROOT, 'dist');

export async function bundle(target: Target, { debug = false }: BuildSettings): Promise<Bundle> {
  const lazyPackages: string[] = [];
  const forNode = target.platform === 'node';
  const result = await build({
    absWorkingDir: ROOT,
    entryPoints: [`./${target.entry}`],
    outfile: join(DIST, target.output),
    bundle: true,
    write: false,
    metafile: true,
    logLevel: 'silent',
    platform: target.platform,
    format: forNode ? 'cjs' : 'iife',
    target: forNode ? 'node20' : 'es2022',
    external: ['vscode'],
    loader: { '.svg': 'text' },
    // Node bundles keep their names, so that a stack trace in the log can be read.
    minifyIdentifiers: !debug && !forNode,
    minifySyntax: !debug,
    minifyWhitespace: !debug,
    lineLimit: debug ? undefined : 500,
    legalComments: 'none',
    sourcemap: debug,
    plugins: forNode ? [lazyPackagesPlugin((name) => lazyPackages.push(name))] : [],
  });
  return {
    files: result.outputFiles.map((file) => ({
      path: relative(DIST, file.path),
      contents: file.path.endsWith('.js') ? asAscii(file.text) : file.contents,
    })),
    inputs: Object.values(result.metafile.outputs).flatMap((output) => Object.keys(output.inputs)),
    lazyPackages,
  };
}

/** esbuild leaves regular expressions as written, and one character beyond ASCII doubles the size of the loaded text. */
function asAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
