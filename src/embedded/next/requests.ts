import { isPiece, textOfParts } from '../parts';
import type { Imports } from '../script/imports';
import { type CodeModule, HTTP_METHODS, type RequestSite, type Term } from '../script/terms';
import { type Caller, callsIn, type Variant, variantsOf } from '../script/variants';
import type { RouteRequest } from '../types';
import { handlerOf } from './handlers';
import type { Reach } from './reach';
import { ANY, matchRoutes, type RouteFile, segmentsOf, urlOf } from './routes';

const UNKNOWN_URL = /^(?:\uE000|\/api\/\uE000)(?:api|[\uE000/])*$/;

/** The routes that reached code fetches. A URL that cannot be worked out is added to `reach.incomplete`. */
export function requestsOf(reach: Reach, imports: Imports, routes: () => readonly RouteFile[]): RouteRequest[] {
  const requests = new Map<string, RouteRequest>();
  for (const { module, site, variant } of fetchesIn(reach, imports)) {
    const url = textOfParts(variant.parts, ANY);
    // A client's `get` with an unknown key may as well be a cache's.
    if (UNKNOWN_URL.test(url) && !site.viaClient)
      reach.incomplete.add(`${module.path} fetches a URL that is only known when the code runs.`);
    const span = { start: site.term.start, end: site.term.end };
    for (const route of routesOf(url, site, routes)) {
      for (const given of givenMethods(site, module, variant) ?? [site.method]) {
        const method = handlerOf(route, given, imports);
        if (method === undefined) continue;
        const name = `${method} ${urlOf(route)}`;
        if (!requests.has(name)) requests.set(name, { name, method, routePath: route.path, path: module.path, span });
      }
    }
  }
  return [...requests.values()];
}

function fetchesIn(reach: Reach, imports: Imports): { module: CodeModule; site: RequestSite; variant: Variant }[] {
  let calls: Caller[] | undefined;
  const callsNear = (): Caller[] =>
    (calls ??= [...reach.owners].flatMap(([module, owners]) =>
      callsIn(module).filter(({ owner }) => owners.has(owner)),
    ));
  return [...reach.owners].flatMap(([module, owners]) =>
    module.requests
      .filter(({ owner }) => owners.has(owner))
      .flatMap((site) => {
        const wantsArguments = (variant: Variant): boolean =>
          givenMethods(site, module, variant)?.length !== 1 || !variant.parts.every(isPiece);
        return variantsOf(site.term, module, { imports, wantsArguments, callsNear }).map((variant) => ({
          module,
          site,
          variant,
        }));
      }),
  );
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

/** The methods that the options of a request may give. */
function givenMethods(
  { options }: RequestSite,
  module: CodeModule,
  { evaluation }: Variant,
): readonly string[] | undefined {
  if (!options) return undefined;
  const given = evaluation.member(evaluation.resolve({ term: options, module }), 'method');
  if (!given) return undefined;
  const choices: readonly Term[] = given.term.kind === 'choice' ? given.term.options : [given.term];
  const names = choices.map((term) => textOfParts(evaluation.parts({ ...given, term }), ANY).toUpperCase());
  return names.includes(ANY) ? HTTP_METHODS : names;
}
