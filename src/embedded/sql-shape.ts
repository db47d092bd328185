import { HOLE_OPEN } from '../text/fragment';

const NAME = String.raw`[\w$"\x60[\].\-\uE000\uE001]+`;
const STATEMENT = new RegExp(
  String.raw`^[\s(]*(?:select\b[^]*\bfrom\s*[\w"\x60[(@\uE000]|with\s+(?:recursive\s+)?${NAME}\s*(?:\([^()]*\)\s*)?as\s*(?:\w+\s+){0,2}(?:materialized\s*)?\(` +
    String.raw`|(?:insert(?:\s+\w+){0,2}|replace|merge|copy)\s+(?:into|overwrite)\s+(?:table\s+)?${NAME}\s*(?:\(|(?:\w+\s+){0,2}(?:values|select|with|using|from|default|set|partition)\b|\uE000)` +
    String.raw`|update\s+${NAME}\s+(?:\w+\s+){0,2}set\s+(?:${NAME}\s*=|\(|\uE000)|delete\s+from\s+${NAME}` +
    String.raw`|create\s+(?:\w+\s+){0,4}(?:table|view)\s+(?:if\s+not\s+exists\s+)?${NAME}\s*(?:\(|(?:as|like|clone|using)\b)` +
    String.raw`|alter\s+table\s+(?:if\s+exists\s+)?${NAME}\s+(?:add|drop|rename|alter|modify)\b|drop\s+(?:table|view)\s+${NAME}|truncate\s+(?:table\s+)?${NAME}|call\s+${NAME}\()`,
  'i',
);
const WORDS =
  /\b(?:(?:insert|replace|merge|copy)\s+(?:\w+\s+){0,2}(?:into|overwrite)|delete\s+from|(?:create|alter|drop)\s+(?:\w+\s+){0,4}(?:table|view)|truncate\s+(?:table\s|[\w.${}"]+\s*(?:['"`;,]|cascade|restart))|call\s+[\w.]+\()/i;
/** Not a property, a tag, or a label such as "Select a table". */
const SELECT =
  /(?<![.<])(?!Select (?![\w ]*\b(?:[Ff]rom|FROM)\b)[\w ]+["'<])(?:select|SELECT|Select)(?:\s(?![=:])|\\n)/;
const TABLE = new RegExp(
  String.raw`(?<!\b(?:distinct|do|for|key|year|month|day|epoch)\s)\b(?:from|join|into|update|table|view|truncate|call)\s+(?:(?:if|not|exists|only|table|lateral)\s+)*(${NAME})(\()?`,
  'gi',
);
const SYSTEM =
  /(?:^|\.)(?:information_schema|pg_catalog|account_usage|organization_usage|sys)\.|(?:^|\.)(?:pg_|sqlite_)|^system\.|^dual$/;
const NOISE = /'[^']*'|--.*|\/\*[^]*?(?:\*\/|$)/g;
const KEYWORDS = new Set(
  `select distinct all top from where and or not in is null as on using join left right inner outer full cross natural lateral group order by having limit offset
  fetch first next rows row only asc desc nulls last union intersect except with recursive case when then else end like ilike between exists insert into values update
  set delete returning merge matched create replace table view if drop alter truncate cascade for over partition interval true false qualify at time zone of begin column`.split(
    /\s+/,
  ),
);
const ENGLISH_AFTER_KEYWORD =
  /\b(?:from|into|update|table|truncate)\s+(?:the|your|our|my|this|these|those|an?|any|another|each|here|below|above|it|them)(?:\s+(?!where\b|join\b|set\b)[a-z]|\W*$)/i;

/** Whether a file is worth parsing for SQL. */
export function mayHoldSql(text: string): boolean {
  return (
    follows(text, SELECT, /\bfrom\b/i) ||
    follows(text, /\bupdate\s/i, /\sset\s/i) ||
    WORDS.test(text) ||
    /\b(?:query|execute|sql)[(`<]/.test(text)
  );
}

function follows(text: string, first: RegExp, second: RegExp): boolean {
  const start = text.search(first);
  return start >= 0 && second.test(text.slice(start));
}

/**
 * Whether a string is a statement about the project's tables. `vouched` means that the code around it says that it is
 * SQL; without that, the text must prove that it is not English.
 */
export function isSql(text: string, vouched: boolean): boolean {
  const sql = text.replace(NOISE, (noise) => (noise.startsWith("'") ? "''" : ' ')).replace(/^\s*begin\s*;/i, '');
  if (!STATEMENT.test(sql) || sql.includes('{{') || sql.includes('{%')) return false;
  const tables = tablesOf(sql).filter((name) => !SYSTEM.test(name) && !KEYWORDS.has(name));
  if (vouched) return tables.length > 0;
  // A list of keywords is no query either.
  if (/\bfrom\s+where\b/i.test(sql)) return false;
  return tables.some((name) => !(name.split('.').at(-1) ?? '').includes(HOLE_OPEN)) && !isProse(sql);
}

/** A statement that names no table and no column, such as `select * from ${table}`, is a tool's and uses nothing in particular. */
export function namesAnything(sql: string): boolean {
  return (sql.toLowerCase().match(/\p{L}[\p{L}\d_]*/gu) ?? []).some((word) => !KEYWORDS.has(word));
}

function tablesOf(sql: string): string[] {
  const lower = sql.toLowerCase();
  const own = new Set(Array.from(lower.matchAll(/\b(\w+)\s+as\s*\(/g), ([, name]) => name));
  return Array.from(lower.matchAll(TABLE))
    .filter(([whole, name, bracket]) => !/^(?:from|join)/.test(whole) || (!bracket && !own.has(name)))
    .map(([, name = '']) => name.replace(/["`[\]]/g, ''));
}

function isProse(sql: string): boolean {
  const trimmed = sql.trim();
  if (/(?:[a-z)][.!?:]|…)$/i.test(trimmed) || /[a-z]\.\s+[A-Z]/.test(trimmed) || ENGLISH_AFTER_KEYWORD.test(trimmed))
    return true;
  const isQuery = /^[\s(]*(?:select|with|delete|truncate|drop)\b/i.test(trimmed);
  if (isQuery && hasRunOfWords(trimmed)) return true;
  const upperCase = /^[\s(]*[A-Z]{4,}\b/.test(trimmed) && /[a-z]/.test(trimmed);
  const capitalised = /^[A-Z][a-z]/.test(trimmed);
  return (
    !upperCase &&
    !(capitalised ? /[*=]|\w[_.]\w/ : /[*=(;]|\w[_.,]\s?\w|\uE001\.|\b(?:(?:order|group) by|limit \d|is null)/i).test(
      trimmed,
    )
  );
}

/** SQL never has three plain words in a row without a keyword or a comma. */
function hasRunOfWords(sql: string): boolean {
  let run = 0;
  for (const [token] of sql.toLowerCase().matchAll(/"[^"]*"|\w+|\S/g)) {
    run = /^[a-z]+$/.test(token) && !KEYWORDS.has(token) ? run + 1 : 0;
    if (run >= 3) return true;
  }
  return false;
}
