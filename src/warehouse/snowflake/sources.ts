import type { Source } from '../connector';
import type { Findings } from '../findings';
import { plainName } from './names';
import type { SnowflakeSession } from './session';

export type Sources = Record<
  'catalog' | 'views' | 'lineage' | 'columnLineage' | 'dependencies' | 'history' | 'tags',
  Source
>;

export interface SnowflakeContext {
  readonly session: SnowflakeSession;
  readonly findings: Findings;
  readonly sources: Sources;
  readonly historyDays: number;
}

export function sourcesFor(role: string, database: string | undefined): Sources {
  const to = `TO ROLE ${plainName([role])};`;
  const within = `DATABASE ${database ? plainName([database]) : '<database>'}`;
  const visible = [
    `USAGE ON ${within}`,
    `USAGE ON ALL SCHEMAS IN ${within}`,
    `REFERENCES ON ALL TABLES IN ${within}`,
    `REFERENCES ON ALL VIEWS IN ${within}`,
  ]
    .map((privilege) => `GRANT ${privilege} ${to}`)
    .join(' ');
  const lineage = `GRANT VIEW LINEAGE ON ACCOUNT ${to}`;
  return {
    catalog: { name: 'SHOW COLUMNS', gives: 'columns, owners and row counts', compute: false, grant: visible },
    views: { name: 'SHOW VIEWS', gives: 'view definitions', compute: false, grant: visible },
    lineage: { name: 'GET_LINEAGE', gives: 'table lineage', compute: true, grant: lineage },
    columnLineage: { name: 'GET_LINEAGE of columns', gives: 'column lineage', compute: true, grant: lineage },
    dependencies: {
      name: 'OBJECT_DEPENDENCIES',
      gives: 'the views that use a table',
      compute: true,
      grant: `GRANT DATABASE ROLE SNOWFLAKE.OBJECT_VIEWER ${to}`,
      lag: 'up to 3 hours',
    },
    history: {
      name: 'ACCESS_HISTORY',
      gives: 'the queries that people and jobs run',
      compute: true,
      grant: `GRANT DATABASE ROLE SNOWFLAKE.GOVERNANCE_VIEWER ${to}`,
      lag: 'up to 3 hours',
    },
    tags: { name: 'TAG_REFERENCES_ALL_COLUMNS', gives: 'tags', compute: true, grant: visible },
  };
}
