// The lineage of every column of the 99 TPC-DS queries, with the JIT warm and no cached results, beside three peers.
import { readFileSync } from 'node:fs';
import type { Analysis } from '../../src';
import { medianMs, report, skipped } from '../support/bench';
import { hasShared, sharedPath } from '../support/shared';
import { builtLibrary } from './library';
import { flowscope, polyglot, sqlglot, type Workload } from './peers';

async function main(): Promise<void> {
  if (!hasShared) return skipped('TPC-DS', 'its queries are in ../shared, which is not there.');
  const data = JSON.parse(readFileSync(sharedPath('cases/tpcds.json'), 'utf8'));
  const workload: Workload = { schema: data.schema, queries: Object.values(data.queries) };

  const { analyzeSql } = await builtLibrary();
  const analyzeAll = () => workload.queries.map((sql) => analyzeSql(sql, { schema: workload.schema }));
  const columns = checkedColumns(analyzeAll());

  const ours = { name: 'Headwater', value: medianMs(analyzeAll, { warmUps: 100, runs: 50 }) };
  const peers = [await flowscope(workload), await polyglot(workload), sqlglot(workload)].filter(
    (peer) => peer !== undefined,
  );
  report(`Lineage of all ${columns} columns of ${workload.queries.length} TPC-DS queries`, ours, peers);
}

function checkedColumns(results: readonly Analysis[]): number {
  const problem = results
    .flatMap((result) => result.problems)
    .find(({ code }) => ['syntax', 'unsupported'].includes(code));
  if (problem) throw new Error(`Some of TPC-DS was not analysed: ${problem.message}`);
  return results.flatMap((result) => result.outputs).flatMap((output) => output.columns).length;
}

void main();
