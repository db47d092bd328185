import { isPiece, textOfParts } from '../parts';
import type { Imports } from '../script/imports';
import type { CodeModule, RequestSite, Term } from '../script/terms';
import { callsIn, type Variant, type VariantSearch, variantsOf } from '../script/variants';
import type { RouteRequest } from '../types';
import type { Reach } from './reach';
import { ANY, matchRoutes, type RouteFile, segmentsOf, urlOf } from './routes';

/** The routes that reached code fetches. A URL that cannot be worked out is added to `reach.incomplete`. */
export function requestsOf(reach: Reach, imports: Imports, routes: () => readonly RouteFile[]): RouteRequest[] {
  const search: VariantSearch = {
    imports,
    wantsArguments: (parts) => !parts.every(isPiece),
    callsNear: () =>
      [...reach.owners].flatMap(([module, owners]) => callsIn(module).filter(({ owner }) => owners.has(owner))),
  };
  const requests = new Map<string, RouteRequest>();
  for (const [module, owners] of reach.owners) {
    for (const site of module.requests.filter(({ owner }) => owners.has(owner))) {
      for (const variant of variantsOf(site.term, module, search)) {
        const url = textOfParts(variant.parts, ANY);
        const matched = routesOf(url, site, routes);
        if (matched.length === 0 && /^(?:\0|\/api\/\0)/.test(url) && /^(?:api|[\0/])*$/.test(url)) {
          reach.incomplete.add(`${module.path} fetches a URL that is only known when the code runs.`);
        }
        for (const route of matched) {
          for (const method of methodsOf(site, module, variant).filter((name) => handles(route, name, imports))) {
            const name = `${method} ${urlOf(route)}`;
            const span = { start: site.term.start, end: site.term.end };
            if (!requests.has(name))
              requests.set(name, { name, method, routePath: route.path, path: module.path, span });
          }
        }
      }
    }
  }
  return [...requests.values()];
}

function routesOf(url: string, site: RequestSite, routes: () => readonly RouteFile[]): RouteFile[] {
  const segments = segmentsOf(url);
  if (!segments || segments.every((segment) => segment === ANY)) return [];
  const exact = matchRoutes(segments, routes());
  // A base URL that is not known, or that a client holds, usually ends in /api.
  return exact.length === 0 && (url.startsWith(ANY) || site.viaClient)
    ? matchRoutes(['api', ...segments], routes())
    : exact;
}

export const HTTP_METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

function methodsOf({ method, options }: RequestSite, module: CodeModule, { evaluation }: Variant): readonly string[] {
  if (!options) return [method];
  const given = evaluation.member(evaluation.resolve({ term: options, module }), 'method');
  if (!given) return [method];
  const choices: readonly Term[] = given.term.kind === 'choice' ? given.term.options : [given.term];
  const names = choices.map((term) => textOfParts(evaluation.parts({ ...given, term }), ANY).toUpperCase());
  return names.includes(ANY) ? HTTP_METHODS : names;
}

function handles(route: RouteFile, method: string, imports: Imports): boolean {
  const module = imports.host.module(route.path);
  return module !== undefined && imports.exported(module, method) !== undefined;
}
