import { inParallel } from '../collections';
import type { Anchor, Direction } from '../connector';
import { failedWith } from '../errors';
import type { FoundObject } from '../findings';
import { asName, asRow, asRows, asText, asTime, type Row } from '../values';
import { edgeKindInto, entityObject, pathObject, tableObject } from './objects';
import type { DatabricksContext } from './sources';

export const TABLE_LINEAGE = '/api/2.0/lineage-tracking/table-lineage';
const COLUMN_LINEAGE = '/api/2.0/lineage-tracking/column-lineage';

/** Each column is a request of its own, and these calls are throttled hard. */
const MAX_COLUMN_REQUESTS = 500;

const ENTITY_LISTS = [
  ['notebookInfos', 'NOTEBOOK', 'notebook_id'],
  ['jobInfos', 'JOB', 'job_id'],
  ['pipelineInfos', 'PIPELINE', 'pipeline_id'],
  ['queryInfos', 'DBSQL_QUERY', 'query_id'],
  ['dashboardInfos', 'DBSQL_DASHBOARD', 'dashboard_id'],
  ['dashboardV3Infos', 'DASHBOARD_V3', 'dashboard_id'],
] as const;

/** The lineage calls behind Catalog Explorer. They need no SQL warehouse, but are not part of the documented API. */
export class RestLineage {
  private columnRequests = 0;

  constructor(private readonly context: DatabricksContext) {}

  /** Gives the tables that were read in full. */
  async read(anchors: readonly Anchor[]): Promise<FoundObject[]> {
    const { findings, sources } = this.context;
    const whole: FoundObject[] = [];
    await inParallel(anchors, async ({ object }) => {
      try {
        const hasTables = await this.readTable(object);
        if (!hasTables || (await this.readColumns(object))) whole.push(object);
      } catch (error) {
        if (!failedWith(error, 'denied', 'missing')) throw error;
        findings.failure(sources.restLineage, error, object);
      }
    });
    return whole;
  }

  /** Tells whether any neighbour is a table, since only then can there be column lineage. */
  private async readTable(table: FoundObject): Promise<boolean> {
    const query = { table_name: table.name.join('.'), include_entity_lineage: 'true' };
    const reply = await this.context.client.send('GET', TABLE_LINEAGE, { query });
    const entries = (['upstream', 'downstream'] as const).flatMap((direction) =>
      asRows(reply[`${direction}s`]).map((entry, index) => ({ entry, direction, index })),
    );
    for (const { entry, direction, index } of entries) this.recordEntry(table, direction, entry, index);
    return entries.some(({ entry }) => entry.tableInfo);
  }

  private recordEntry(table: FoundObject, direction: Direction, entry: Row, ordinal: number): void {
    const { findings, sources } = this.context;
    const entities = ENTITY_LISTS.flatMap(([list, type, key]) =>
      asRows(entry[list]).flatMap((info) => {
        const id = asText(info[key]);
        return id ? [entityObject(this.context, type, id, asText(info.workspace_id))] : [];
      }),
    );
    const info = asRow(entry.tableInfo ?? entry.fileInfo);
    const path = asText(info.path);
    const isMasked = entry.tableInfo !== undefined || entities.length === 0;
    const other =
      this.tableIn(info, info.name) ??
      (path ? pathObject(findings, path) : isMasked ? findings.masked(table, direction, ordinal) : undefined);
    const evidence = {
      source: sources.restLineage.name,
      at: asTime(info.lineage_timestamp),
      process: entities[0]?.name[0],
    };
    const [from, to] = direction === 'upstream' ? [other, table] : [table, other];
    if (from && to) findings.edge({ source: from.id, target: to.id, kind: edgeKindInto(to) }, evidence);
    for (const entity of entities) {
      if (!to) findings.edge({ source: table.id, target: entity.id, kind: 'read' }, evidence);
      else if (edgeKindInto(to) === 'write')
        findings.edge({ source: entity.id, target: to.id, kind: 'write' }, evidence);
    }
  }

  private async readColumns(table: FoundObject): Promise<boolean> {
    const { client, findings, sources } = this.context;
    const { columns = [] } = table;
    if ((this.columnRequests += columns.length) > MAX_COLUMN_REQUESTS) {
      const message = `The lineage of only ${MAX_COLUMN_REQUESTS} columns was read through the lineage API.`;
      findings.notice('truncated', sources.restLineage.name, message, { remedy: sources.columnLineage.grant });
      return false;
    }
    for (const { name } of columns) {
      const reply = await client.send('GET', COLUMN_LINEAGE, {
        query: { table_name: table.name.join('.'), column_name: name },
      });
      for (const direction of ['upstream', 'downstream']) {
        for (const info of asRows(reply[`${direction}_cols`])) {
          const other = this.tableIn(info, info.table_name);
          if (!other) continue;
          const [near, far] = [
            { object: table, column: name },
            { object: other, column: asText(info.name) },
          ];
          const [from, to] = direction === 'upstream' ? [far, near] : [near, far];
          findings.edge(
            {
              source: from.object.id,
              sourceColumn: from.column,
              target: to.object.id,
              targetColumn: to.column,
              kind: edgeKindInto(to.object),
            },
            { source: sources.restLineage.name, at: asTime(info.lineage_timestamp) },
          );
        }
      }
    }
    return true;
  }

  private tableIn(info: Row, table: unknown): FoundObject | undefined {
    const name = asName(info.catalog_name, info.schema_name, table);
    return name && tableObject(this.context.findings, name.join('.'), info.table_type);
  }
}
