import { dataQuery, splitKey, type DbtHost } from '../host';
import { asObject, isObject, own } from '../json';
import type { Json, JsonObject } from '../types';
import { readYaml } from '../yaml/read';
import { packageNamed, projectFile } from './packages';

/** Reads the argument of `--vars`. */
export function parseVars(text: string): Record<string, unknown> {
  const { value, problem } = readYaml(text);
  if (problem || (value !== null && !isObject(value))) {
    throw new Error('The dbt vars must be a YAML or JSON mapping, such as "{start_date: 2024-01-01, region: eu}".');
  }
  return { ...value };
}

/** `undefined` when it is not set; null is a value. */
export const suppliedVar = dataQuery('suppliedVar', (host, root, name) =>
  own((host.settings(root).vars ?? {}) as JsonObject, name),
);

/** A var as the nodes of a package see it. */
export function packageVar(host: DbtHost, root: string, packageName: string, name: string): Json | undefined {
  return scopedVar(host, root, `${packageName}.${name}`);
}

const scopedVar = dataQuery('var', (host, root, key) => {
  const [packageName, name] = splitKey(key);
  const supplied = suppliedVar(host, root, name);
  if (supplied !== undefined) return supplied;
  for (const folder of [root, packageNamed(host, root, packageName)?.folder ?? root]) {
    const vars = asObject(projectFile(host, root, folder).vars);
    for (const scope of [asObject(own(vars, packageName)), vars]) {
      const value = own(scope, name);
      if (value !== undefined) return value;
    }
  }
  return undefined;
});
