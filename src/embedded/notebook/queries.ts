import { plainFragment } from '../../text/fragment';
import { fill, made, type Part, textOfParts, toFragment, verbatim } from '../parts';
import type { CodeHost, EmbeddedQuery } from '../types';
import { type Cell, cellsOf, inFile } from './cells';
import { widget } from './python-strings';
import { endRun, runOf, startRun } from './run';
import { type Notebook, readPython } from './spark';

const MAY_HOLD_SQL =
  /%(?:spark)?sql|\.(?:sql|table|saveAsTable|insertInto|writeTo|toTable|forName)\s*\(|"(?:language|name)":\s*"sql"/i;
const SQL_CELL =
  /^\s*(?:--|\/\*|(?:select|insert|update|delete|merge|create|alter|drop|use)\s+[^=\s]|with\s+(?:recursive\s|\w+\s+as\s*\())/i;
const WIDGET = /\$\{([\w.]+)\}/g;
const MAX_RUNS = 100;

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
  readNotebook(path, text, notebook, { host, open: new Set(), runs: 0 });
  const parts = notebook.statements.filter((statement) => textOfParts(statement).trim() !== '').flatMap(terminated);
  return parts.length === 0 ? [] : [{ fragment: toFragment(parts), owners: [] }];
}

interface Reading {
  readonly host: CodeHost;
  /** The notebooks that are waiting for a `%run` to end. */
  readonly open: Set<string>;
  runs: number;
}

function readNotebook(path: string, text: string, notebook: Notebook, reading: Reading): void {
  reading.open.add(path);
  for (const cell of cellsOf(path, text)) {
    if (cell.language === 'sql') notebook.statements.push(sqlOf(cell, notebook));
    else if (cell.language === 'python' || cell.language === 'py') readPython(cell, notebook);
    else if (cell.language === 'run') {
      const run = runOf(cell, path, reading.host);
      if (!run || reading.open.has(run.path) || ++reading.runs > MAX_RUNS) continue;
      const ran = startRun(run, notebook);
      readNotebook(run.path, run.text, ran, reading);
      endRun(run, ran, notebook);
    }
  }
  reading.open.delete(path);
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
