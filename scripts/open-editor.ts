import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { findCodeServer, findProgram, type Command } from './programs';
import { ROOT } from './script';

export interface Visit {
  readonly vsix: string;
  readonly folder: string;
  readonly file: string;
}

const DESKTOP_EDITORS = [
  'code',
  'cursor',
  'codium',
  '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code',
  '/Applications/Cursor.app/Contents/Resources/app/bin/cursor',
  '/Applications/VSCodium.app/Contents/Resources/app/bin/codium',
];

/** Opens the first editor found, on a throwaway profile, and says whether there was one. */
export async function openEditor(visit: Visit): Promise<boolean> {
  if (process.env.CI) return false;
  if (desktopEditors().some((program) => openDesktop(program, visit))) return true;
  const codeServer = findCodeServer();
  return codeServer !== undefined && (await serve(codeServer, visit));
}

function desktopEditors(): string[] {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return [];
  // In a remote terminal or in WSL, `code` only forwards to the user's own window, and cannot use another profile.
  const isForwarder = (program: string): boolean => /remote-cli|^\/mnt\/\w\//.test(realpathSync(program));
  return DESKTOP_EDITORS.flatMap((name) => findProgram(name) ?? []).filter((program) => !isForwarder(program));
}

function openDesktop(program: string, { folder, file }: Visit): boolean {
  const args = [...createProfile().args, `--extensionDevelopmentPath=${join(ROOT, '.')}`, '--new-window', folder, file];
  const { status } =
    process.platform === 'win32'
      ? spawnSync([program, ...args].map((word) => `"${word}"`).join(' '), { stdio: 'inherit', shell: true })
      : spawnSync(program, args, { stdio: 'inherit' });
  if (status === 0) console.log(`Opened the example in ${basename(program)}, on a profile of its own.`);
  return status === 0;
}

/** Serves until interrupted. The password keeps the machine's other users out of the editor's terminal. */
async function serve({ program, args: launcher }: Command, { vsix, folder }: Visit): Promise<boolean> {
  const profile = createProfile();
  const password = randomBytes(6).toString('hex');
  const config = join(profile.folder, 'config.yaml');
  writeFileSync(config, `bind-addr: 127.0.0.1:0\nauth: password\npassword: "${password}"\n`);
  const args = [...launcher, ...profile.args, '--config', config, '--disable-update-check'];
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: profile.folder };
  execFileSync(program, [...args, '--install-extension', vsix], { env });

  const server = spawn(program, [...args, folder], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  let isServing = false;
  server.stdout.setEncoding('utf8').on('data', (text: string) => {
    const address = /listening on (http:\S+)/.exec(text)?.[1];
    isServing ||= address !== undefined;
    if (address) console.log(`The example is open at ${address} (password ${password}). Ctrl+C stops it.`);
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.kill());
  await once(server, 'exit');
  rmSync(profile.folder, { recursive: true, force: true, maxRetries: 5 });
  return isServing;
}

/** Not in the checkout, since macOS limits the length of the path of the editor's socket. */
function createProfile(): { folder: string; args: string[] } {
  const folder = mkdtempSync(join(tmpdir(), 'headwater-'));
  const settings = { 'workbench.startupEditor': 'none', 'workbench.secondarySideBar.defaultVisibility': 'hidden' };
  mkdirSync(join(folder, 'data', 'User'), { recursive: true });
  writeFileSync(join(folder, 'data', 'User', 'settings.json'), JSON.stringify(settings));
  const places = ['--user-data-dir', join(folder, 'data'), '--extensions-dir', join(folder, 'extensions')];
  return { folder, args: [...places, '--disable-telemetry', '--disable-workspace-trust'] };
}
