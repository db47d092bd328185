import * as Char from './characters';
import type { Scanner } from './scanner';

const CELL_BREAK = '-- COMMAND ----------';
const MAGIC = /-- MAGIC(?: +%(\w+))?/y;
const GO = /go(?:[ \t]+\d+)?[ \t;]*(?=$|[\r\n]|--|\/\*)/iy;
const DELIMITER = /delimiter[ \t]+(\S+)/iy;
const SQLCMD = /:(?:setvar|r|connect|on error|out|error|exit|quit|reset)\b/iy;
const LONE_SLASH = /\/[ \t]*(?=$|[\r\n])/y;
/** SnowSQL and Beeline's `!set`, and the DuckDB shell's `.mode`. */
const SHELL_COMMAND = /[!.]!?[a-z]/iy;
const WORD_COMMAND =
  /(?:warnings|nowarning|tee|notee|source|status|pager|nopager|prompt|charset|system)(?![\w:])(?![ \t]*[:=])/iy;
const END_OF_DATA = /[\r\n]\\\.(?=$|[\r\n])/g;

/** Reads a line meant for the client, if one starts here. */
export function scanCommand(s: Scanner, code: number): boolean {
  switch (code) {
    case Char.BACKSLASH:
      return (s.lineFlag !== 0 || Char.isLetter(s.code(s.position + 1))) && scanRestOfLine(s);
    case 71: // G
    case 103: // g
      return s.grammar.goCommand && matches(s, GO) && scanRestOfLine(s);
    case 68: // D
    case 100: // d
      return s.atStatementStart && scanDelimiter(s);
    case 33: // !
    case Char.DOT:
      return s.atStatementStart && matches(s, SHELL_COMMAND) && scanRestOfLine(s);
    case Char.COLON:
      return s.grammar.batches && matches(s, SQLCMD) && scanRestOfLine(s);
    case Char.SLASH:
      return s.atStatementStart && matches(s, LONE_SLASH) && scanRestOfLine(s);
    case 37: // %
      return s.atStatementStart && Char.isLetter(s.code(s.position + 1)) && skipMagicCell(s);
    default:
      return s.grammar.wordCommands && s.atStatementStart && matches(s, WORD_COMMAND) && scanRestOfLine(s);
  }
}

/** A comment, unless it is how a Databricks notebook marks a cell or holds a line of SQL. */
export function scanLineComment(s: Scanner): void {
  const end = Char.endOfLine(s.text, s.position);
  if (s.text.startsWith(CELL_BREAK, s.position)) {
    s.inMagicSql = false;
    return s.pushTerminator('command', end);
  }
  MAGIC.lastIndex = s.position;
  const magic = MAGIC.exec(s.text);
  if (magic?.[1] !== undefined && s.atStatementStart) s.inMagicSql = magic[1] === 'sql';
  s.position = magic && s.inMagicSql ? MAGIC.lastIndex : end;
}

/** Skips the rows that follow `COPY … FROM STDIN;` in a dump. */
export function skipCopyData(s: Scanner, statementStart: number): void {
  if (s.tokens[statementStart]?.value !== 'copy') return;
  if (!s.tokens.slice(statementStart).some((token) => token.value === 'stdin') || s.find('\\.', s.position) < 0) return;
  END_OF_DATA.lastIndex = s.position;
  if (END_OF_DATA.test(s.text)) s.position = END_OF_DATA.lastIndex;
}

function matches(s: Scanner, pattern: RegExp): boolean {
  return Char.endOfMatch(pattern, s.text, s.position) > s.position;
}

function scanRestOfLine(s: Scanner): true {
  s.pushTerminator('command', Char.endOfLine(s.text, s.position));
  return true;
}

function scanDelimiter(s: Scanner): boolean {
  DELIMITER.lastIndex = s.position;
  const delimiter = DELIMITER.exec(s.text)?.[1];
  if (delimiter === undefined) return false;
  s.delimiter = delimiter === ';' ? '' : delimiter;
  return scanRestOfLine(s);
}

/** `%sql` is followed by SQL; `%python`, `%md` and the rest take their whole cell. */
function skipMagicCell(s: Scanner): true {
  const wordEnd = Char.endOfWord(s.text, s.position + 1);
  const cellEnd = s.text.slice(s.position, wordEnd) === '%sql' ? wordEnd : s.find(CELL_BREAK, wordEnd);
  s.position = cellEnd < 0 ? s.text.length : cellEnd;
  return true;
}
