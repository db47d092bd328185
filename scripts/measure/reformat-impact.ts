// Usage: npx tsx scripts/measure/reformat-impact.ts FOLDER
// Reformats every SQL file of a folder in memory, and counts the changes and findings, which should be none.
import { format, type SqlLanguage } from 'sql-formatter';
import { openProject } from '../../src/host';
import { checkImpact } from '../../src/impact';

const LANGUAGES: Readonly<Record<string, SqlLanguage>> = {
  bigquery: 'bigquery',
  duckdb: 'duckdb',
  mysql: 'mysql',
  postgres: 'postgresql',
  tsql: 'tsql',
};

/** Undefined where sql-formatter refuses the text, or would join the lines of a client's commands. */
function formatted(sql: string, dialect: string): string | undefined {
  if (/^\s*[\\.@]|^\s*(go|delimiter)\b/im.test(sql)) return undefined;
  try {
    return format(sql, { language: LANGUAGES[dialect] ?? 'sql', keywordCase: 'lower', tabWidth: 3 });
  } catch {
    return undefined;
  }
}

const { workspace } = openProject(process.argv[2] ?? '.', { trusted: true });
workspace.graph();
const baseline = workspace.fork(new Map());
const files = workspace.files().filter((path) => /\.sql$/i.test(path));
const dialects = files.map((path) => workspace.dialectOf(path).dialect.name);
let reflowed = 0;
files.forEach((path, position) => {
  const sql = workspace.text(path) ?? '';
  const text = formatted(sql, dialects[position] ?? '');
  if (text !== undefined) reflowed++;
  workspace.setBuffer(path, text ?? `\n${sql.replace(/^[ \t]+/gm, '\t')}\n`);
});
const { changes, findings } = checkImpact(baseline, workspace, 'before');
for (const { file, line, message } of [...changes, ...findings].slice(0, 20)) console.log(`${file}:${line} ${message}`);
console.log(
  `${files.length} files (${reflowed} through sql-formatter, the rest indented anew): ${changes.length} changes, ${findings.length} findings`,
);
if (changes.length + findings.length > 0) process.exitCode = 1;
