import { folderOf } from '../../support/paths';
import { EXTENSIONS, Imports, joined } from '../script/imports';
import type { CodeModule } from '../script/terms';
import type { CodeHost, EntryPoint } from '../types';
import { Reach } from './reach';
import { HTTP_METHODS, requestsOf } from './requests';
import { type RouteFile, routeFileOf, urlOf } from './routes';

const ROOT_FILES = [
  'package.json',
  'tsconfig.json',
  'jsconfig.json',
  'next.config.js',
  'next.config.mjs',
  'next.config.ts',
];
const PAGE_EXPORTS = ['default', 'generateMetadata', 'generateStaticParams'];

/** The HTTP methods of a Next.js route file, or the screen of a page file. */
export function findEntryPoints(path: string, host: CodeHost): EntryPoint[] {
  const isProjectRoot = (folder: string): boolean =>
    ROOT_FILES.some((name) => host.read(joined(folder, name)) !== undefined);
  const file = routeFileOf(path, isProjectRoot);
  const module = file && host.module(path);
  if (!module) return [];
  const imports = new Imports(host);
  let routes: RouteFile[] | undefined;
  const allRoutes = (): RouteFile[] =>
    (routes ??= host
      .files()
      .flatMap((other) => routeFileOf(other, isProjectRoot) ?? [])
      .filter(({ kind, root }) => kind === 'route' && root === file.root));

  return (file.kind === 'page' ? ['default'] : HTTP_METHODS).flatMap((name) => {
    const exported = imports.exported(module, name);
    if (!exported) return [];
    const reach = new Reach(imports);
    if (file.kind === 'route') reach.addExport(module, name);
    else
      for (const part of [module, ...layoutsOf(file, host)])
        for (const member of PAGE_EXPORTS) reach.addExport(part, member);
    reach.complete();
    const requests = requestsOf(reach, imports, allRoutes);
    return {
      kind: file.kind === 'page' ? 'screen' : 'api',
      name: file.kind === 'page' ? urlOf(file) : `${name} ${urlOf(file)}`,
      root: file.root,
      span: exported.module === module ? { start: exported.term.start, end: exported.term.end } : { start: 0, end: 0 },
      queries: queriesOf(reach, host),
      requests,
      incomplete: [...reach.incomplete],
    };
  });
}

/** What a page is drawn inside is part of its screen. */
function layoutsOf({ path, appFolder }: RouteFile, host: CodeHost): CodeModule[] {
  const layouts: CodeModule[] = [];
  for (let folder = folderOf(path); folder.length >= appFolder.length; folder = folderOf(folder)) {
    const found = EXTENSIONS.slice(0, 4)
      .map((end) => `${folder}/layout${end}`)
      .find((candidate) => host.read(candidate) !== undefined);
    const layout = found === undefined ? undefined : host.module(found);
    if (layout) layouts.push(layout);
  }
  return layouts;
}

function queriesOf(reach: Reach, host: CodeHost): EntryPoint['queries'] {
  return [...reach.owners].flatMap(([{ path, queries: sites }, owners]) => {
    const queries =
      sites.length === 0
        ? []
        : [...host.queries(path).entries()].filter(([, query]) => query.owners.some((owner) => owners.has(owner)));
    const called = queries.filter(
      ([, { callers }]) => callers?.some((caller) => reach.has(caller.path, caller.owner)) ?? true,
    );
    // A function that is reached but never seen to be called, such as a callback, may run with any caller's arguments.
    const covered = new Set(called.flatMap(([, query]) => query.owners));
    return queries
      .filter((entry) => called.includes(entry) || !entry[1].owners.some((owner) => covered.has(owner)))
      .map(([index]) => ({ path, index }));
  });
}
