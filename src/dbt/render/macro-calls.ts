import { callSites } from '../../jinja';
import { isBuiltinImplementation } from '../builtins/lookup';
import { macroFile, packageMacro, visibleMacro } from '../context/macro-index';
import type { DbtHost, NodeAddress } from '../host';
import { nodeEntry } from '../nodes/table';
import { projectFileAt } from '../project/files';
import type { MacroCall, Rendering, WrittenCall } from '../types';

/** The macro calls in a file of macros. */
export function macroCallsInMacros(host: DbtHost, root: string, path: string): MacroCall[] {
  const file = projectFileAt(host, root, path);
  if (file?.role !== 'macro') return [];
  return macroCallsAt(host, root, file.package, callSites(macroFile(host, root, path).template));
}

/** Kept out of the rendering, which would otherwise change whenever a macro moves in its file. */
export function macroCallsOf(host: DbtHost, { root, id }: NodeAddress, { calls }: Rendering): MacroCall[] {
  const entry = nodeEntry(host, root, id);
  return entry ? macroCallsAt(host, root, entry.package, calls()) : [];
}

function macroCallsAt(host: DbtHost, root: string, packageName: string, sites: readonly WrittenCall[]): MacroCall[] {
  const targets = new Map<string, Omit<MacroCall, 'span'> | undefined>();
  return sites.flatMap(({ callee, span }) => {
    if (!targets.has(callee)) targets.set(callee, macroNamed(host, root, packageName, callee));
    const target = targets.get(callee);
    return target ? { span, ...target } : [];
  });
}

function macroNamed(
  host: DbtHost,
  root: string,
  packageName: string,
  callee: string,
): Omit<MacroCall, 'span'> | undefined {
  const [first = '', second] = callee.split('.');
  const home =
    second === undefined ? visibleMacro(host, root, packageName, first) : packageMacro(host, root, first, second);
  const block = home && macroFile(host, root, home.file).blocks.get(home.name);
  if (block) return { name: callee, definition: { file: home.file, span: block.nameSpan } };
  const builtIn = (second === undefined || first === 'dbt') && isBuiltinImplementation(`default__${second ?? first}`);
  return builtIn ? { name: callee, definition: undefined } : undefined;
}
