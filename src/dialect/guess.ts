import type { Dialect, DialectName } from './dialect';
import { DIALECTS, findDialect } from './dialects';

const DECLARATION =
  /^[\s\uFEFF]*(?:--|\/\*|\/\/|#|\{#)[ \t]*(?:(?:sqlfluff|headwater)[:. ] *)?(?:sql[-_ ]?)?dialect[ \t]*[:=][ \t]*([\w-]+)/i;
const NOTEBOOK = /^\uFEFF?-- Databricks notebook source/;
const COMMENTS_AND_STRINGS = /--[^\r\n]*|\/\*[^]*?(?:\*\/|$)|'[^'\r\n]*'|\{[{%#][^{}]*\}\}?/g;
const SAMPLE_LENGTH = 50_000;

/** Syntax that only one dialect has, or nearly. Each pattern that matches is one vote. */
const SIGNS: readonly (readonly [DialectName, readonly RegExp[]])[] = [
  [
    'snowflake',
    [
      /\b(?:lateral|table\s*\()\s*flatten\s*\(/i,
      /\b(?:iff|zeroifnull|object_construct|array_construct|try_to_number|div0|to_variant|to_varchar)\s*\(/i,
      /\b(?:transient\s+table|dynamic\s+table|use\s+warehouse|create\s+(?:or\s+replace\s+)?(?:stage|task|pipe|stream)\b|copy\s+grants)/i,
      /\bcopy\s+into\s+(?:@|\S+\s+from\s+@)|\bmatch_condition\s*\(|\bmetadata\$\w/i,
      /\bnumber\s*\(\s*\d+\s*,|::\s*(?:number|variant|timestamp_[nl]?tz)\b/i,
    ],
  ],
  [
    'databricks',
    [
      /\busing\s+delta\b|\bzorder\s+by\b|\bdelta\.`|\b(?:shallow|deep)\s+clone\b/i,
      /\b(?:streaming|live)\s+table\b|\bapply\s+changes\s+into\b|\buse\s+catalog\b|\b(?:read|cloud)_files\s*\(/i,
      /\blateral\s+view\b|\b(?:collect_list|collect_set|named_struct)\s*\(/i,
    ],
  ],
  [
    'hive',
    [
      /\bstored\s+as\s+(?:orc|textfile|sequencefile|rcfile)\b/i,
      /\bset\s+hive\.|\$\{hive(?:conf|var):/i,
      /\brow\s+format\s+(?:delimited|serde)\b/i,
    ],
  ],
  [
    'bigquery',
    [
      /`[\w-]+\.\w+(?:\.[\w*]+)?`(?<!\.`[^`]*`)/,
      /\b(?:safe_cast|safe_divide|generate_date_array|generate_array|datetime_diff|timestamp_diff|datetime_sub|safe_offset)\s*\(/i,
      /\b(?:int64|float64|bignumeric|_table_suffix|_partitiontime)\b/i,
    ],
  ],
  [
    'postgres',
    [
      /\blanguage\s+plpgsql\b|\bdo\s+\$\$/i,
      /\b(?:jsonb|bigserial|serial\s+(?:primary|not)|bytea|regclass|jsonb_\w+)\b/i,
      /^\\(?:copy|set|echo|i|ir|c|connect)\b|\bset\s+search_path\b/im,
    ],
  ],
  [
    'redshift',
    [
      /\b(?:distkey|sortkey|diststyle)\b/i,
      /\biam_role\b|\bwith\s+no\s+schema\s+binding\b/i,
      /\bencode\s+(?:az64|zstd|lzo|raw)\b/i,
    ],
  ],
  [
    'duckdb',
    [
      /\bread_(?:csv|csv_auto|parquet|json_auto)\s*\(/i,
      /\b(?:hugeint|list_transform|struct_pack|positional\s+join)\b/i,
      /\bcreate\s+(?:or\s+replace\s+)?macro\b/i,
    ],
  ],
  [
    'tsql',
    [
      /^[ \t]*go[ \t]*\r?$/im,
      /\[\w+\]\.\[\w|\bdbo\.\w/i,
      /\b(?:declare\s+@\w|set\s+nocount\b|with\s*\(\s*nolock\b|(?:cross|outer)\s+apply\b|into\s+#\w)/i,
      /\b(?:nvarchar\s*\(\s*max|datetime2|uniqueidentifier)\b/i,
    ],
  ],
  [
    'trino',
    [
      /\bcross\s+join\s+unnest\s*\([^()]*\)\s*(?:as\s+)?\w+\s*\(/i,
      /\b(?:approx_distinct|from_iso8601_\w+|date_parse|arbitrary)\s*\(/i,
    ],
  ],
  [
    'mysql',
    [
      /\bengine\s*=\s*(?:innodb|myisam)\b|\bauto_increment\b/i,
      /^delimiter\s+\S+\s*$/im,
      /\bon\s+duplicate\s+key\b|\bload\s+data\s+(?:local\s+)?infile\b/i,
    ],
  ],
];

/** The dialect that a first-line comment names, as in `-- dialect: snowflake` or `-- sqlfluff:dialect:snowflake`. */
export function declaredDialect(text: string): Dialect | undefined {
  const name = DECLARATION.exec(text.slice(0, 500))?.[1];
  return name === undefined ? undefined : findDialect(name);
}

/** The dialect with the most tell-tale syntax in a text. Undefined when there is none, or a tie. */
export function guessDialect(text: string): Dialect | undefined {
  if (NOTEBOOK.test(text)) return DIALECTS.databricks;
  const code = text.slice(0, SAMPLE_LENGTH).replace(COMMENTS_AND_STRINGS, ' ');
  const [best, second] = SIGNS.map(([name, signs]) => ({
    name,
    votes: signs.filter((sign) => sign.test(code)).length,
  })).sort((a, b) => b.votes - a.votes);
  return best && best.votes > (second?.votes ?? 0) ? DIALECTS[best.name] : undefined;
}
