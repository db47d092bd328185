import type { Fragment } from '../text/fragment';
import type { Span } from '../text/span';
import type { CodeModule } from './script/terms';

/** The project, as code analysis sees it. Paths are relative, with `/`. A host should memoise `module` and `queries`. */
export interface CodeHost {
  /** Any file, such as a tsconfig.json; `undefined` when there is none. */
  read(path: string): string | undefined;
  /** The paths that `codeKind` accepts. */
  files(): readonly string[];
  /** `parseModule(path, read(path))`. */
  module(path: string): CodeModule | undefined;
  /** `findQueries(path, host)`. */
  queries(path: string): readonly EmbeddedQuery[];
  /** What the project's configuration gives for `${name}`. */
  value(name: string): string | undefined;
}

/** SQL found in a file. Text that another file supplies maps to the expression that brought it in. */
export interface EmbeddedQuery {
  readonly fragment: Fragment;
  /** The declarations that hold or run it, as `name` or `name.member`. */
  readonly owners: readonly string[];
  /** Set when the SQL is only this for one caller's arguments. */
  readonly callers?: readonly Declaration[];
}

export interface Declaration {
  readonly path: string;
  readonly owner: string;
}

/** One HTTP method of a Next.js route, or a page. */
export interface EntryPoint {
  readonly kind: 'api' | 'screen';
  /** `GET /api/orders/[id]`, or `/orders`. `ANY` stands for the methods that a Pages Router handler does not name. */
  readonly name: string;
  /** The folder that holds `app/`, `pages/` or their `src/`; empty at the top. Names are unique only within it. */
  readonly root: string;
  /** The name of the handler or component. */
  readonly span: Span;
  /** Every query that it can reach, in its own file or through imports: `host.queries(path)[index]`. */
  readonly queries: readonly { readonly path: string; readonly index: number }[];
  readonly requests: readonly RouteRequest[];
  /** What could not be followed, each as a sentence. */
  readonly incomplete: readonly string[];
}

/** A call of one of the same application's routes. */
export interface RouteRequest {
  /** The `name` of that route's entry point. */
  readonly name: string;
  readonly method: string;
  readonly routePath: string;
  /** Where the request is made. */
  readonly path: string;
  readonly span: Span;
}
