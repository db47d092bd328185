import type { Dialect } from '../dialect/dialect';
import { foldName } from '../dialect/fold';
import type { Name } from '../model/schema';
import type { Problem } from '../text/problem';
import type { Namespace } from './namespace';
import { TableRegistry } from './tables';
import type { LineageOptions, Note, Reference, RoutineDefinition, ScriptLineage, StatementLineage } from './types';

/** What one statement of a script leaves for the next, and the results so far. */
export interface Session {
  readonly sql: string;
  readonly dialect: Dialect;
  readonly options: LineageOptions;
  readonly namespace: Namespace;
  readonly tables: TableRegistry;
  /** Keys of variables, parameters and loop records in reach. They look like columns but have no lineage. */
  variables: Set<string>;
  routine: RoutineDefinition | undefined;
  /** The current statement may not run, so what it would replace is kept. */
  conditional: boolean;
  readonly statements: StatementLineage[];
  readonly references: Reference[];
  readonly routines: RoutineDefinition[];
  readonly calls: ScriptLineage['calls'][number][];
  readonly notes: Note[];
  readonly problems: Problem[];
}

export function newSession(sql: string, namespace: Namespace, options: LineageOptions): Session {
  return {
    sql,
    dialect: options.dialect,
    options,
    namespace,
    tables: new TableRegistry(namespace, options),
    variables: new Set(),
    routine: undefined,
    conditional: false,
    statements: [],
    references: [],
    routines: [],
    calls: [],
    notes: [],
    problems: [],
  };
}

/** A name that the dialect itself supplies, such as FLATTEN's `value`. */
export function builtInName({ dialect }: Session, text: string): Name {
  return { text, key: foldName(dialect, text, false) };
}
