import type { Dialect } from '../../dialect/dialect';
import { intern } from '../../support/intern';
import * as Char from './characters';
import { scanCommand, scanLineComment, skipCopyData } from './commands';
import { endOfPlaceholder, scanSigil, scanTemplated, skipTemplateTag } from './placeholders';
import { bytesOf, scanPlainRun } from './plain-run';
import { scanBracketName, scanDollarString, scanPrefixedString, scanQuoted } from './quotes';
import { Scanner } from './scanner';
import { FIRST_ON_LINE, PRECEDENCE } from './token';
import { keyOf, knownSpelling, SINGLE_SYMBOLS, spellingOf } from './vocabulary';

const OPERATOR_CHARACTERS = '+-*/<>=~!@#%^&|?:.';
const IS_OPERATOR = Array.from({ length: 128 }, (_, code) => OPERATOR_CHARACTERS.includes(String.fromCharCode(code)));
// Stops before a comment or a placeholder.
const CUSTOM_OPERATOR = /.(?:(?!--|\/\*|%s\b|%\(\w+\)s|(?<=[=<>|])(?:\?(?![|&#-])|[@&]\w))[-+*/<>=~!@#%^&|?]){0,15}/y;
const NUMBER =
  /0[xX][\da-fA-F_]*|0[bB][01_]+|0[oO][0-7_]+|(?:\d+(?:_\d+)*(?:\.(?!\.|(?![eE][-+]?\d|(?:bd|[df])\b)[a-z_`])\d*(?:_\d+)*)?|\.\d+)(?:[eE][-+]?\d+(?:_\d+)*)?/iy;
const NUMBER_SUFFIX = /(?:bd|[lsydfkmg])(?![\w$])/iy;
const BARE_URL = /[^\s;,)]+/y;

/** Splits text into tokens, which always finish with one of kind `end`. */
export function scan(text: string, dialect: Dialect): Scanner {
  const s = new Scanner(text, dialect);
  const { length } = text;
  const bytes = bytesOf(text);
  while (s.position < length) {
    if (s.delimiter === '' && !s.atStatementStart) scanPlainRun(s, bytes);
    if (s.position === length) break;
    const code = text.charCodeAt(s.position);
    if (code <= 32) skipSpace(s);
    else if (s.delimiter !== '' && text.startsWith(s.delimiter, s.position)) {
      s.pushTerminator('command', s.position + s.delimiter.length);
    } else if ((s.lineFlag !== 0 || code === Char.BACKSLASH || s.atStatementStart) && scanCommand(s, code)) continue;
    else if (Char.isLetter(code)) scanWord(s);
    else if (Char.isDigit(code)) scanNumber(s);
    else scanPunctuation(s, code);
  }
  s.pushTerminator('end', length);
  return s;
}

function skipSpace(s: Scanner): void {
  const { text } = s;
  let at = s.position;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 32) continue;
    if (code > 32) break;
    if (Char.isLineBreak(code)) s.lineFlag = FIRST_ON_LINE;
  }
  s.position = at;
}

function scanWord(s: Scanner): void {
  const { text, position: start } = s;
  let at = start + 1;
  while (at < text.length && continuesWord(s, text.charCodeAt(at), at)) at++;
  if (scanWordWithTail(s, at, s.code(at))) return;
  const spelling = spellingOf(text.slice(start, at));
  s.push('word', at, spelling.text, spelling.value, spelling.flags, keyOf(spelling, s.dialect));
}

function continuesWord(s: Scanner, code: number, at: number): boolean {
  if (code === Char.DOLLAR) {
    if (s.delimiter !== '' && s.text.startsWith(s.delimiter, at)) return false;
    const opensBody = s.code(at + 1) === Char.DOLLAR && s.text.slice(s.position, at).toLowerCase() === 'as';
    return !opensBody && endOfPlaceholder(s, at) === at;
  }
  if (code === Char.HASH || code === Char.AT)
    return s.grammar.batches || (code === Char.HASH && s.code(at - 1) === code);
  return Char.isWordPart(code);
}

/** A word that runs on into a string, a placeholder or a URL. */
function scanWordWithTail(s: Scanner, at: number, code: number): boolean {
  switch (code) {
    case Char.QUOTE:
    case Char.DOUBLE_QUOTE:
      return scanPrefixedString(s, at);
    case Char.AMPERSAND:
      return scanPrefixedString(s, at + 1) || scanTemplated(s, at);
    case Char.HOLE_START:
    case Char.DOLLAR:
    case Char.OPEN_BRACE:
    case Char.LESS:
      return scanTemplated(s, at);
    case Char.COLON:
      if (!s.text.startsWith('://', at)) return false;
      s.pushText('string', Char.endOfMatch(BARE_URL, s.text, at));
      return true;
    default:
      return false;
  }
}

function scanNumber(s: Scanner): void {
  const { text, position: start } = s;
  let end = start;
  while (Char.isDigit(s.code(end))) end++;
  const digitsEnd = end;
  const next = s.code(end);
  const isPartOfName = s.code(start - 1) === Char.DOT && s.code(start - 2) !== Char.DOT;
  if (isPartOfName && Char.isLetter(next)) return scanWord(s);
  // BigQuery's `my-project-1.data`.
  const endsProject = s.grammar.pathNames && s.code(start - 1) === Char.MINUS && Char.isLetter(s.code(end + 1));
  if (!isPartOfName && (next === Char.DOT ? !endsProject : Char.isLetter(next))) {
    end = Char.endOfMatch(NUMBER, text, start);
    if (s.grammar.numberSuffixes) end = Char.endOfMatch(NUMBER_SUFFIX, text, end);
    const startsName = s.grammar.digitNames && s.code(digitsEnd) !== Char.DOT && Char.isWordPart(s.code(end));
    if (startsName) return scanWord(s);
  }
  s.pushText('number', end);
}

function scanPunctuation(s: Scanner, code: number): void {
  const { position, grammar } = s;
  const next = s.code(position + 1);
  switch (code) {
    case 59: // ;
      return scanSemicolon(s);
    case 44: // ,
    case 40: // (
    case 41: // )
    case 93: // ]
    case 125: // }
      return scanSingle(s, code);
    case Char.OPEN_SQUARE:
      if (scanBracketName(s)) return;
      return scanSingle(s, code);
    case Char.OPEN_BRACE:
      if (skipTemplateTag(s) || scanTemplated(s, position)) return;
      return scanSingle(s, code);
    case Char.QUOTE:
    case Char.DOUBLE_QUOTE:
    case Char.BACKTICK:
      return scanQuoted(s, position, grammar.backslashEscapes);
    case Char.DOT:
      if (Char.isDigit(next) && !endsValue(s)) return scanNumber(s);
      return next === Char.DOT ? scanOperator(s) : scanSingle(s, code);
    case Char.MINUS:
      if (next === Char.MINUS) return scanLineComment(s);
      break;
    case Char.SLASH:
      if (next === Char.STAR) return skipBlockComment(s);
      if (next === Char.SLASH && (grammar.slashComments || s.atStatementStart)) return scanLineComment(s);
      break;
    case Char.HASH:
      if (grammar.hashComments || ((s.lineFlag !== 0 || s.atStatementStart) && next <= 32 && !grammar.customOperators))
        return scanLineComment(s);
      if (
        grammar.hashNames &&
        (Char.isWordPart(next) || next === Char.HASH || next === Char.DOLLAR || next === Char.AT)
      )
        return scanWord(s);
      break;
    case Char.DOLLAR:
      if (scanTemplated(s, position) || scanDollarString(s) || scanSigil(s)) return;
      break;
    case Char.AT:
      if (scanSigil(s)) return;
      break;
    case Char.HOLE_START:
    case Char.AMPERSAND:
    case Char.LESS:
      if (scanTemplated(s, position)) return;
      break;
  }
  if (Char.isSpace(code)) s.position++;
  else if (next < 128 && IS_OPERATOR[next]) scanOperator(s);
  else scanSingle(s, code);
}

function scanSemicolon(s: Scanner): void {
  const { statementStart } = s;
  s.pushTerminator('symbol', s.position + 1);
  skipCopyData(s, statementStart);
}

/** Whether a name or bracket ends just here, so that a dot is not the start of a number. */
function endsValue(s: Scanner): boolean {
  const previous = s.tokens.at(-1);
  if (previous?.end !== s.position) return false;
  return previous.kind !== 'symbol' || previous.value === ')' || previous.value === ']';
}

function scanSingle(s: Scanner, code: number): void {
  const known = code < 128 ? SINGLE_SYMBOLS[code] : undefined;
  const text = known?.value ?? String.fromCharCode(code);
  const isCustom = s.grammar.customOperators && (text === '?' || text === '#' || text === '@');
  s.push('symbol', s.position + 1, text, text, isCustom ? PRECEDENCE.other : (known?.flags ?? 0));
}

function scanOperator(s: Scanner): void {
  const { text, position } = s;
  const code = text.charCodeAt(position);
  if (s.grammar.customOperators && IS_OPERATOR[code] && code !== Char.COLON && code !== Char.DOT) {
    let operator = text.slice(position, Char.endOfMatch(CUSTOM_OPERATOR, text, position));
    // PostgreSQL's rule, which reads `a<-1` as a comparison.
    if (!/[~!@#%^&|?]/.test(operator)) operator = operator.replace(/(?<=.)[-+]+$/, '');
    if (operator.length === 1) return scanSingle(s, code);
    const flags = knownSpelling(operator)?.flags || (operator === '=>' ? 0 : PRECEDENCE.other);
    return s.push('symbol', position + operator.length, operator, intern(operator), flags);
  }
  const known =
    knownSpelling(text.slice(position, position + 4)) ??
    knownSpelling(text.slice(position, position + 3)) ??
    knownSpelling(text.slice(position, position + 2));
  if (known) s.push('symbol', position + known.value.length, known.value, known.value, known.flags);
  else scanSingle(s, code);
}

function skipBlockComment(s: Scanner): void {
  const first = s.find('*/', s.position + 2);
  if (first < 0) {
    s.report("This comment is never closed. Expected '*/'.", s.position + 2);
    s.position = Char.endOfLine(s.text, s.position);
    return;
  }
  s.position = (s.grammar.nestedComments ? closeOfNestedComment(s, first) : first) + 2;
}

/** Falls back on the first closer, since a path such as `dir/*` in a comment is likelier than an unclosed nest. */
function closeOfNestedComment(s: Scanner, first: number): number {
  let close = first;
  for (let at = s.position + 2; at < close; at++) {
    if (s.text.charCodeAt(at) !== Char.SLASH || s.text.charCodeAt(at + 1) !== Char.STAR || at + 1 === close) continue;
    close = s.find('*/', close + 2);
    if (close < 0) return first;
    at++;
  }
  return close;
}
