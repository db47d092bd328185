import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { EXIT, UsageError, type Command, type Invocation } from '../command';
import { exportOpenLineage } from '../openlineage';
import { print } from '../output';
import { exportPage, exportPicture, PICTURE_OPTIONS } from '../pictures';
import { PROJECT_OPTIONS } from '../project';

type Exporter = (invocation: Invocation) => string | Promise<string>;

const EXPORTERS: Readonly<Record<string, Exporter>> = {
  svg: exportPicture('svg'),
  html: exportPage,
  mermaid: exportPicture('mermaid'),
  dot: exportPicture('dot'),
  csv: exportPicture('csv'),
  openlineage: exportOpenLineage,
};
const FORMATS = Object.keys(EXPORTERS);
const FORMAT_BY_ENDING: Readonly<Record<string, string>> = {
  mmd: 'mermaid',
  gv: 'dot',
  htm: 'html',
  jsonl: 'openlineage',
  ndjson: 'openlineage',
};

export const exportCommand: Command = {
  name: 'export',
  operands: '[FILE|ASSET]',
  summary: "Write the graph of a file's query, of an asset's neighbours, or of the whole project",
  examples: [
    'export --format html -o lineage.html',
    'export models/orders.sql --format svg --columns',
    'export orders --format mermaid --depth 2',
    'export --format openlineage -o events.jsonl',
  ],
  options: {
    format: { choices: FORMATS, help: "What to write (default: by the output file's ending)" },
    output: { short: 'o', value: 'FILE', help: 'Where to write it (default: standard output)' },
    ...PICTURE_OPTIONS,
    ...PROJECT_OPTIONS,
  },
  async run(invocation) {
    const output = invocation.text('output');
    const ending = extname(output ?? '')
      .slice(1)
      .toLowerCase();
    const exporter = EXPORTERS[invocation.text('format') ?? FORMAT_BY_ENDING[ending] ?? ending];
    if (!exporter) throw new UsageError(`export needs --format: ${FORMATS.join(', ')}.`);

    const text = await exporter(invocation);
    if (output === undefined) return print(text);
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(output, text);
    process.stderr.write(`Wrote ${output}\n`);
    return EXIT.done;
  },
};
