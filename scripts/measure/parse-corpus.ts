// Parses every SQL file under a folder, each in the dialect that its path names, and lists those with problems.
// Usage: npx tsx scripts/measure/parse-corpus.ts FOLDER [DIALECT]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Dialect } from '../../src/dialect/dialect';
import { DIALECTS, findDialect } from '../../src/dialect/dialects';
import { declaredDialect, guessDialect } from '../../src/dialect/guess';
import { parseScript } from '../../src/syntax/parse';
import { LineIndex } from '../../src/text/line-index';

const OTHER_ENGINES = /\b(?:oracle|hana|monetdb|drill|sqlite)\b/i;
/** Folders of mimic-code whose names do not say what they are written in. */
const KNOWN_FOLDERS: readonly (readonly [RegExp, Dialect])[] = [
  [/\baline-aws\b/, DIALECTS.trino],
  [/\bconcepts\/(?:cookbook|functions)\b|\b(?:benchmark|aline)\b/, DIALECTS.postgres],
  [/\bconcepts\b/, DIALECTS.bigquery],
];

const [folder, forced] = process.argv.slice(2);
if (folder === undefined || (forced !== undefined && !findDialect(forced))) {
  console.error('Usage: parse-corpus.ts FOLDER [DIALECT]');
  process.exit(2);
}

const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((path) => /\.sql$/i.test(path))
  .map((path) => path.replaceAll('\\', '/'))
  .sort();
const supported = paths.filter((path) => !OTHER_ENGINES.test(path));
const clean = supported.filter((path) => parsesCleanly(path, readFileSync(join(folder, path), 'utf8'))).length;
const share = ((100 * clean) / Math.max(1, supported.length)).toFixed(1);
console.log(`${clean} of ${supported.length} files (${share}%) have no problem.`);
console.log(`${paths.length - supported.length} files for other engines were left out.`);

function parsesCleanly(path: string, text: string): boolean {
  const dialect = dialectOf(path, text);
  const problem = parseScript(text, dialect).problems.find(({ code }) => code !== 'dynamic');
  if (!problem) return true;
  const { line } = new LineIndex(text).positionAt(problem.span.start);
  console.log(`${path}:${line + 1} (${dialect.name}) ${problem.message}`);
  return false;
}

function dialectOf(path: string, text: string): Dialect {
  const named = [forced ?? '', ...path.split(/[/_.-]/)].map(findDialect).find((dialect) => dialect !== undefined);
  const known = KNOWN_FOLDERS.find(([pattern]) => pattern.test(path))?.[1];
  return declaredDialect(text) ?? named ?? known ?? guessDialect(text) ?? DIALECTS.ansi;
}
