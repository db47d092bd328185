import { redactSql } from '../text/redact';

const TITLE_LENGTH = 60;

/** The start of a statement, on one line and without its leading comments, to name it by. */
export function statementTitle(sql = ''): string {
  const text = redactSql(sql)
    .replace(/^(?:\s+|--.*|\/\*[^]*?\*\/)+/, '')
    .replace(/\s+/g, ' ');
  return text.length > TITLE_LENGTH ? `${text.slice(0, TITLE_LENGTH - 1)}…` : text || 'Query';
}
