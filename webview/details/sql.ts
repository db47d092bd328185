import {
  bigquery,
  type DialectOptions,
  duckdb,
  formatDialect,
  mysql,
  postgresql,
  redshift,
  snowflake,
  spark,
  sql,
  transactsql,
  trino,
} from 'sql-formatter';
import { element } from '../dom';

const DIALECTS = new Map<string | undefined, DialectOptions>(
  Object.entries({
    bigquery,
    databricks: spark,
    duckdb,
    mysql,
    postgres: postgresql,
    redshift,
    snowflake,
    spark,
    trino,
    tsql: transactsql,
  }),
);
/** One short line reads best as it was written, and a long text would hold up the page. */
const SHORT = 48;
const LONG = 20_000;

const TOKEN =
  /(--[^\n]*|\/\*[^]*?\*\/)|('(?:[^']|'')*')|\b(\d+(?:\.\d+)?)\b|(?<![.\w])(all|and|as|asc|between|by|case|create|cross|delete|desc|distinct|else|end|except|exists|from|full|group|having|in|inner|insert|intersect|interval|into|is|join|left|like|limit|merge|not|null|on|or|order|outer|over|partition|qualify|right|select|set|table|then|union|update|using|view|when|where|with)\b|"[^"]*"|\w+|[^]/gi;

export function sqlBlock(text: string, dialect: string | undefined): HTMLElement {
  const block = element('pre', { class: 'sql' });
  const shown = text.length > LONG ? `${text.slice(0, LONG)}\n…` : formatted(text.trim(), dialect);
  for (const [token, comment, string, number, keyword] of shown.matchAll(TOKEN)) {
    const kind = (comment && 'comment') ?? (string && 'string') ?? (number && 'number') ?? (keyword && 'keyword');
    block.append(kind ? element('span', { class: `sql-${kind}` }, token) : token);
  }
  block.normalize();
  return block;
}

function formatted(text: string, dialect: string | undefined): string {
  if ((text.length <= SHORT && !text.includes('\n')) || /\{[{%]/.test(text)) return text;
  try {
    return formatDialect(text, { dialect: DIALECTS.get(dialect) ?? sql, expressionWidth: 32 });
  } catch {
    // The formatter does not know all that we can read.
    return text;
  }
}
