import type { Snapshot } from '../../../src/model/snapshot';
import { Findings } from '../../../src/warehouse/findings';
import { mergeSnapshot } from '../../../src/warehouse/merge';

const SOURCE = { name: 'ACCESS_HISTORY', gives: 'writes', compute: false, grant: '', lag: 'an hour' };
const COLUMNS = Array.from({ length: 10 }, (_, index) => `COLUMN_${index}`);

/** A fetch of a tree of tables, each copied from its parent by one statement: ten edges a table. */
export function generatedFindings(tables: number, at = '2030-01-01T00:00:00.000Z', schema = 'MART'): Findings {
  const findings = new Findings(at, { compute: true, progress: () => undefined });
  const tableAt = (index: number) => findings.object('table', ['SHOP', schema, `TABLE_${index}`]);
  for (let index = 0; index <= tables; index++) {
    const [table, parent] = [tableAt(index), tableAt(Math.floor(index / 3))];
    const columns = COLUMNS.map((name) => ({ name, type: 'VARCHAR' }));
    Object.assign(table, {
      presence: 'present',
      explored: true,
      columns,
      tags: [{ name: 'TIER' }],
      facts: { owner: 'LOADER', usage: { queries: index } },
    });
    if (index === 0) continue;
    const sql = `insert into ${table.name.join('.')} select ${COLUMNS.join(', ')} from ${parent.name.join('.')}`;
    const query = findings.query(sql, {
      sql,
      source: SOURCE.name,
      runs: 3,
      users: ['LOADER'],
      userCount: 1,
      objects: [parent.id, table.id],
    });
    for (const column of COLUMNS) {
      const ends = {
        source: parent.id,
        sourceColumn: column,
        target: table.id,
        targetColumn: column,
        kind: 'write',
      } as const;
      findings.edge(ends, { source: SOURCE.name, query, at, user: 'LOADER', runs: 3 });
    }
  }
  findings.cover(SOURCE, [...findings.objects.values()]);
  findings.notice('lag', SOURCE.name, 'It trails the present.');
  return findings;
}

export function merged(previous: Snapshot | undefined, findings: Findings): Snapshot {
  const connection = { id: 'snowflake:dev', platform: 'snowflake', database: 'SHOP' } as const;
  return mergeSnapshot(previous, {
    connection,
    findings,
    endedAt: findings.startedAt,
    historyDays: 30,
    wholeProject: false,
  });
}
