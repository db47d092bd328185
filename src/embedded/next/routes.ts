/** A file that Next.js serves at a URL. */
export interface RouteFile {
  readonly path: string;
  readonly kind: 'route' | 'page';
  readonly router: 'app' | 'pages';
  readonly root: string;
  /** The `app` or `pages` folder. */
  readonly folder: string;
  /** Those of the URL: without groups and slots. */
  readonly segments: readonly string[];
}

/** Stands in a URL for text that is not known. */
export const ANY = '\uE000';

export function urlOf({ segments }: RouteFile): string {
  return `/${segments.join('/')}`;
}

/** The segments of a URL's path; `undefined` when it is another site's. An unknown start is taken for this site's origin. */
export function segmentsOf(url: string): string[] | undefined {
  const local = url.replace(/^(?:https?:\/\/(?:localhost|127\.0\.0\.1|\uE000)[^/]*|\uE000+(?=\/))/, '');
  if (/^(?:[a-z]+:|\/\/|\uE000)/i.test(local)) return undefined;
  return (local.split(/[?#]/)[0] ?? '').split('/').filter((segment) => segment !== '');
}

/** The routes that Next.js would choose for a URL: static segments win over dynamic ones, and those over catch-alls. */
export function matchRoutes(segments: readonly string[], routes: readonly RouteFile[]): RouteFile[] {
  const scored = routes.flatMap((route) => {
    const score = scoreOf(segments, route.segments);
    return score === undefined ? [] : [{ route, score }];
  });
  const best = scored.reduce((highest, { score }) => (score > highest ? score : highest), '');
  return scored.filter(({ score }) => score === best).map(({ route }) => route);
}

/** One digit for each segment, so that texts compare as priorities do. */
function scoreOf(segments: readonly string[], patterns: readonly string[]): string | undefined {
  let score = '';
  for (const [index, pattern] of patterns.entries()) {
    const segment = segments[index];
    if (pattern.startsWith('[[...')) return `${score}0`;
    if (segment === undefined) return undefined;
    if (pattern.startsWith('[...')) return `${score}2`;
    if (pattern.startsWith('[')) score += '3';
    // What follows a name is most often a query string: `/api/orders${query}`.
    else if (segment === pattern || segment === pattern + ANY) score += '4';
    else if (segment === ANY && index > 0 && segments.some((other) => other !== ANY && other !== 'api')) score += '1';
    else return undefined;
  }
  return segments.length === patterns.length ? `${score}5` : undefined;
}
