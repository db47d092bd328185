import type { Source } from '../connector';
import type { Findings } from '../findings';
import type { RestClient } from '../rest-client';
import type { Row } from '../values';

export type Sources = Record<
  'catalog' | 'tags' | 'columnTags' | 'tableLineage' | 'columnLineage' | 'history' | 'restLineage' | 'external',
  Source
>;

export interface StatementResult {
  readonly rows: Row[];
  readonly isTruncated: boolean;
}

export interface DatabricksContext {
  readonly client: RestClient;
  readonly findings: Findings;
  readonly sources: Sources;
  /** Runs SQL on the SQL warehouse, with the names bound to `:names` as a JSON array and the history window to `:days`. */
  readonly query: (sql: string, names: readonly string[]) => Promise<StatementResult>;
}

export function sourcesFor(principal: string, catalog: string | undefined): Sources {
  const quote = (name: string): string => `\`${name.replaceAll('`', '``')}\``;
  const to = `TO ${quote(principal)};`;
  const browse = `GRANT BROWSE ON CATALOG ${catalog ? quote(catalog) : '<catalog>'} ${to}`;
  const system = (schema: string, table: string, gives: string, lag?: string): Source => ({
    name: `system.${schema}.${table}`,
    gives,
    compute: true,
    grant: `GRANT USE CATALOG ON CATALOG system ${to} GRANT USE SCHEMA, SELECT ON SCHEMA system.${schema} ${to}`,
    lag,
  });
  const lag = 'minutes to hours';
  return {
    catalog: {
      name: 'Unity Catalog API',
      gives: 'columns, owners and view definitions',
      compute: false,
      grant: browse,
    },
    tags: { name: 'tag assignments API', gives: 'tags', compute: false, grant: browse },
    columnTags: system('information_schema', 'column_tags', 'column tags'),
    tableLineage: system('access', 'table_lineage', 'table lineage, jobs and dashboards', lag),
    columnLineage: system('access', 'column_lineage', 'column lineage', lag),
    history: system('query', 'history', 'the queries that people run', lag),
    restLineage: { name: 'lineage API', gives: 'lineage without the system tables', compute: false, grant: browse },
    external: { name: 'external lineage API', gives: 'lineage to outside systems', compute: false, grant: browse },
  };
}
