import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/temporary';
import { compareWithDbt, compileWithDbt, hasDbt, OFFLINE_TARGET, offlineHost } from './real-dbt';

const SLOW = 180_000;

function check(source: string, columns: Record<string, string[]>, atLeast: number, extraProfile = '') {
  const root = temporaryFolder({}).replaceAll('\\', '/');
  cpSync(source, root, { recursive: true });
  appendFileSync(join(root, 'profiles.yml'), extraProfile);
  const { compared, ...differences } = compareWithDbt(offlineHost(columns), root, compileWithDbt(root, columns));
  expect(differences).toEqual({ ranQuery: [], failedInDbt: [], otherSql: [], otherGraph: [] });
  expect(compared).toBeGreaterThanOrEqual(atLeast);
}

if (!hasDbt())
  console.warn('Skipped the comparison with real dbt: put dbt-core on PATH, or its path in HEADWATER_DBT.');

describe.skipIf(!hasDbt())('the same nodes, names, dependencies and SQL as real dbt', { timeout: SLOW }, () => {
  test('for a project that uses every feature', () => {
    check(join(__dirname, 'fixtures/dbt'), { Orders: ['ID', 'status'] }, 16);
  });

  test('for the example', () => {
    const target = `    ${OFFLINE_TARGET}: { type: stub, database: fernhill, schema: analytics }\n`;
    check(join(__dirname, '../../examples/analytics'), { customers: ['customer_id', 'email', 'region'] }, 20, target);
  });
});
