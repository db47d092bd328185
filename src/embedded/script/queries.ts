import { append } from '../../support/collections';
import type { Fragment } from '../../text/fragment';
import { fill, isPiece, type Part, textOfParts, toFragment } from '../parts';
import { isSql, mayHoldSql, namesAnything } from '../sql-shape';
import type { CodeHost, Declaration, EmbeddedQuery } from '../types';
import type { Closure } from './evaluation';
import { Imports } from './imports';
import type { CodeModule, QuerySite, Term } from './terms';
import { type Caller, callsIn, type Variant, type VariantSearch, variantsOf } from './variants';

interface Found {
  readonly site: QuerySite;
  readonly variant: Variant;
  readonly fragment: Fragment;
}

/** `{{id}}`, `{{id::uuid}}` and ClickHouse's `{id:UInt32}`, which a client fills in. */
const PLACEHOLDER = /\{\{?(\w+)(?:(?:::[\w[\]]+)?\}\}|:[A-Z][\w()]*\})/g;

export function scriptQueries(path: string, text: string, host: CodeHost): EmbeddedQuery[] {
  const module = mayHoldSql(text) ? host.module(path) : undefined;
  if (!module) return [];
  const search: VariantSearch = {
    imports: new Imports(host),
    // A function that only passes on its caller's SQL has none of its own.
    wantsArguments: (variant) => {
      const parts = withPlaceholders(variant);
      return isSql(textOfParts(parts), true) && toFragment(parts).holes.length > 0;
    },
    callsNear: (callee) => callsNear(callee, host),
  };
  const found = module.queries.flatMap((site) =>
    variantsOf(site.term, module, search)
      .map((variant) => ({ ...variant, parts: withPlaceholders(variant) }))
      .filter((variant) => isOwnSql(site, variant))
      .map((variant) => ({ site, variant, fragment: toFragment(variant.parts) })),
  );
  return merge(withoutPieces(found, module));
}

function withPlaceholders({ parts }: Variant): Part[] {
  return fill(parts, PLACEHOLDER, () => undefined);
}

/** SQL that is wholly another file's is left to that file, unless only this one knows it for SQL. */
function isOwnSql({ vouched }: QuerySite, { parts }: Variant): boolean {
  const sql = textOfParts(parts);
  if (!isSql(sql, vouched) || !namesAnything(sql)) return false;
  return parts.some((part) => isPiece(part) && part.verbatim && /\w/.test(part.text)) || !isSql(sql, false);
}

/** Drops a string that only serves as a piece of a longer one. One that is exported may be run as it is. */
function withoutPieces(found: readonly Found[], module: CodeModule): Found[] {
  const users = new Map<Term, Found[]>();
  for (const query of found) {
    for (const literal of query.variant.evaluation.literals) append(users, literal, query);
  }
  return found.filter(({ site, variant, fragment }) => {
    const literals = [...variant.evaluation.literals];
    const others = literals.map((literal) => users.get(literal) ?? []).sort((a, b) => a.length - b.length)[0] ?? [];
    const isWhole =
      site.term.kind === 'name' ||
      (module.exports.has(site.owner) && module.scope.bindings.get(site.owner)?.values[0] === site.term);
    const within = (other: Found): boolean =>
      other.site !== site &&
      other.fragment.sql !== fragment.sql &&
      (other.variant.evaluation.literals.size > literals.length ||
        other.fragment.holes.length < fragment.holes.length) &&
      other.site.term !== site.term &&
      literals.every((literal) => other.variant.evaluation.literals.has(literal));
    return isWhole || !others.some(within);
  });
}

/** One query for each text at each place, however many sites lead to it. */
function merge(found: readonly Found[]): EmbeddedQuery[] {
  const merged = new Map<string, { fragment: Fragment; owners: string[]; callers: Declaration[] | undefined }>();
  for (const { site, variant, fragment } of found) {
    const key = `${fragment.mappings[0]?.source.start ?? 0} ${fragment.sql}`;
    const query = merged.get(key) ?? { fragment, owners: [], callers: [] };
    merged.set(key, query);
    if (!query.owners.includes(site.owner)) query.owners.push(site.owner);
    if (variant.caller) query.callers?.push(variant.caller);
    else query.callers = undefined;
  }
  return [...merged.values()].sort(
    (a, b) => (a.fragment.mappings[0]?.source.start ?? 0) - (b.fragment.mappings[0]?.source.start ?? 0),
  );
}

function callsNear({ term, module }: Closure, host: CodeHost): Caller[] {
  const own = callsIn(module);
  const [declaration = '', member] = term.kind === 'function' ? term.owner.split('.') : [];
  const exported = [...module.exports].find(
    ([, value]) => value.kind === 'name' && value.name.split('.')[0] === declaration,
  )?.[0];
  if (exported === undefined && member === undefined) return own;
  const word =
    member ?? (exported === 'default' ? (/([^/.]+)(?:\/index)?\.\w+$/.exec(module.path)?.[1] ?? '') : (exported ?? ''));
  const others = host
    .files()
    .filter((path) => path !== module.path && !/\.(?:py|ipynb)$/i.test(path) && host.read(path)?.includes(word));
  return [...own, ...others.flatMap((path) => host.module(path) ?? []).flatMap(callsIn)];
}
