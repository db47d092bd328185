import { DIALECTS } from '../dialect/dialects';
import { foldName } from '../dialect/fold';
import { distinct, groupBy } from '../support/collections';
import type { Connector, Reader, TableRequest } from './connector';
import { isRecoverable, WarehouseError } from './errors';
import type { Findings, FoundObject } from './findings';

/** Finds the project's tables in the warehouse. Their names say nothing of quoting, and may lack a schema. */
export async function findRequested(
  connector: Connector,
  tables: readonly TableRequest[],
  findings: Findings,
  reader: Reader,
): Promise<{ found: FoundObject[]; notFound: string[] }> {
  const fold = (part: string): string => foldName(DIALECTS[connector.connection.platform], part, false);
  const found: FoundObject[] = [];
  let notFound = tables;
  const attempt = async (namesOf: (table: TableRequest) => readonly string[][]): Promise<void> => {
    const candidates = notFound.map((table) => namesOf(table).map((name) => findings.object('table', name)));
    await reader.describe(candidates.flat());
    const matches = candidates.map((objects) => objects.filter(({ presence }) => presence === 'present'));
    found.push(...matches.flat());
    notFound = notFound.filter((_, index) => matches[index]?.length === 0);
  };

  await attempt(({ database, schema, name }) =>
    [fold(name), name].flatMap((spelling) =>
      connector.candidates({ database: database && fold(database), schema: schema && fold(schema), name: spelling }),
    ),
  );
  await attempt((table) => connector.candidates(table));
  // A dbt model has no known schema until a profile gives one.
  const isBare = ({ database, schema }: TableRequest): boolean => !database && !schema;
  const elsewhere = await search(reader, new Set(notFound.filter(isBare).map(({ name }) => fold(name))));
  await attempt((table) => (isBare(table) ? (elsewhere.get(fold(table.name)) ?? []) : []));

  const failure = findings.notices.find(({ kind }) => kind === 'failed');
  if (found.length === 0 && failure) throw new WarehouseError('failed', failure.message);
  return {
    found,
    notFound: distinct(
      notFound.map(({ database, schema, name }) => [database, schema, name].filter(Boolean).join('.')),
    ),
  };
}

async function search(reader: Reader, names: ReadonlySet<string>): Promise<Map<string, string[][]>> {
  try {
    return groupBy(names.size > 0 ? await reader.search(names) : [], (name) => name.at(-1) ?? '');
  } catch (error) {
    // The tables are then reported as not found.
    if (isRecoverable(error)) return new Map();
    throw error;
  }
}
