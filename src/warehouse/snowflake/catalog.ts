import type { ObjectKind, SnapshotColumn } from '../../model/snapshot';
import { groupBy } from '../../support/collections';
import { inParallel, memoized } from '../collections';
import { failedWith } from '../errors';
import { addFacts, type FoundObject } from '../findings';
import { lastPart, mentionFinder } from '../mentions';
import { asCount, asFlag, asName, asRow, asText, asTexts, asTime, defined, type Row } from '../values';
import { kindOfDomain, quoteName, quoteText } from './names';
import type { SnowflakeContext } from './sources';

/** SHOW stops at this many rows without saying so. */
const SHOW_LIMIT = 10_000;

/** Up to this many tables of a schema are asked for one by one. */
const FEW = 3;

/** Kinds that SHOW OBJECTS does not list, so their absence from it proves nothing. */
const UNLISTED_KINDS: readonly ObjectKind[] = ['stream', 'semantic-view'];

/** Reads objects through SHOW commands, which need no warehouse. */
export class Catalog {
  private readonly listing = memoized((command) => this.listAll(command));
  private readonly show = memoized((command) => this.context.session.query(command));

  constructor(private readonly context: SnowflakeContext) {}

  async describe(relations: readonly FoundObject[]): Promise<void> {
    const { findings, sources } = this.context;
    const listable = relations.filter(({ kind, name }) => name.length === 3 && !UNLISTED_KINDS.includes(kind));
    const bySchema = groupBy(listable, ({ name }) => quoteName(name.slice(0, 2)));
    await findings.read(sources.catalog, listable, async () => {
      await inParallel([...bySchema], ([schema, objects]) => this.describeSchema(schema, objects));
      return listable.filter(({ presence }) => presence !== undefined);
    });
  }

  async search(database: string | undefined, names: ReadonlySet<string>): Promise<string[][]> {
    const rows = database ? await this.show(`show terse objects in database ${quoteName([database])}`) : [];
    return rows
      .filter((row) => names.has(asText(row.name) ?? '') && row.schema_name !== 'INFORMATION_SCHEMA')
      .map((row) => asTexts([row.database_name, row.schema_name, row.name]));
  }

  /** Finds views by their text: this needs no grant beyond seeing them, and has no lag. */
  async linkViewsNaming(objects: readonly FoundObject[]): Promise<boolean> {
    const { findings, sources } = this.context;
    let isWhole = true;
    for (const [database, tables] of groupBy(objects, ({ name }) => quoteName(name.slice(0, 1)))) {
      const mentioned = mentionFinder(tables, lastPart);
      for (const what of ['views', 'dynamic tables']) {
        const rows = await this.show(`show ${what} in database ${database}`).catch(noRowsIfHidden);
        if (rows.length >= SHOW_LIMIT) {
          isWhole = false;
          findings.notice(
            'truncated',
            sources.views.name,
            `Only the first ${SHOW_LIMIT} ${what} of ${database} were searched.`,
          );
        }
        for (const row of rows) {
          const name = asName(row.database_name, row.schema_name, row.name);
          if (!name || name[1] === 'INFORMATION_SCHEMA') continue;
          for (const { id } of mentioned(asText(row.text) ?? '')) findings.link(id, findings.object('view', name).id);
        }
      }
    }
    return isWhole;
  }

  private async describeSchema(schema: string, objects: readonly FoundObject[]): Promise<void> {
    const { findings, sources } = this.context;
    let listed: Map<unknown, Row>;
    try {
      listed = await this.listing(`show objects in schema ${schema}`);
    } catch (error) {
      if (!failedWith(error, 'missing', 'denied')) throw error;
      for (const object of objects) findings.failure(sources.catalog, error, object);
      return;
    }
    for (const object of objects) {
      const row = listed.get(lastPart(object));
      object.presence = row ? 'present' : (object.presence ?? 'unlisted');
      if (row) recordObject(object, row);
    }
    const present = objects.filter(({ presence }) => presence === 'present');
    await this.readColumns(schema, present);
    for (const object of present) await this.readDefinition(schema, object);
  }

