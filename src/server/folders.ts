import { isAbsolute, relative, sep } from 'node:path';
import { findDialect } from '../dialect/dialects';
import { Service } from '../features';
import { openProject, type DiskProject, type ProjectOptions } from '../host';
import { rememberMeaning } from '../impact';
import { DEFAULT_SETTINGS, type Settings } from '../protocol';
import { messageOf } from '../support/unknown';
import { memorySource, Workspace } from '../workspace';
import { filePathOf, serviceOf, urisOf } from './project-service';

export interface Folder {
  readonly uri: string;
  /** Absent for the folder that holds files when the window has none. */
  readonly project: DiskProject | undefined;
  readonly workspace: Workspace;
  readonly service: Service;
  settings: Settings;
  trusted: boolean;
}

/** The window's folders, each a workspace of its own. */
export class Folders {
  private opened: Folder[] = [];
  private readonly loose: Folder;

  constructor(
    private readonly commands: boolean,
    private readonly warn: (message: string) => void,
  ) {
    const workspace = new Workspace(memorySource({}), {}, { background: true });
    const uris = urisOf({ pathOf: (file) => file.split(sep).join('/'), absolutePath: (path) => path });
    const service = new Service(workspace, uris, { background: true, commands });
    this.loose = { uri: '', project: undefined, workspace, service, settings: DEFAULT_SETTINGS, trusted: false };
  }

  all(): Folder[] {
    return this.opened.length > 0 ? [...this.opened] : [this.loose];
  }

  /** The folder that answers for a file. */
  of(uri: string | undefined): Folder {
    return this.holding(uri ?? '')[0] ?? this.loose;
  }

  /** The folders around a file, innermost first. Any other buffer goes to the first, whose tables it can then read. */
  holding(uri: string): Folder[] {
    const file = filePathOf(uri);
    const around = this.opened.filter(({ project }) => file !== undefined && project && isInside(project.root, file));
    return around.length > 0 ? around.sort((a, b) => b.uri.length - a.uri.length) : this.all().slice(0, 1);
  }

  /** Makes the folders those given, with their settings. One that is open already keeps its index. */
  update(wanted: ReadonlyMap<string, Settings>, general: Settings, trusted: boolean): void {
    this.loose.settings = general;
    const { dialect, defaultDatabase, defaultSchema } = projectOptions(general, trusted);
    this.loose.workspace.configure({ dialect, defaultDatabase, defaultSchema });
    this.opened = [...wanted].flatMap(([uri, settings]) => {
      const known = this.opened.find((folder) => folder.uri === uri);
      try {
        if (!known) return this.open(uri, settings, trusted);
        known.settings = settings;
        known.trusted = trusted;
        known.project?.configure(projectOptions(settings, trusted));
      } catch (error) {
        this.warn(messageOf(error));
      }
      return known ?? [];
    });
  }

  private open(uri: string, settings: Settings, trusted: boolean): Folder[] {
    const root = filePathOf(uri);
    if (root === undefined) return [];
    const project = openProject(root, projectOptions(settings, trusted));
    const service = serviceOf(project, { background: true, commands: this.commands });
    return [{ uri, project, workspace: project.workspace, service, settings, trusted }];
  }
}

function projectOptions(settings: Settings, trusted: boolean): ProjectOptions {
  const { dialect, schema, defaultDatabase, defaultSchema, include, exclude, dbt } = settings;
  return {
    background: true,
    onAnalysis: settings.impact.enabled ? rememberMeaning : undefined,
    trusted,
    dialect: findDialect(dialect)?.name,
    schemaFile: schema || undefined,
    defaultDatabase: defaultDatabase || undefined,
    defaultSchema: defaultSchema || undefined,
    include: include.length > 0 ? include : undefined,
    exclude,
    vars: dbt.vars,
    env: dbt.env,
    target: dbt.target || undefined,
    profilesDir: dbt.profilesDir || undefined,
  };
}

function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path !== '..' && !path.startsWith(`..${sep}`) && !isAbsolute(path);
}
