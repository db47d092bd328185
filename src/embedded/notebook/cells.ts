import { type Fragment, mappingAt, toSource } from '../../text/fragment';
import { isPiece, made, type Part, type Piece, toFragment, unescape, verbatim } from '../parts';

/** A cell's code, mapped to the file. Its `sql` is in the cell's own language. */
export interface Cell {
  readonly language: string;
  readonly code: Fragment;
  /** Where the code starts, after any `%sql`. */
  readonly start: number;
}

const MARKS = {
  python: { separator: /^# COMMAND -+[ \t]*$/gm, magicLine: /^# MAGIC ?(.*(?:\r\n?|\n|$))/gm },
  sql: { separator: /^-- COMMAND -+[ \t]*$/gm, magicLine: /^-- MAGIC ?(.*(?:\r\n?|\n|$))/gm },
};
const MAGIC = /^\s*(?:--.*\s+)?%%?(\w+)/;
const JSON_MARK = /["[\]{}]/g;

export function cellsOf(path: string, text: string): Cell[] {
  return /\.ipynb$/i.test(path) ? jupyterCells(text) : sourceCells(text, /\.sql$/i.test(path) ? 'sql' : 'python');
}

/** The cells of a notebook in Databricks' source format. A plain file is one cell. */
function sourceCells(text: string, language: keyof typeof MARKS): Cell[] {
  const { separator, magicLine } = MARKS[language];
  const ends = [...Array.from(text.matchAll(separator), ({ index }) => index), text.length];
  return ends.map((end, index) => {
    const start = ends[index - 1] ?? 0;
    const magic = Array.from(text.slice(start, end).matchAll(magicLine), (line) => {
      const lineEnd = start + line.index + line[0].length;
      return verbatim(text, { start: lineEnd - (line[1] ?? '').length, end: lineEnd });
    });
    return cellOf(magic.length > 0 ? magic : [verbatim(text, { start, end })], language);
  });
}

/** The code cells of a Jupyter notebook. The JSON is scanned rather than parsed, to learn where each string is. */
function jupyterCells(text: string): Cell[] {
  const cells: Piece[][] = [];
  const open: string[] = [];
  let cell = { type: '', source: [] as Piece[] };
  let language = 'python';
  let key = '';
  JSON_MARK.lastIndex = 0;
  for (let mark = JSON_MARK.exec(text); mark; mark = JSON_MARK.exec(text)) {
    if (mark[0] === '{' || mark[0] === '[') {
      if (open.length === 2) cell = { type: '', source: [] };
      open.push(key);
    } else if (mark[0] !== '"') {
      if (open.length === 3 && open[1] === 'cells' && cell.type === 'code') cells.push(cell.source);
      key = open.pop() ?? '';
    } else {
      const span = { start: mark.index + 1, end: stringEnd(text, mark.index + 1) };
      JSON_MARK.lastIndex = span.end + 1;
      const short = text.slice(span.start, Math.min(span.end, span.start + 40));
      const inCell = open[1] === 'cells' && (open.length === 3 || (open.length === 4 && open[3] === 'source'));
      if (/^\s*:/.test(text.slice(span.end + 1, span.end + 9))) key = short;
      else if (inCell && key === 'source') for (const piece of unescape(text, span)) cell.source.push(piece);
      else if (inCell && key === 'cell_type') cell.type = short;
      else if (open[1] === 'metadata' && (key === 'language' || (key === 'name' && open[2] === 'language_info')))
        language = short.toLowerCase();
    }
  }
  return cells.map((source) => cellOf(source, language));
}

function stringEnd(text: string, start: number): number {
  let end = start;
  while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
  return Math.min(end, text.length);
}

function cellOf(pieces: readonly Piece[], fallback: string): Cell {
  const code = toFragment(pieces);
  const magic = MAGIC.exec(code.sql);
  const language = magic?.[1] ?? fallback;
  return {
    language: language === 'sparksql' ? 'sql' : language === 'time' ? fallback : language,
    code,
    start: magic?.[0].length ?? 0,
  };
}

/** Takes parts that are placed in a cell's code to their places in the file. */
export function inFile(parts: readonly Part[], { code }: Cell): Part[] {
  return parts.flatMap((part): Part[] => {
    if (!isPiece(part) || !part.verbatim) return [{ ...part, source: toSource(code, part.source) }];
    const pieces: Piece[] = [];
    for (let start = part.source.start; start < part.source.end;) {
      const mapping = mappingAt(code, start);
      const end = Math.min(part.source.end, mapping?.generated.end ?? Infinity);
      pieces.push({
        ...made(code.sql.slice(start, end), toSource(code, { start, end })),
        verbatim: mapping?.verbatim ?? false,
      });
      start = end;
    }
    return pieces;
  });
}
