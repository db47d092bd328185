import { argumentsOf, HostFunction, toText, Unknown, type Value } from '../../jinja';
import { intern, perName } from '../../support/intern';
import { dispatch } from '../context/macros';
import type { NodeContext } from '../context/node-context';
import { translateType } from '../project/adapters';
import { DATE_MACROS } from './dates';
import { OTHER_MACROS, RUNTIME_MACROS } from './runtime';
import { TEXT_MACROS, type SqlMacro } from './sql';

const SQL_MACROS = new Map(Object.entries({ ...TEXT_MACROS, ...DATE_MACROS }));

/** One of dbt's own macros, by its plain name (`dateadd`) or that of an implementation (`postgres__dateadd`). */
export function builtinMacro(context: NodeContext, fullName: string): Value | undefined {
  const { prefix, name } = splitName(fullName);
  const sql = SQL_MACROS.get(name);
  if (sql)
    return prefix === undefined ? dispatcher(context, name, sql) : implementation(context, fullName, prefix, sql);
  if (prefix !== undefined && prefix !== 'default') return undefined;
  if (OTHER_MACROS.has(name)) return new Unknown(`dbt's macro ${name} works on the warehouse, and is not run here.`);
  const runtime = Object.hasOwn(RUNTIME_MACROS, name) ? RUNTIME_MACROS[name] : undefined;
  if (!runtime) return undefined;
  return new HostFunction(name, (args, keywords, call) =>
    runtime.run(context, argumentsOf(runtime.parameters, args, keywords), call, keywords),
  );
}

export function isBuiltinImplementation(fullName: string): boolean {
  const { prefix = '', name } = splitName(fullName);
  const sql = SQL_MACROS.get(name);
  return sql ? Object.hasOwn(sql.writers, prefix) : prefix === 'default' && Object.hasOwn(RUNTIME_MACROS, name);
}

const splitName = perName((fullName): { prefix: string | undefined; name: string } => {
  const split = fullName.indexOf('__');
  if (split < 0) return { prefix: undefined, name: fullName };
  return { prefix: intern(fullName.slice(0, split)), name: intern(fullName.slice(split + 2)) };
});

function dispatcher(context: NodeContext, name: string, { parameters }: SqlMacro): Value {
  let chosen: Value | undefined;
  return new HostFunction(`dbt.${name}`, (args, keywords, call) => {
    const bound = keywords.size === 0 ? args : argumentsOf(parameters, args, keywords).map((value) => value ?? null);
    return call.invoke((chosen ??= dispatch(context, name, 'dbt')), bound);
  });
}

function implementation(context: NodeContext, fullName: string, prefix: string, macro: SqlMacro): Value | undefined {
  const write = Object.hasOwn(macro.writers, prefix) ? macro.writers[prefix] : undefined;
  if (!write) return undefined;
  const type = (name: string): string => translateType(context.adapter, name);
  /** Its text when given nothing, as the type macros are for each column of a loop. */
  let constant: Value | undefined;
  return new HostFunction(`dbt.${fullName}`, (args, keywords, call) => {
    const isBare = args.length + keywords.size === 0;
    if (isBare && constant !== undefined) return constant;
    let usesOthers = false;
    const values = argumentsOf(macro.parameters, args, keywords);
    const text = (index: number): string => (index < values.length ? toText(values[index] ?? '') : '');
    const written = write({
      values,
      texts: [text(0), text(1), text(2), text(3)],
      use: (name, ...inner) => {
        usesOthers = true;
        return toText(call.invoke(builtinMacro(context, name) ?? null, inner));
      },
      type,
    });
    if (isBare && !usesOthers) constant = written;
    return written;
  });
}
