import { parse, type ParserPlugin } from '@babel/parser';
import type { Program } from '@babel/types';

interface Parsed {
  readonly program: Program | undefined;
  readonly fault?: string;
}

const MAX_REPAIRS = 4;

/** Babel gives up at most errors, and a file is broken for much of the time that it is typed in, so a broken line is blanked out. */
export function parseProgram(path: string, original: string): Parsed {
  let text = original;
  let fault: string | undefined;
  for (let attempt = 0; attempt <= MAX_REPAIRS; attempt++) {
    try {
      return { program: parseStrictly(path, text), fault };
    } catch (error) {
      if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
      fault ??=
        error.name === 'RangeError'
          ? `${path} nests too deeply to be read`
          : `${path} has a syntax error: ${error.message}`;
      if (!('pos' in error) || typeof error.pos !== 'number') break;
      text = repair(path, text, error.pos);
    }
  }
  return { program: undefined, fault };
}

function parseStrictly(path: string, text: string): Program {
  const language: ParserPlugin[] = /\.[cm]?ts$/i.test(path) ? ['typescript'] : ['typescript', 'jsx'];
  return parse(text, {
    sourceType: 'module',
    plugins: [...language, 'decorators-legacy'],
    errorRecovery: true,
    attachComment: false,
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
  }).program;
}

/** The fault is on the line of the error or, when that line was left unfinished, on the one before. Offsets are kept. */
function repair(path: string, text: string, position: number): string {
  if (position >= text.trimEnd().length) return `${text}\n}`;
  const lineStart = text.lastIndexOf('\n', position - 1) + 1;
  const earlier = blankLine(text, text.slice(0, lineStart).trimEnd().length - 1);
  try {
    parseStrictly(path, earlier);
    return earlier;
  } catch {
    return blankLine(text, position);
  }
}

function blankLine(text: string, position: number): string {
  const start = position <= 0 ? 0 : text.lastIndexOf('\n', position - 1) + 1;
  const next = text.indexOf('\n', position);
  const end = next < 0 ? text.length : next;
  return text.slice(0, start) + ' '.repeat(end - start) + text.slice(end);
}
