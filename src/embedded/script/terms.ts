import type { Span } from '../../text/span';

/** What an expression could be worth, as far as building a string goes. It is all that is kept of Babel's tree. */
export type Term = Span &
  (
    | { readonly kind: 'text'; readonly contents: Span; readonly raw: boolean }
    /** A template or a concatenation. In a tagged one, the driver binds whatever is not SQL. */
    | { readonly kind: 'joined'; readonly items: readonly Term[]; readonly tagged: boolean }
    | { readonly kind: 'name'; readonly name: string; readonly scope: Scope }
    | { readonly kind: 'member'; readonly subject: Term; readonly name: string }
    | { readonly kind: 'index'; readonly subject: Term; readonly key: Term }
    | { readonly kind: 'object'; readonly members: ReadonlyMap<string, Term>; readonly spreads: Term[] }
    | { readonly kind: 'array'; readonly items: readonly Term[] }
    | { readonly kind: 'call'; readonly callee: Term; readonly args: readonly Term[] }
    | { readonly kind: 'function'; readonly returns: Term[]; readonly owner: string }
    | { readonly kind: 'parameter'; readonly of: TermOf<'function'>; readonly index: number }
    /** `name` is `*` for the whole module. */
    | { readonly kind: 'import'; readonly source: string; readonly name: string }
    /** Any of the options may be the value. */
    | { readonly kind: 'choice'; readonly options: readonly Term[] }
    /** `a ?? b`, or a default: the first that is known. */
    | { readonly kind: 'fallback'; readonly options: readonly Term[] }
    | { readonly kind: 'unknown' }
  );

export type TermOf<Kind extends Term['kind']> = Term & { readonly kind: Kind };

export interface Binding {
  readonly span: Span;
  /** Its first value, and any assigned later. */
  readonly values: Term[];
  /** What `+=` or `push` adds to it. Those of one `if` and its `else` are options of one addition. */
  readonly additions: {
    readonly branching: Span | undefined;
    readonly options: { readonly branch: Span | undefined; readonly terms: Term[] }[];
  }[];
}

export interface Scope {
  readonly parent: Scope | undefined;
  readonly bindings: Map<string, Binding>;
}

/** A top-level declaration is the `owner` of all within it; a member of a top-level object or class is `name.member`. */
export interface Site {
  readonly term: Term;
  readonly owner: string;
}

export interface QuerySite extends Site {
  /** A tag, a query call or a name says that it is SQL. */
  readonly vouched: boolean;
}

export interface RequestSite extends Site {
  readonly method: string;
  /** The options of `fetch`, which may give another method. */
  readonly options: Term | undefined;
  /** It goes through a client object, which may have a base URL. */
  readonly viaClient?: boolean;
}

/** What the code of one owner mentions. */
export interface Uses {
  readonly names: Set<string>;
  /** The names of the properties that it reads, and `name.*` for a computed one. */
  readonly members: Set<string>;
  /** Modules that it loads with `import()` or `require`. */
  readonly modules: Set<string>;
  /** The owners of the parts that only some HTTP methods run, with those methods. */
  branches?: Map<string, readonly string[]>;
}

export interface CodeModule {
  readonly path: string;
  readonly text: string;
  readonly scope: Scope;
  readonly exports: Map<string, Term>;
  /** The sources of `export * from`. */
  readonly reexports: string[];
  readonly queries: QuerySite[];
  readonly requests: RequestSite[];
  readonly calls: Site[];
  readonly uses: Map<string, Uses>;
  /** Under `pages/api` only: the HTTP methods that the code compares a request's with. */
  readonly methods: Set<string> | undefined;
  /** Why the file, or the end of it, could not be read. */
  readonly fault?: string;
}

/** The owner of `module.exports = …`. */
export const COMMONJS_EXPORTS = 'module.exports';

export const HTTP_METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
/** Stands for every method that a handler does not name. */
export const OTHER_METHODS = 'ANY';

export function findBinding(scope: Scope, name: string): Binding | undefined {
  for (let owner: Scope | undefined = scope; owner; owner = owner.parent) {
    const binding = owner.bindings.get(name);
    if (binding) return binding;
  }
  return undefined;
}

/** The last name of a callee: `query` in `pool.query`. */
export function lastName(term: Term): string {
  return term.kind === 'name' || term.kind === 'member' ? term.name : '';
}
