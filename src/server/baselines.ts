import type { Baseline } from '../features/impact/session';
import { resolveBaseline } from '../host';
import { CONFIG_FILES, textContent, type Workspace } from '../workspace';
import type { Folder } from './folders';

/** A commit made where no file watcher sees it is noticed this much later, at the most. */
const RECHECK_MS = 30_000;
const AS_OPENED = 'the files as first opened';

interface Kept {
  readonly baseline: Baseline;
  readonly commit: string | undefined;
  /** What both states must share, since it says how the code is read. */
  readonly readings: readonly unknown[];
}

/** Keeps each folder's baseline in step with git and with the settings. */
export class Baselines {
  private readonly kept = new WeakMap<Folder, Kept>();
  private resolved = new WeakMap<Folder, { at: number; base: string; found: ReturnType<typeof resolveBaseline> }>();

  /** HEAD or a branch may have moved. */
  forgetCommits(): void {
    this.resolved = new WeakMap();
  }

  /** Throws, with a remedy, when git cannot give the commit that the settings ask for. */
  of(folder: Folder): Baseline | undefined {
    const { project, workspace } = folder;
    if (!project) return undefined;
    const { commit, label = AS_OPENED } = this.resolve(folder, project.root) ?? {};
    const readings = [JSON.stringify([workspace.settings, workspace.config()]), ...workspace.snapshots()];
    const old = this.kept.get(folder);
    const isCurrent =
      old?.commit === commit && old?.baseline.label === label && old.readings.length === readings.length;
    if (old && isCurrent && readings.every((each, position) => each === old.readings[position])) return old.baseline;
    const first = old?.commit === undefined ? old?.baseline.workspace : undefined;
    const baseline = { label, workspace: commit === undefined ? asOpened(workspace, first) : project.baseline(commit) };
    this.kept.set(folder, { baseline, commit, readings });
    return baseline;
  }

  private resolve(folder: Folder, root: string): ReturnType<typeof resolveBaseline> {
    // Git runs what a repository configures.
    if (!folder.trusted) return undefined;
    const { base } = folder.settings.impact;
    const known = this.resolved.get(folder);
    if (known?.base === base && performance.now() - known.at < RECHECK_MS) return known.found;
    const found = resolveBaseline(root, base || undefined);
    this.resolved.set(folder, { at: performance.now(), base, found });
    return found;
  }
}

/** The saved files, with those that have changed since `first` put back. */
function asOpened(workspace: Workspace, first: Workspace | undefined): Workspace {
  const isCode = (path: string): boolean =>
    !path.startsWith('.headwater/') && !CONFIG_FILES.some((file) => file === path);
  const changed = first ? workspace.differences(first).filter(isCode) : [];
  const texts = changed.map((path) => [path, first?.text(path)] as const);
  return workspace.fork(
    new Map(texts.map(([path, text]) => [path, text === undefined ? undefined : textContent(text)])),
    { fixed: true },
  );
}
