import { lazyObject, TemplateError, Unknown, type Value } from '../../jinja';
import { intern, perName } from '../../support/intern';
import { builtinMacro } from '../builtins/lookup';
import { dispatchPrefixes } from '../project/adapters';
import { missingPackages } from '../project/packages';
import { dispatchTarget, isPackage, macroAt, packageMacro, visibleMacro } from './macro-index';
import type { NodeContext } from './node-context';

export function userMacro({ host, root, entry }: NodeContext, name: string): Value | undefined {
  const home = visibleMacro(host, root, entry.package, name);
  return home && macroAt(host, root, home);
}

export function packageNamespace(context: NodeContext, packageName: string): Value | undefined {
  const { host, root } = context;
  if (packageName !== 'dbt' && !isPackage(host, root, packageName)) return undefined;
  return lazyObject(packageName, (name) => {
    if (packageName === 'dbt') return builtinMacro(context, name);
    const home = packageMacro(host, root, packageName, name);
    return home && macroAt(host, root, home);
  });
}

const dispatchKey = perName((namespace) => perName((name) => intern(`${namespace}:${name}`)));

export function dispatch(context: NodeContext, name: string, namespace: string | undefined): Value {
  const found = context.remember(dispatchKey(namespace ?? '')(name), () =>
    findImplementation(context, name, namespace),
  );
  if (found !== undefined) return found;
  throw new TemplateError(`No macro implements "${name}" for ${context.target.type}. Define default__${name}.`);
}

function findImplementation(context: NodeContext, name: string, namespace: string | undefined): Value | undefined {
  const { host, root } = context;
  const home = namespace === undefined ? undefined : dispatchTarget(host, root, `${namespace}.${name}`);
  if (home) return home.package === 'dbt' ? builtinMacro(context, home.name) : macroAt(host, root, home);
  for (const prefix of dispatchPrefixes(context.target.type)) {
    const found = userMacro(context, `${prefix}__${name}`) ?? builtinMacro(context, `${prefix}__${name}`);
    if (found !== undefined) return found;
  }
  return namespace === undefined ? undefined : missingPackage(context, namespace);
}

/** A hole for a name that would be defined if the project's packages were installed. */
export function missingPackage({ host, root }: NodeContext, name: string): Unknown | undefined {
  if (isPackage(host, root, name)) return undefined;
  const missing = missingPackages(host, root);
  const remedy = 'Run "dbt deps".';
  if (missing.some((listed) => listed.name === name || listed.name === `dbt_${name}`)) {
    return new Unknown(`The package ${name} is not installed.`, remedy);
  }
  if (missing.length === 0) return undefined;
  // A package may bring others, and one from a repository may have any name.
  return new Unknown(
    `"${name}" is not defined. It may come with a package that is not installed (${missing.map((listed) => listed.name).join(', ')}).`,
    remedy,
  );
}
