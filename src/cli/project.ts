import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseVars, projectInfo } from '../dbt';
import type { DialectName } from '../dialect/dialect';
import { DIALECTS, findDialect } from '../dialect/dialects';
import type { Service } from '../features';
import { openProject, type DiskProject, type ProjectOptions } from '../host';
import { serviceOf } from '../server/project-service';
import { UsageError, type Invocation, type Options } from './command';

export const PROJECT_OPTIONS: Options = {
  project: { value: 'DIR', help: 'The folder to work on (default: the current one)' },
  dialect: { value: 'NAME', help: 'The SQL dialect, such as snowflake or postgres (default: detected)' },
  schema: { value: 'FILE', help: "A JSON or DDL file that gives tables' columns" },
  'default-database': { value: 'NAME', help: 'The database of tables named without one' },
  'default-schema': { value: 'NAME', help: 'The schema of tables named without one' },
  vars: { value: 'YAML', help: 'dbt variables, as for dbt --vars' },
  target: { value: 'NAME', help: "The dbt target (default: the profile's)" },
  'profiles-dir': { value: 'DIR', help: "The folder of dbt's profiles.yml" },
};

export interface OpenedProject {
  readonly project: DiskProject;
  readonly service: Service;
}

type Use = Pick<ProjectOptions, 'fixed' | 'lineageOnly'>;

/** For a command that only reads one state of the files. */
export const READ_ONCE: Use = { fixed: true };

const PROGRESS_EVERY_MS = 200;

/** Opens the folder that `PROJECT_OPTIONS` describe. Files are analysed only as they are asked about. */
export function open(invocation: Invocation, use: Use = {}): OpenedProject {
  const [schema, vars, profilesDir] = ['schema', 'vars', 'profiles-dir'].map(invocation.text);
  const project = openProject(projectFolder(invocation), {
    trusted: true,
    ...use,
    dialect: dialectNamed(invocation.text('dialect')),
    schemaFile: schema && existingPath(invocation, schema),
    defaultDatabase: invocation.text('default-database'),
    defaultSchema: invocation.text('default-schema'),
    vars: vars ? parseVars(vars) : undefined,
    target: invocation.text('target'),
    profilesDir: profilesDir && existingPath(invocation, profilesDir),
  });
  checkTarget(project, invocation.text('target'));
  return { project, service: serviceOf(project) };
}

/** The engine would fall back to the default target, and the result would look right. */
function checkTarget({ workspace }: DiskProject, target: string | undefined): void {
  if (target === undefined) return;
  const known = new Set(workspace.dbtRoots().flatMap((root) => projectInfo(workspace.dbt, root).targets));
  if (known.size > 0 && !known.has(target)) {
    throw new UsageError(`The dbt profile has no target "${target}". Choose from ${[...known].join(', ')}.`);
  }
}

/** The same, for a command that needs every file: in a terminal it shows how far indexing has come. */
export function openIndexed(invocation: Invocation, use?: Use): OpenedProject {
  const opened = open(invocation, use);
  if (!process.stderr.isTTY) return opened;
  const { workspace } = opened.project;
  let nextReport = performance.now() + PROGRESS_EVERY_MS;
  while (workspace.step(() => performance.now() > nextReport)) {
    const { done, total } = workspace.progress();
    process.stderr.write(`\rIndexing ${done} of ${total} files`);
    nextReport = performance.now() + PROGRESS_EVERY_MS;
  }
  process.stderr.write('\r\x1b[K');
  return opened;
}

/** A path on the command line is relative to the project, or else to the current folder. */
export function findPath(invocation: Invocation, path: string): string | undefined {
  return [resolve(projectFolder(invocation), path), resolve(path)].find((candidate) => existsSync(candidate));
}

export function existingPath(invocation: Invocation, path: string): string {
  const found = findPath(invocation, path);
  if (!found) throw new Error(`There is no "${path}" in ${projectFolder(invocation)}. Check the path, or --project.`);
  return found;
}

export function fileUri(invocation: Invocation, path: string): string {
  const found = existingPath(invocation, path);
  if (statSync(found).isDirectory()) throw new UsageError(`"${path}" is a folder. Name a file in it.`);
  return pathToFileURL(found).href;
}

function projectFolder(invocation: Invocation): string {
  return resolve(invocation.text('project') ?? '.');
}

function dialectNamed(name: string | undefined): DialectName | undefined {
  if (name === undefined) return undefined;
  const dialect = findDialect(name);
  if (!dialect) throw new UsageError(`There is no dialect "${name}". Choose from ${Object.keys(DIALECTS).join(', ')}.`);
  return dialect.name;
}
