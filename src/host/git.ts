import { spawnSync } from 'node:child_process';
import { HostError } from './error';

export interface Baseline {
  readonly commit: string;
  /** As people know it: `origin/main`, `HEAD`. */
  readonly label: string;
}

export interface TreeEntry {
  readonly blob: string;
  readonly size: number;
  /** A link or a submodule, whose contents the commit does not hold. */
  readonly opaque: boolean;
}

const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'trunk', 'develop'];
const MAX_OUTPUT_BYTES = 1024 ** 3;
const DEEPEN = 'Run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`.';

/**
 * The commit that changes are measured from: where HEAD left `ref`, or else the default branch. With no ref there is
 * none outside a repository, or before its first commit.
 */
export function resolveBaseline(root: string, ref?: string): Baseline | undefined {
  const probe = run(root, ['rev-parse', '--is-shallow-repository']);
  if (probe.error?.includes('dubious ownership')) throw new HostError(probe.error);
  const head = probe.output && commitOf(root, 'HEAD');
  if (!head && !ref) return undefined;
  if (!head) throw new HostError(`Cannot compare with ${ref}: ${whyNoHistory(probe)}`);
  const shallow = textOf(probe) === 'true';
  const name = ref ?? DEFAULT_BRANCHES.find((branch) => commitOf(root, branch));
  if (!name && shallow) throw new HostError(`This shallow clone has no default branch to compare with. ${DEEPEN}`);
  if (!name) return { commit: head, label: 'HEAD' };
  const tip = commitOf(root, name);
  if (!tip) throw new HostError(unknownRef(root, name, shallow));
  const label = (name === 'origin/HEAD' && textOf(run(root, ['rev-parse', '--abbrev-ref', name]))) || name;
  const fork = textOf(run(root, ['merge-base', head, tip]));
  if (!fork && shallow) throw new HostError(`This shallow clone lacks the commit where HEAD left ${label}. ${DEEPEN}`);
  return { commit: fork ?? tip, label };
}

/** Where the project lies in its repository: empty, or ending in `/`. */
export function repositoryPrefix(root: string): string {
  return mustRun(root, ['rev-parse', '--show-prefix'])
    .toString()
    .replace(/\r?\n$/, '');
}

/** Every file of a commit, by its path from the top of the repository. */
export function treeOf(root: string, commit: string): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  for (const line of records(mustRun(root, ['ls-tree', '-r', '-l', '-z', '--full-tree', checked(commit)]))) {
    const tab = line.indexOf('\t');
    const [mode = '', , blob = '', size] = line.slice(0, tab).split(/ +/);
    entries.set(line.slice(tab + 1), { blob, size: Number(size), opaque: !mode.startsWith('100') });
  }
  return entries;
}

/** The tracked files that may differ from a commit. Unlike `git diff`, this never rewrites the index. */
export function possiblyChanged(root: string, commit: string): string[] {
  return records(
    mustRun(root, ['diff-index', '--name-only', '-z', '--no-renames', '--ignore-submodules', checked(commit), '--']),
  );
}

/** The contents of some blobs, in order, from one process. */
export function readBlobs(root: string, blobs: readonly string[]): Buffer[] {
  if (blobs.length === 0) return [];
  const output = mustRun(root, ['cat-file', '--batch'], `${blobs.join('\n')}\n`);
  let at = 0;
  return blobs.map((blob) => {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start - 1).split(' ')[2]);
    if (Number.isNaN(size)) throw new HostError(`This clone lacks the object ${blob}. Run \`git fetch --refetch\`.`);
    at = start + size + 1;
    return output.subarray(start, start + size);
  });
}

interface Outcome {
  readonly output?: Buffer;
  readonly error?: string;
}

function run(root: string, args: readonly string[], input?: string): Outcome {
  const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd: root,
    input,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
    env: { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' },
  });
  if (error) return { error: error.message };
  return status === 0 ? { output: stdout } : { error: stderr.toString().trim() };
}

function mustRun(root: string, args: readonly string[], input?: string): Buffer {
  const { output, error } = run(root, args, input);
  if (!output) throw new HostError(`\`git ${args[0]}\` failed: ${error}`);
  return output;
}

function textOf({ output }: Outcome): string | undefined {
  return output?.toString().trim() || undefined;
}

function records(output: Buffer): string[] {
  return output.toString().split('\0').filter(Boolean);
}

function commitOf(root: string, ref: string): string | undefined {
  return ref.startsWith('-') ? undefined : textOf(run(root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]));
}

function checked(commit: string): string {
  if (commit.startsWith('-')) throw new HostError(`${commit} is not a commit.`);
  return commit;
}

function whyNoHistory({ output, error }: Outcome): string {
  if (output) return 'this repository has no commit yet. Commit the files first.';
  return error?.includes('ENOENT')
    ? 'git was not found. Install it, or add it to PATH.'
    : 'this folder is not in a git repository. Run the command in one, or name it with --project.';
}

function unknownRef(root: string, ref: string, shallow: boolean): string {
  if (commitOf(root, `origin/${ref}`)) return `git knows no ${ref} here. Did you mean origin/${ref}?`;
  if (shallow) return `git knows no ${ref} in this shallow clone. ${DEEPEN}`;
  return `git knows no branch, tag or commit named ${ref}. Check the spelling, or run \`git fetch\`.`;
}
