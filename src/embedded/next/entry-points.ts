import { Imports } from '../script/imports';
import type { CodeHost, EntryPoint } from '../types';
import { methodsOf, reachOfRoute } from './handlers';
import { requestsOf } from './requests';
import { RouteFiles } from './route-files';
import { type RouteFile, urlOf } from './routes';
import { reachOfPage } from './screens';

/** The HTTP methods of a Next.js route file, or the screen of a page file. */
export function findEntryPoints(path: string, host: CodeHost): EntryPoint[] {
  const files = new RouteFiles(host);
  const file = files.at(path);
  const module = file && host.module(path);
  if (!module) return [];
  const imports = new Imports(host);
  let routes: RouteFile[] | undefined;
  const allRoutes = (): RouteFile[] =>
    (routes ??= host
      .files()
      .flatMap((other) => files.at(other) ?? [])
      .filter(({ kind, root }) => kind === 'route' && root === file.root));

  return (file.kind === 'page' ? [undefined] : methodsOf(file, module, imports)).flatMap((method) => {
    const exported = imports.exported(module, method && file.router === 'app' ? method : 'default');
    if (!exported) return [];
    const reach = method ? reachOfRoute(file, module, method, imports) : reachOfPage(file, module, imports);
    const requests = requestsOf(reach, imports, allRoutes);
    return {
      kind: method ? 'api' : 'screen',
      name: method ? `${method} ${urlOf(file)}` : urlOf(file),
      root: file.root,
      span: exported.module === module ? { start: exported.term.start, end: exported.term.end } : { start: 0, end: 0 },
      queries: reach.queries(),
      requests,
      incomplete: [...reach.incomplete],
    };
  });
}
