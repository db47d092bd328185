import { groupBy } from '../../support/collections';
import { batches, inParallel } from '../collections';
import { failedWith, type WarehouseError } from '../errors';
import { asText, type Row } from '../values';
import type { Bind } from './driver-protocol';
import type { SnowflakeSession } from './session';

export interface TableFunctionCall {
  /** The call, with a `?` for each bind. */
  readonly sql: string;
  readonly binds: readonly Bind[];
}

const CALLS_PER_STATEMENT = 20;

/**
 * Makes many calls of a table function in few statements. One bad argument fails a whole statement, so the calls of a
 * failed one are made again singly. Throws when the function itself cannot be used.
 */
export async function callTableFunction<Call extends TableFunctionCall>(
  session: SnowflakeSession,
  calls: readonly Call[],
): Promise<Map<Call, Row[] | WarehouseError>> {
  const results = new Map<Call, Row[] | WarehouseError>();
  const run = async (batch: readonly Call[]): Promise<void> => {
    const sql = batch
      .map((call, index) => `select ${index} as call_index, * from table(${call.sql})`)
      .join('\nunion all\n');
    try {
      const rows = groupBy(
        await session.query(
          sql,
          batch.flatMap(({ binds }) => binds),
        ),
        (row) => asText(row.call_index) ?? '',
      );
      batch.forEach((call, index) => results.set(call, rows.get(String(index)) ?? []));
    } catch (error) {
      if (!failedWith(error, 'missing', 'failed')) throw error;
      if (batch.length > 1) for (const call of batch) await run([call]);
      else for (const call of batch) results.set(call, error);
    }
  };
  await inParallel(batches(calls, CALLS_PER_STATEMENT), run);
  return new Map(calls.map((call) => [call, results.get(call) ?? []]));
}
