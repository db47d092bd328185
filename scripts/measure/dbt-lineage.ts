// Counts the dbt models of a folder that are analysed without a problem, and lists every error.
//   npx tsx scripts/measure/dbt-lineage.ts FOLDER [--manifest FILE]... [--list]
// With real dbt's manifests of the same projects, it also compares each model's upstream nodes with dbt's. Run on a
// copy that has no dbt_packages, that shows what table lineage is left without them.
import { parseArgs } from 'node:util';
import { openProject } from '../../src/host';
import { readManifest } from '../../test/release/real-dbt';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { manifest: { type: 'string', multiple: true }, list: { type: 'boolean' } },
});
const { workspace } = openProject(positionals[0] ?? '.');
const graph = workspace.graph();
const dbtFiles = new Set<string>();
const models = workspace.files().flatMap((file) => {
  const defined = workspace.summary(file)?.assets.filter(({ id, defines }) => defines && workspace.dbtNode(id)) ?? [];
  if (defined.length > 0) dbtFiles.add(file);
  return defined
    .filter(({ kind, status }) => kind === 'model' && status !== 'disabled')
    .map(({ id }) => ({ id, file }));
});
const problems = workspace.problems().filter(({ file }) => dbtFiles.has(file));
const unread = problems.filter(({ code }) => code === 'syntax' || code === 'unsupported');
const clean = models.filter(({ file }) => !unread.some((problem) => problem.file === file));
const errors = [
  ...problems.filter((problem) => problem.severity === 'error' && !unread.includes(problem)),
  ...[...dbtFiles].flatMap((file) => workspace.summary(file)?.faults.map((fault) => ({ ...fault, file })) ?? []),
];

const expected = new Map((values.manifest ?? []).flatMap((path) => Object.entries(readManifest(path).nodes)));
const compared = models.filter(({ id }) => expected.has(id));
const lacking = compared.flatMap(({ id }) => {
  const absent = expected.get(id)?.depends_on?.nodes?.filter((node) => !graph.upstream(id).includes(node)) ?? [];
  return absent.length > 0 ? `${id} lacks ${absent.join(', ')}` : [];
});

if (values.list) {
  const shown = [...unread.filter(({ file }) => models.some((model) => model.file === file)), ...errors];
  for (const { file, line, code, message } of shown) console.log(`${file}:${line} ${code}: ${message}`);
  for (const line of lacking) console.log(line);
}
console.log(`No syntax or unsupported problem: ${clean.length} of ${models.length} enabled models`);
console.log(`Other errors and faults, in any dbt node: ${errors.length}`);
if (compared.length > 0)
  console.log(`All of dbt's upstream nodes found: ${compared.length - lacking.length} of ${compared.length}`);
