import type { Imports } from '../script/imports';
import { type CodeModule, HTTP_METHODS, OTHER_METHODS } from '../script/terms';
import { Reach } from './reach';
import type { RouteFile } from './routes';

const REFUSES_METHODS = /\b405\b|method.?not.?allowed/i;

/** The method under which a route serves a request: its own, `OTHER_METHODS`, or none. */
export function handlerOf(route: RouteFile, method: string, imports: Imports): string | undefined {
  const module = imports.host.module(route.path);
  if (!module || !imports.exported(module, route.router === 'app' ? method : 'default')) return undefined;
  if (route.router === 'app' || module.methods?.has(method)) return method;
  return servesOthers(route, module, imports) ? OTHER_METHODS : undefined;
}

/** The methods that are each an asset. */
export function methodsOf(route: RouteFile, module: CodeModule, imports: Imports): string[] {
  const candidates = route.router === 'app' ? HTTP_METHODS : [...namedMethods(module), OTHER_METHODS];
  return candidates.filter((method) => handlerOf(route, method, imports) === method);
}

/** What a request with this method can run. */
export function reachOfRoute({ router }: RouteFile, module: CodeModule, method: string, imports: Imports): Reach {
  const reach = new Reach(imports, router === 'pages' ? method : undefined);
  reach.addExport(module, router === 'app' ? method : 'default');
  // As in `router.get(…)`, above `export default router.handler()`.
  if (router === 'pages') reach.addTopLevel(module);
  reach.complete();
  return reach;
}

/** There is a branch that no named method takes, such as a last `else`, and the file speaks of a 405. */
function refusesOthers({ uses, methods: named, text }: CodeModule): boolean {
  const branches = [...uses.values()].flatMap(({ branches }) => [...(branches?.values() ?? [])]);
  return REFUSES_METHODS.test(text) && branches.some((methods) => !methods.some((method) => named?.has(method)));
}

function namedMethods({ methods }: CodeModule): string[] {
  return HTTP_METHODS.filter((method) => methods?.has(method));
}

/** The methods that a handler does not name are an asset when they do work, other than a check that comes before a 405. */
function servesOthers(route: RouteFile, module: CodeModule, imports: Imports): boolean {
  const named = namedMethods(module);
  if (named.length === 0) return true;
  const workOf = (method: string): string[] => {
    const reach = reachOfRoute(route, module, method, imports);
    return [
      ...reach.queries().map(({ path, index }) => `${path} query ${index}`),
      ...[...reach.owners].flatMap(([{ path, requests }, owners]) =>
        requests.filter(({ owner }) => owners.has(owner)).map(({ term }) => `${path} request ${term.start}`),
      ),
      ...reach.incomplete,
    ];
  };
  const work = workOf(OTHER_METHODS);
  if (work.length === 0 || !refusesOthers(module)) return work.length > 0;
  const shared = new Set(named.flatMap(workOf));
  return work.some((each) => !shared.has(each));
}
