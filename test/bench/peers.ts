import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { findProgram } from '../../scripts/programs';
import { medianMs, skipped, type Figure } from '../support/bench';

export interface Workload {
  readonly schema: Record<string, string[]>;
  readonly queries: readonly string[];
}

/** Each peer is used through its one call for all of a query's columns, with the same schema. */
function measure(name: string, { queries }: Workload, succeeds: (sql: string) => boolean): Figure {
  const failures = queries.filter((sql) => !succeeds(sql)).length;
  return { name: labelled(name, failures), value: medianMs(() => queries.forEach(succeeds), { warmUps: 5, runs: 7 }) };
}

function labelled(name: string, failures: number): string {
  return failures > 0 ? `${name} (${failures} failed)` : name;
}

export async function flowscope(workload: Workload): Promise<Figure> {
  const path = (file: string) => createRequire(import.meta.url).resolve(`@pondpilot/flowscope-core/wasm/${file}`);
  const wasm = await import(pathToFileURL(path('flowscope_wasm.js')).href);
  wasm.initSync({ module: readFileSync(path('flowscope_wasm_bg.wasm')) });
  const tables = Object.entries(workload.schema).map(([name, columns]) => ({
    name,
    columns: columns.map((column) => ({ name: column })),
  }));
  return measure('@pondpilot/flowscope-core', workload, (sql) => {
    const result = JSON.parse(wasm.analyze_sql_json(JSON.stringify({ sql, dialect: 'generic', schema: { tables } })));
    return result.statements.length > 0;
  });
}

export async function polyglot(workload: Workload): Promise<Figure> {
  const sdk = await import('@polyglot-sql/sdk');
  await sdk.init();
  const tables = Object.entries(workload.schema).map(([name, columns]) => ({
    name,
    columns: columns.map((column) => ({ name: column, type: 'UNKNOWN' })),
  }));
  return measure('@polyglot-sql/sdk', workload, (sql) => sdk.analyzeQuery(sql, { schema: { tables } }).success);
}

const SQLGLOT_PROGRAM = `
import json, statistics, sys, time
import sqlglot
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer import build_scope
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

work = json.load(sys.stdin)
schema = MappingSchema({table: dict.fromkeys(columns, "unknown") for table, columns in work["schema"].items()})

def run():
    failures, start = 0, time.perf_counter()
    for sql in work["queries"]:
        try:
            # Parsed and qualified once for all of its columns, which is the fastest way to use it.
            query = qualify(sqlglot.parse_one(sql), schema=schema, validate_qualify_columns=False, identify=False)
            scope = build_scope(query)
            for column in query.named_selects:
                lineage(exp.column(column, quoted=True), query, scope=scope, trim_selects=False, copy=False)
        except sqlglot.errors.SqlglotError:
            failures += 1
    return failures, (time.perf_counter() - start) * 1000

failures, _ = run()
print(json.dumps({"version": sqlglot.__version__, "failures": failures, "ms": statistics.median(run()[1] for _ in range(3))}))
`;

export function sqlglot(workload: Workload): Figure | undefined {
  const python = process.env.SQLGLOT_PYTHON ?? findProgram('python3', 'python');
  if (!python || spawnSync(python, ['-c', 'import sqlglot']).status !== 0) {
    skipped('Python sqlglot', 'put a Python that has it on PATH, or name one in SQLGLOT_PYTHON.');
    return undefined;
  }
  const run = spawnSync(python, ['-c', SQLGLOT_PROGRAM], { input: JSON.stringify(workload), encoding: 'utf8' });
  if (run.status !== 0) throw new Error(`sqlglot failed:\n${run.stderr}`);
  const { version, failures, ms } = JSON.parse(run.stdout);
  return { name: labelled(`Python sqlglot ${version}`, failures), value: ms };
}
