import { PGlite } from '@electric-sql/pglite';

export type Row = Record<string, unknown>;

/** The embedded database that stands in for a warehouse's SQL engine. */
export class Engine {
  private constructor(readonly database: PGlite) {}

  static async start(schema: string): Promise<Engine> {
    const database = await PGlite.create();
    await database.exec(`set timezone = 'UTC'; ${schema}`);
    return new Engine(database);
  }

  /** Columns that a row leaves out are null. */
  async insert(table: string, rows: readonly Row[]): Promise<void> {
    const sql = `insert into ${table} select * from jsonb_populate_recordset(null::${table}, $1::text::jsonb)`;
    await this.database.query(sql, [JSON.stringify(rows)]);
  }
}

export function hoursAgo(hours: number): string {
  return new Date(Math.floor(Date.now() / 1000) * 1000 - hours * 3_600_000).toISOString();
}
