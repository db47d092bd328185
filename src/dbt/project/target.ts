import type { DialectName } from '../../dialect/dialect';
import { findDialect } from '../../dialect/dialects';
import { evaluateName, startupEvaluator } from '../context/evaluate';
import { dataQuery, type DbtHost } from '../host';
import { asObject, asText, isObject, own } from '../json';
import { joinPath } from '../paths';
import type { Json, JsonObject, Target } from '../types';
import { readYaml } from '../yaml/read';
import { manifestAdapter } from './artifacts';
import { projectFile, projectFilePath } from './packages';

export interface Profile {
  readonly name: string;
  readonly target: Target;
  readonly targets: readonly string[];
  readonly dialect: DialectName;
}

/** Where teams keep a profile that they pass with `--profiles-dir`. */
const PROFILE_FOLDERS = ['profile', 'profiles', '.dbt', 'ci'];
const ADAPTER_NAME = 'snowflake|databricks|bigquery|redshift|postgres|duckdb|spark|trino|athena|sqlserver|fabric|mysql';
const TELLTALE_CONFIGS: readonly (readonly [string, RegExp])[] = [
  ['snowflake', /\b(snowflake_warehouse|transient|copy_grants|query_tag)\s*:/],
  ['databricks', /\b(file_format|liquid_clustered_by|location_root|tblproperties)\s*:/],
  ['bigquery', /\b(hours_to_expiration|require_partition_filter|partition_expiration_days)\s*:/],
  ['redshift', /\b(dist|sort_type|bind)\s*:/],
];

/** Only the type, database and schema leave this function; the rest of profiles.yml is never evaluated or kept. */
export const profileOf = dataQuery('profile', (host, root): Profile => {
  const evaluator = startupEvaluator(host, root);
  const field = (value: Json | undefined): string | undefined => evaluateName(value, evaluator);
  const name = field(projectFile(host, root).profile) ?? 'default';
  const profile = findProfile(host, root, name);
  const outputs = asObject(profile?.outputs);
  const targets = Object.keys(outputs);
  const wanted = [host.settings(root).target, host.env('DBT_TARGET'), field(profile?.target), 'default', targets[0]];
  const targetName = wanted.find((candidate) => candidate !== undefined && targets.includes(candidate));
  const output = asObject(own(outputs, targetName ?? ''));
  const type = field(output.type);
  if (targetName === undefined || type === undefined) return { name, targets, ...standInTarget(host, root, name) };

  const fileName = type === 'duckdb' ? (/([^/\\:]+)\.\w+$/.exec(field(output.path) ?? '')?.[1] ?? 'memory') : undefined;
  const database = field(output.database ?? output.dbname ?? output.project ?? output.catalog) ?? fileName;
  const schema = field(output.schema ?? output.dataset) ?? 'main';
  const target: Target = { name: targetName, type, database, schema, origin: 'profile' };
  return { name, targets, target, dialect: dialectOf(type) };
});

export function profilePaths(root: string): string[] {
  return ['', ...PROFILE_FOLDERS].map((folder) => joinPath(joinPath(root, folder), 'profiles.yml'));
}

function findProfile(host: DbtHost, root: string, name: string): JsonObject | undefined {
  const [beside, ...others] = profilePaths(root).map((path) => () => host.readText(path));
  for (const read of [beside, () => host.userProfiles(), ...others]) {
    const profile = own(asObject(readYaml(read?.() ?? '').value), name);
    if (isObject(profile)) return profile;
  }
  return undefined;
}

function standInTarget(host: DbtHost, root: string, profileName: string): Pick<Profile, 'target' | 'dialect'> {
  const { adapter, target: name = 'dev' } = host.settings(root);
  const chosen = adapter === 'ansi' ? undefined : adapter === 'tsql' ? 'sqlserver' : adapter;
  const built = chosen ? undefined : manifestAdapter(host, root);
  const type = chosen ?? built ?? guessAdapter(host, root, profileName);
  const origin = chosen ? 'setting' : built ? 'manifest' : 'guess';
  // With no hint at all, macros take the branch that nearly all packages support, and the SQL is read leniently.
  const target: Target = { name, type: type ?? 'postgres', database: undefined, schema: 'analytics', origin };
  return { target, dialect: dialectOf(type ?? 'ansi') };
}

function guessAdapter(host: DbtHost, root: string, profileName: string): string | undefined {
  const named = new RegExp(ADAPTER_NAME).exec(profileName.toLowerCase())?.[0];
  if (named) return named;
  const requirements = ['requirements.txt', 'pyproject.toml']
    .map((file) => host.readText(joinPath(root, file)))
    .join('\n');
  const required = new Set(
    [...requirements.matchAll(new RegExp(`dbt-(${ADAPTER_NAME})`, 'g'))].map((match) => match[1]),
  );
  if (required.size === 1) return asText([...required][0]);
  const project = host.readText(projectFilePath(root)) ?? '';
  const hinted = TELLTALE_CONFIGS.filter(([, pattern]) => pattern.test(project));
  return hinted.length === 1 ? hinted[0]?.[0] : undefined;
}

function dialectOf(type: string): DialectName {
  return findDialect(type)?.name ?? 'ansi';
}
