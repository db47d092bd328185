import type { Fragment } from '../text/fragment';
import { type Span, spanContains } from '../text/span';

const QUOTE = String.raw`\\?["'\x60]`;
const QUALIFIER = String.raw`(?:[\w\-\x24{}"\x60\\]+\.){0,3}(?:${QUOTE})?`;
const AFTER_SQL_WORD = new RegExp(String.raw`\b(?:from|join|into|update|table|using)\s+${QUALIFIER}$`, 'i');
const IN_TABLE_CALL = new RegExp(
  String.raw`(?:table\w*|from|join|into|knex|\bdb|trx|entity|model|update|delete|insert|load|read|write|save)(?:<\w+>)?\(\s*[fr]?${QUOTE}${QUALIFIER}$`,
  'i',
);
const IN_TABLE_SETTING = new RegExp(
  String.raw`(?:table|tbl|source|target)\w*(?:${QUOTE})?\s*[:=,]\s*[[(]?\s*[fr]?${QUOTE}${QUALIFIER}$`,
  'i',
);
const QUALIFIED_STRING = new RegExp(String.raw`${QUOTE}(?:[\w\-\x24{}]+\.){1,2}$`);
/** A FROM that a value follows. */
const BEFORE_VALUE = /(?:\b(?:extract|substring|trim|overlay)\s*\([^()]*|\bis\s+(?:not\s+)?distinct\s+)\bfrom\s+\S*$/i;
const ON_CLIENT = /\b(?:prisma|db|tx|db\.query)\.$/i;
const COMMENT = /^\s*"?(?:\/\/|\/?\*|#(?! MAGIC))/;
const ENDS_NAME = new RegExp(String.raw`^(?:${QUOTE}|\s+as\s)`);
const CONTEXT = 120;
const CANDIDATE =
  /\b\w{2,}(?=\\?["'`]|\s+as\s)|\b(?<=\b(?:from|join|into|update|table|using)\s{1,40}[\w${}."`-]{0,80})\w{2,}\b(?!\.)|\b(?<=\b(?:prisma|db|tx|query)\.)\w{2,}(?=\.\w+\()/gi;

interface Mention {
  /** As `mentionKey` spells it. */
  readonly key: string;
  readonly span: Span;
}

/** An ORM spells order_items as orderItems, and often in the singular. */
export function mentionKey(name: string): string {
  return name.toLowerCase().replace(/_|s$/g, '');
}

/**
 * Where code seems to name a table in a form that is not read as SQL: a query builder, an ORM, a setting, or a piece of a
 * statement. `read` is the SQL that was found in the file.
 */
export function findMentions(text: string, read: readonly Fragment[]): Mention[] {
  const readSql = read.map(({ sql }) => sql.toLowerCase()).join('\n');
  const mentions: Mention[] = [];
  for (const { 0: name, index: start } of text.matchAll(CANDIDATE)) {
    const span = { start, end: start + name.length };
    const before = text.slice(Math.max(0, start - CONTEXT), start);
    const after = text.slice(span.end, span.end + CONTEXT);
    if (COMMENT.test(before.slice(before.lastIndexOf('\n') + 1))) continue;
    const named =
      (ON_CLIENT.test(before) && /^\.\w+\(/.test(after)) ||
      namesTable(before, after, readSql.includes(name.toLowerCase()));
    if (named && !read.some(({ mappings }) => mappings.some(({ source }) => spanContains(source, span))))
      mentions.push({ key: mentionKey(name), span });
  }
  return mentions;
}

function namesTable(before: string, after: string, isRead: boolean): boolean {
  if (BEFORE_VALUE.test(before)) return false;
  if (AFTER_SQL_WORD.test(before))
    return (
      !/\b(?:import|export)\b[^\n]*from\s+\S*$/.test(before) &&
      !/^[\w.]*\s+import\b/.test(after) &&
      looksLikeSql(before, after)
    );
  if (!ENDS_NAME.test(after)) return false;
  // A constant that the file's SQL interpolates has been read.
  return IN_TABLE_CALL.test(before) || (!isRead && (IN_TABLE_SETTING.test(before) || QUALIFIED_STRING.test(before)));
}

/** "Failed to update customers." is not. */
function looksLikeSql(before: string, after: string): boolean {
  return (
    /\b(?:FROM|JOIN|INTO|UPDATE|TABLE)\s+\S*$/.test(before) ||
    /(?:\b(?:select|insert|delete|merge|alter|drop|truncate)\b[^]*|\.|\bjoin\s+|["'`]\s*from\s+)$/.test(before) ||
    /^\W?\s+(?:\w+\s+)?(?:where|join|set|on|group by|order by)\b/.test(after)
  );
}