  private async readColumns(schema: string, objects: readonly FoundObject[]): Promise<void> {
    const all = objects.length > FEW ? await this.show(`show columns in schema ${schema}`).catch(noRowsIfTooMany) : [];
    const byTable = groupBy(all.length < SHOW_LIMIT ? all : [], (row) => asText(row.table_name) ?? '');
    await inParallel(objects, async (object) => {
      const command = `show columns in ${isView(object) ? 'view' : 'table'} ${quoteName(object.name)}`;
      try {
        const rows = byTable.get(lastPart(object)) ?? (await this.context.session.query(command));
        if (rows.length > 0) object.columns = rows.map(columnOf);
      } catch (error) {
        // A view whose own table is gone cannot list its columns.
        if (!failedWith(error, 'missing', 'denied', 'failed')) throw error;
        this.context.findings.failure(this.context.sources.catalog, error, object);
      }
    });
  }

  private async readDefinition(schema: string, object: FoundObject): Promise<void> {
    if (!isView(object) && object.kind !== 'dynamic-table') return;
    const { findings, sources } = this.context;
    const row = (await this.listing(`show ${isView(object) ? 'views' : 'dynamic tables'} in schema ${schema}`)).get(
      lastPart(object),
    );
    if (asFlag(row?.is_materialized)) object.kind = 'materialized-view';
    const sql = asText(row?.text);
    if (sql) object.definition = { sql, database: object.name[0], schema: object.name[1] };
    else {
      const message = `The definition of ${object.name.join('.')} is hidden from this role, as that of a secure view is.`;
      findings.notice('denied', sources.catalog.name, message, {
        remedy: 'Fetch with the role that owns it.',
        object: object.id,
      });
    }
  }

  private async listAll(command: string): Promise<Map<unknown, Row>> {
    const byName = new Map<unknown, Row>();
    for (let from = ''; ;) {
      const before = byName.size;
      const rows = await this.context.session.query(`${command} limit ${SHOW_LIMIT}${from}`);
      for (const row of rows) byName.set(row.name, row);
      if (rows.length < SHOW_LIMIT || byName.size === before) return byName;
      from = ` from ${quoteText(asText(rows.at(-1)?.name) ?? '')}`;
    }
  }
}

function isView({ kind }: FoundObject): boolean {
  return kind === 'view' || kind === 'materialized-view';
}

function recordObject(object: FoundObject, row: Row): void {
  const listed = asFlag(row.is_dynamic) ? 'dynamic-table' : (kindOfDomain(asText(row.kind) ?? '') ?? 'table');
  // SHOW OBJECTS calls an external table a table.
  if (object.kind !== 'external-table' || listed !== 'table') object.kind = listed;
  addFacts(object, {
    owner: asText(row.owner),
    comment: asText(row.comment),
    rowCount: object.kind === 'view' ? undefined : asCount(row.rows),
    createdAt: asTime(row.created_on),
  });
}

function columnOf(row: Row): SnapshotColumn {
  return defined({
    name: asText(row.column_name) ?? '',
    type: typeOf(asRow(row.data_type)),
    comment: asText(row.comment),
  });
}

function typeOf({ type, precision, scale, length }: Row): string | undefined {
  if (type === 'FIXED') return `NUMBER(${asCount(precision) ?? 38},${asCount(scale) ?? 0})`;
  if (type === 'TEXT') return (asCount(length) ?? Infinity) < 2 ** 24 ? `VARCHAR(${asCount(length)})` : 'VARCHAR';
  return type === 'REAL' ? 'FLOAT' : asText(type);
}

function noRowsIfHidden(error: unknown): Row[] {
  if (failedWith(error, 'missing', 'denied')) return [];
  throw error;
}

/** Some accounts refuse a result past the limit, rather than cutting it. */
function noRowsIfTooMany(error: unknown): Row[] {
  if (failedWith(error, 'failed')) return [];
  throw error;
}
