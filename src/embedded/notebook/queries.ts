import { plainFragment } from '../../text/fragment';
import { fill, made, type Part, textOfParts, toFragment, verbatim } from '../parts';
import type { CodeHost, EmbeddedQuery } from '../types';
import { type Cell, inFile, jupyterCells, sourceCells } from './cells';
import { widget } from './python-strings';
import { type Notebook, readPython } from './spark';

const MAY_HOLD_SQL =
  /%(?:spark)?sql|\.(?:sql|table|saveAsTable|insertInto|writeTo|toTable|forName)\s*\(|"(?:language|name)":\s*"sql"/i;
const SQL_CELL =
  /^\s*(?:--|\/\*|(?:select|insert|update|delete|merge|create|alter|drop|use)\s+[^=\s]|with\s+(?:recursive\s|\w+\s+as\s*\())/i;
const WIDGET = /\$\{([\w.]+)\}/g;

/** A notebook is one script, so that its temporary views and USE statements carry from cell to cell. */
export function notebookQueries(path: string, text: string, host: CodeHost): EmbeddedQuery[] {
  if (/\.ipynb#/i.test(path) && SQL_CELL.test(text)) return [{ fragment: plainFragment(text), owners: [] }];
  if (!MAY_HOLD_SQL.test(text)) return [];
  const notebook: Notebook = {
    strings: new Map(),
    widgets: new Map(),
    frames: new Map(),
    statements: [],
    configured: (name) => host.value(name),
  };
  for (const cell of /\.ipynb$/i.test(path) ? jupyterCells(text) : sourceCells(text)) {
    if (cell.language === 'sql') notebook.statements.push(sqlOf(cell, notebook));
    else if (cell.language === 'python' || cell.language === 'py') readPython(cell, notebook);
  }
  const parts = notebook.statements.filter((statement) => textOfParts(statement).trim() !== '').flatMap(terminated);
  return parts.length === 0 ? [] : [{ fragment: toFragment(parts), owners: [] }];
}

function sqlOf(cell: Cell, notebook: Notebook): Part[] {
  const parts = inFile([verbatim(cell.code.sql, { start: cell.start, end: cell.code.sql.length })], cell);
  return fill(parts, WIDGET, (name) => {
    const value = widget(name, notebook);
    return value === undefined ? undefined : [made(value, { start: 0, end: 0 })];
  });
}

function terminated(statement: readonly Part[]): Part[] {
  const end = statement.at(-1)?.source.end ?? 0;
  return [...statement, made('\n;\n', { start: end, end })];
}
