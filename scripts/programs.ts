import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const CI_CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'headwater-ci');

/** The first of `names` on PATH, or that exists as an absolute path. */
export function findProgram(...names: readonly string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const candidates = names.flatMap((name) =>
    /[\\/]/.test(name) ? [name] : folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))),
  );
  return candidates.find((path) => existsSync(path));
}

/** A Chromium-family browser: $CHROMIUM, else one on PATH or in its usual place. */
export function findChromium(): string | undefined {
  return (
    process.env.CHROMIUM ??
    findProgram(
      'chromium',
      'chromium-browser',
      'google-chrome',
      'microsoft-edge',
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
      'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
    )
  );
}

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
}

/** How to run code-server: the one in a conda prefix, else the one on PATH, else the one that .ci/run installed. */
export function findCodeServer(prefix = process.env.CODE_SERVER_PREFIX): Command | undefined {
  if (prefix) {
    const command = condaCodeServer(prefix);
    if (!command) throw new Error(`There is no code-server in ${prefix}. Name the conda prefix that holds it.`);
    return command;
  }
  const program = findProgram('code-server');
  if (!program) return condaCodeServer(join(CI_CACHE, 'code-server'));
  return condaCodeServer(dirname(dirname(realpathSync(program)))) ?? { program, args: [] };
}

/** conda's bin/code-server takes whichever node is on PATH and splits arguments at spaces, so call the entry point. */
function condaCodeServer(prefix: string): Command | undefined {
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  return existsSync(entry) ? { program: join(prefix, 'bin/node'), args: [entry] } : undefined;
}
