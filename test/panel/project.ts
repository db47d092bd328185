import { readFileSync } from 'node:fs';
import { Service } from '../../src/features';
import type { View, ViewRequest } from '../../src/protocol';
import { memorySource, Workspace, type WorkspaceSettings } from '../../src/workspace';
import { parseFixture } from '../support/fixture';
import { sharedPath } from '../support/shared';

const ROOT_URI = 'file:///home/someone/project/';

export const uriOf = (path: string) => ROOT_URI + path;

/** Files in memory, and the views that the real engine gives of them. */
export class Project {
  readonly workspace: Workspace;
  readonly files: Record<string, string>;
  /** The file that is open. */
  readonly path: string;
  private readonly service: Service;

  constructor(source: string | Record<string, string>, settings: WorkspaceSettings = {}, path?: string) {
    const { files, cursor } = typeof source === 'string' ? parseFixture(source) : { files: source, cursor: undefined };
    this.files = files;
    this.path = path ?? cursor?.path ?? Object.keys(files)[0]!;
    this.workspace = new Workspace(memorySource(files), settings);
    this.service = new Service(this.workspace, { uriOf, pathOf: (uri) => uri.slice(ROOT_URI.length) });
  }

  view(request: Partial<ViewRequest> = {}): View {
    return JSON.parse(JSON.stringify(this.service.view({ kind: 'query', uri: uriOf(this.path), ...request })));
  }

  edit(from: string, to: string): void {
    const text = this.text();
    if (!text.includes(from)) throw new Error(`"${from}" is not in ${this.path}`);
    this.workspace.setBuffer(this.path, text.replace(from, to));
  }

  text(uri = uriOf(this.path)): string {
    return this.workspace.text(uri.slice(ROOT_URI.length))!;
  }
}

export function tpcdsProjects(): [name: string, project: Project][] {
  const { schema, queries } = JSON.parse(readFileSync(sharedPath('cases/tpcds.json'), 'utf8'));
  return Object.entries<string>(queries).map(([name, sql]) => [
    name,
    new Project({ [`${name}.sql`]: sql, 'schema.json': JSON.stringify(schema) }, { schemaFile: 'schema.json' }),
  ]);
}

/** CTEs that each join the one before to an older one or to a table. */
export function manyCtes(count: number): string {
  const ctes = Array.from({ length: count }, (_, index) => {
    const left = index < 4 ? `raw.events_${index}` : `step_${index - 1 - (index % 4)}`;
    const right = index < 10 || index % 3 === 0 ? `raw.lookup_${index % 20}` : `step_${index - 5 - (index % 5)}`;
    return `step_${index} as (
      select a.id, a.day, a.region, sum(a.amount + b.amount) as amount
      from ${left} a left join ${right} b on a.id = b.id
      where a.amount > ${index} group by a.id, a.day, a.region)`;
  });
  return `with ${ctes.join(',\n')}\nselect * from step_${count - 1}`;
}
