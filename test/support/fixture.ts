import { memorySource, Workspace, type WorkspaceSettings } from '../../src/workspace';

export interface Cursor {
  readonly path: string;
  readonly offset: number;
}

export interface Fixture {
  readonly workspace: Workspace;
  readonly files: Record<string, string>;
  readonly cursor: Cursor | undefined;
}

const CURSOR = '$0';
const DBT_PROJECT = 'name: shop\nprofile: shop\n';

/**
 * An in-memory workspace from one string, in which `--- path` starts each file and `$0` marks the cursor. Text with no
 * such line is `query.sql`. Files that call `ref` or `source` get a dbt project named `shop` unless they bring one.
 */
export function fixture(text: string, settings: WorkspaceSettings = {}): Fixture {
  const { files, cursor } = parseFixture(text);
  return { workspace: new Workspace(memorySource(files), settings), files, cursor };
}

export function parseFixture(text: string): Omit<Fixture, 'workspace'> {
  const [first = '', ...rest] = text.split(/(?:^|\n)--- (.+)(?:\n|$)/);
  const parts = rest.length > 0 ? rest : ['query.sql', first];
  const files: Record<string, string> = {};
  let cursor: Cursor | undefined;
  for (let index = 0; index < parts.length; index += 2) {
    const path = (parts[index] ?? '').trim();
    const content = parts[index + 1] ?? '';
    if (content.includes(CURSOR)) cursor = { path, offset: content.indexOf(CURSOR) };
    files[path] = content.replace(CURSOR, '');
  }
  const hasProject = Object.keys(files).some((path) => path.endsWith('dbt_project.yml'));
  if (!hasProject && /\b(ref|source)\(\s*['"]/.test(text.replace(CURSOR, ''))) files['dbt_project.yml'] = DBT_PROJECT;
  return { files, cursor };
}
