import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { IndexStatus } from '../../src/protocol';
import { percentile, report } from '../support/bench';
import { fileUri, startClient, type LspClient } from '../support/lsp-client';
import { temporaryFolder } from '../support/temporary';
import { until } from '../support/until';

const COLUMNS = Array.from({ length: 33 }, (_, index) => `measure_${index}`);
const TYPING_PAUSE_MS = 25;

/** Each CTE is 40 lines: a few computed columns, many copied ones, a join and a filter. */
function model(ctes: number, upstream: string): string {
  const steps = Array.from({ length: ctes }, (_, step) => {
    const items = COLUMNS.map((name, index) =>
      (index + step) % 5 === 0 ? `coalesce(p.${name}, 0) * r.rate as ${name}` : `p.${name}`,
    );
    const from = step === 0 ? `{{ ref('${upstream}') }}` : `step_${step - 1}`;
    return `step_${step} as (\n  select\n    p.id,\n    ${items.join(',\n    ')}\n  from ${from} as p\n  left join {{ ref('rates') }} as r on r.id = p.id\n  where p.id > 0\n)`;
  });
  return `with ${steps.join(',\n')}\nselect measure_1 from step_${ctes - 1}\n`;
}

function project(otherModels: number, text: string): string {
  const others = Array.from({ length: otherModels }, (_, index) => [`models/other_${index}.sql`, model(3, 'base')]);
  return temporaryFolder({
    'dbt_project.yml': 'name: bench\nprofile: bench\n',
    'models/base.sql': `select id, ${COLUMNS.join(', ')} from raw.facts`,
    'models/rates.sql': 'select id, rate from raw.rates',
    'models/long.sql': text,
    ...Object.fromEntries(others),
  });
}

async function openModel(otherModels: number, ctes: number, nodeArguments?: string[]) {
  const text = model(ctes, 'base');
  const folder = project(otherModels, text);
  const client = await startClient({ folders: [folder], nodeArguments });
  const uri = fileUri(folder, 'models/long.sql');
  const lines = text.split('\n');
  const filter = lines.findIndex((line, index) => index >= lines.length / 2 - 4 && line.includes('where'));
  client.open(uri, text);
  /** Changes the number in a filter, then hovers the result's column. */
  const keystroke = async (turn: number) => {
    client.edit(uri, { line: filter, character: 15 }, { line: filter, character: 99 }, String(turn));
    const hover = await client.hover(uri, lines.length - 2, 9);
    if (!hover?.includes('raw.facts.measure_1')) throw new Error(`The hover lacks its source: ${hover}`);
  };
  await keystroke(0);
  return { client, keystroke };
}

const statusOf = (client: LspClient) => client.received<IndexStatus>('headwater/indexStatus').at(-1);
const indexed = (client: LspClient) => statusOf(client)?.indexing === false;

/** The status itself stays busy for as long as typing goes on. */
function hasFilesLeft(client: LspClient): boolean {
  const status = statusOf(client);
  return !status || status.done < status.total;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function latency(): Promise<void> {
  const { client, keystroke } = await openModel(3000, 50);
  const [indexing, settled, empty]: [number[], number[], number[]] = [[], [], []];
  for (let turn = 1; hasFilesLeft(client); turn++) {
    indexing.push(await timed(() => keystroke(turn)));
    await sleep(TYPING_PAUSE_MS);
  }
  await until('the index', () => indexed(client));
  for (let turn = 0; turn < 300; turn++) {
    settled.push(await timed(() => keystroke(turn)));
    await sleep(TYPING_PAUSE_MS);
    empty.push(await timed(() => client.request('headwater/none').catch(() => undefined)));
  }
  await client.stop();
  report(
    'Keystroke to hover in a 2,000-line model among 3,000, over LSP',
    { name: 'p95', value: percentile(settled, 95) },
    [
      { name: 'median', value: percentile(settled, 50) },
      { name: 'an empty request, p95', value: percentile(empty, 95) },
      { name: `while indexing, p95 of ${indexing.length}`, value: percentile(indexing, 95) },
    ],
  );
}

async function memory(): Promise<void> {
  // The server's own heap, after a collection, written to a file twice a second.
  const probe = temporaryFolder({
    'probe.cjs': `setInterval(() => { gc(); require('fs').writeFileSync(__dirname + '/heap', String(process.memoryUsage().heapUsed)); }, 500).unref();`,
  });
  const { client, keystroke } = await openModel(20, 5, ['--expose-gc', '--require', join(probe, 'probe.cjs')]);
  await until('the index', () => indexed(client));
  const figures = [];
  for (let turn = 1; turn <= 10_000; turn++) {
    await keystroke(turn);
    if (![1000, 5000, 10_000].includes(turn)) continue;
    await sleep(1500);
    const bytes = await until('the heap size', () => Number(readFileSync(join(probe, 'heap'), 'utf8')));
    figures.push({ name: `after ${turn.toLocaleString('en-US')} edits`, value: bytes / 2 ** 20 });
  }
  await client.stop();
  report("The server's heap, with a hover after each edit of a 200-line model", figures[0]!, figures.slice(1), 'MB');
}

void latency().then(memory);
