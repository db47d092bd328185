import { isAbsolute, join, resolve, sep } from 'node:path';
import { perName } from '../support/intern';
import { isGenerated, isOutside, Workspace, type WorkspaceOptions, type WorkspaceSettings } from '../workspace';
import { filesAt } from './baseline';
import { DiskFile, statOf } from './disk-file';
import { environmentOf, type EnvironmentOptions } from './environment';
import { HostError } from './error';
import { GitIgnores } from './gitignore';
import { isInside, outsidePath, relativePath } from './paths';
import { isNeverEntered, isReadable, realPathOf, walkFolder, walkProject } from './walk';

/** `schemaFile` may be absolute. */
export type ProjectOptions = Omit<WorkspaceSettings, 'profiles'> & EnvironmentOptions & WorkspaceOptions;

/** Lists a folder's files, and reads none until it is needed. */
export function openProject(folder: string, options: ProjectOptions = {}): DiskProject {
  const root = resolve(folder);
  if (!statOf(root)?.isDirectory())
    throw new HostError(`${folder} is not a folder. Name the folder that holds the SQL.`);
  const project = new DiskProject(root, options);
  // An editor shows this as a problem, and works on. A command would give a wrong answer.
  const fault =
    options.schemaFile &&
    !options.background &&
    project.workspace.settingsProblems().find(({ code }) => code === 'schema-file');
  if (fault) throw new HostError(fault.message);
  return project;
}

/** A workspace that is kept in step with a folder on disk. */
export class DiskProject {
  readonly workspace: Workspace;
  /** What the workspace has been given, or told is not there. */
  private readonly known = new Map<string, DiskFile | undefined>();
  /** The folders that it has asked about, ignored or not. */
  private readonly folders = new Set<string>();
  private readonly realRoot: string;
  /** With a separator at its end. Joining is slow enough to do once for each folder. */
  private readonly folderAt = perName((folder) => join(this.root, folder, sep));
  private listed: Set<string>;
  private ignores: GitIgnores;

  constructor(
    readonly root: string,
    private options: ProjectOptions,
  ) {
    this.realRoot = realPathOf(root) ?? root;
    this.ignores = new GitIgnores(root);
    this.listed = new Set(walkProject(root, this.ignores));
    const list = (): [string, DiskFile][] =>
      [...this.listed].flatMap((path) => {
        const file = this.find(path);
        return file ? [[path, file]] : [];
      });
    const under = (folder: string): string[] => {
      this.folders.add(folder);
      const paths = walkFolder(root, folder);
      // A change shows only against an earlier look.
      if (!options.fixed) for (const path of paths) if (isReadable(path)) this.find(path);
      return paths;
    };
    this.workspace = new Workspace({ list, under, find: (path) => this.find(path) }, this.settings(), options);
  }

  /** Also reads profiles.yml again. */
  configure(options: ProjectOptions): void {
    this.options = options;
    this.workspace.configure(this.settings());
  }

  /** The workspace's path for a file. One outside the folder keeps its whole path, unless a dbt project takes it in. */
  pathOf(absolute: string): string {
    const path = [this.root, this.realRoot].map((root) => relativePath(root, absolute)).find(isInside);
    if (path !== undefined) return path;
    const near = relativePath(this.root, absolute);
    return near !== undefined && this.reaches(near) ? near : outsidePath(absolute);
  }

  absolutePath(path: string): string {
    return isAbsolute(path) ? resolve(path) : join(this.root, path);
  }

  /** Takes in files or folders that were made, changed or deleted. */
  filesChanged(absolutePaths: readonly string[]): void {
    let rescan = false;
    for (const absolute of absolutePaths) {
      const path = this.pathOf(absolute);
      if (/(?:^|\/)(?:\.gitignore|\.git\/HEAD)$/.test(path)) rescan = true;
      else if (isNeverEntered(path)) continue;
      else if (this.known.has(path) || (isReadable(path) && !statOf(absolute)?.isDirectory()))
        this.refresh(path, this.isListed(path), false);
      else rescan ||= this.isFolderOfNote(path, absolute);
    }
    if (rescan) this.rescan();
  }

  /** Looks at every file again, as after a change of branch. Only those that differ are analysed again. */
  rescan(): void {
    this.ignores = new GitIgnores(this.root);
    const listed = new Set(walkProject(this.root, this.ignores));
    const others = [...this.folders].flatMap((folder) => walkFolder(this.root, folder).filter(isReadable));
    for (const path of new Set([...listed, ...others, ...this.known.keys()]))
      this.refresh(path, listed.has(path), true);
    this.configure(this.options);
  }

  /** The state of a commit, which shares this one's results wherever they are the same. */
  baseline(commit: string): Workspace {
    if (this.options.trusted === false)
      throw new HostError('Trust this folder to compare it with a commit: git runs what a repository configures.');
    return this.workspace.fork(
      filesAt(this.root, commit, {
        listed: this.listed,
        reaches: (path) => this.reaches(path),
        content: (path) => this.find(path),
      }),
      { fixed: true },
    );
  }

  private reaches(path: string): boolean {
    // Listing the files is what makes the workspace ask for a dbt project's folders.
    this.workspace.files();
    return [...this.folders].some((folder) => path.startsWith(`${folder}/`));
  }

  private find(path: string): DiskFile | undefined {
    if (!this.known.has(path)) this.known.set(path, this.look(path));
    return this.known.get(path);
  }

  private look(path: string): DiskFile | undefined {
    if (isOutside(path)) return isAbsolute(path) ? DiskFile.at(resolve(path)) : undefined;
    const cut = path.lastIndexOf('/') + 1;
    return DiskFile.at(this.folderAt(path.slice(0, cut)) + path.slice(cut));
  }

  private refresh(path: string, wanted: boolean, trustTimes: boolean): void {
    const old = this.known.get(path);
    const now = this.look(path);
    const file = old && now && old.isUnchanged(now, trustTimes) ? old : now;
    const listed = wanted && file !== undefined;
    if (file === old && listed === this.listed.has(path)) return;
    this.known.set(path, file);
    if (listed) this.listed.add(path);
    else this.listed.delete(path);
    this.workspace.setFile(path, file, listed);
  }

  private isListed(path: string): boolean {
    return (
      !isOutside(path) && isInside(path) && isReadable(path) && !isGenerated(path) && !this.ignores.ignoresFile(path)
    );
  }

  /** A folder that is now there and could hold our files, or that held some and is gone. */
  private isFolderOfNote(path: string, absolute: string): boolean {
    const stats = statOf(absolute);
    if (!stats) return [...this.known].some(([known, file]) => file && known.startsWith(`${path}/`));
    if (!stats.isDirectory() || isOutside(path)) return false;
    const asked = [...this.folders].some(
      (folder) => `${path}/`.startsWith(`${folder}/`) || folder.startsWith(`${path}/`),
    );
    return asked || path === '' || this.isListed(`${path}/_.sql`);
  }

  private settings(): WorkspaceSettings {
    const { dialect, schemaFile, defaultDatabase, defaultSchema, include, exclude, vars, target } = this.options;
    const schemaPath = schemaFile ? resolve(this.root, schemaFile) : undefined;
    const relative = schemaPath && relativePath(this.root, schemaPath);
    return {
      ...{ dialect, defaultDatabase, defaultSchema, include, exclude, vars, target },
      schemaFile: schemaPath && (isInside(relative) ? relative : outsidePath(schemaPath)),
      ...environmentOf(this.root, this.options),
    };
  }
}
