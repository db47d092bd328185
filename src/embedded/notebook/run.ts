import { folderOf } from '../../support/paths';
import { toSource } from '../../text/fragment';
import type { Span } from '../../text/span';
import { isPiece, made, type Part, textOfParts } from '../parts';
import { joined } from '../script/imports';
import type { CodeHost } from '../types';
import type { Cell } from './cells';
import type { Notebook } from './spark';

/** A `%run` cell. */
export interface Run {
  readonly path: string;
  readonly text: string;
  /** The values of `$name="value"`, for the widgets of the notebook that is run. */
  readonly args: ReadonlyMap<string, string>;
  readonly place: Span;
}

const TARGET = /^\s*(?:"([^"]+)"|'([^']+)'|(\S+))/;
const ARGUMENT = /\$(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;
const ENDINGS = ['.py', '.ipynb', '.sql'];
const END_OR_SKIPPED = /;|--.*|\/\*[^]*?(?:\*\/|$)|'(?:[^'\\]|\\[^])*'?|"(?:[^"\\]|\\[^])*"?|`[^`]*`?/g;
const COMMENTS = /--.*|\/\*[^]*?\*\//g;
const SETS_SESSION = /^\s*(?:use\b|set\s+catalog\b|create\s+(?:or\s+replace\s+)?(?:global\s+)?temp(?:orary)?\s)/i;

/** Nothing when the notebook is not in the project. An absolute path is one in the Databricks workspace. */
export function runOf({ code, start }: Cell, from: string, host: CodeHost): Run | undefined {
  const command = code.sql.slice(start);
  const [whole = '', ...spellings] = TARGET.exec(command) ?? [];
  const target = spellings.join('');
  const base = joined(folderOf(from), target);
  if (target === '' || target.startsWith('/') || base.startsWith('..')) return undefined;
  const args = new Map(Array.from(command.matchAll(ARGUMENT), ([, name = '', ...values]) => [name, values.join('')]));
  const place = toSource(code, { start: start + whole.search(/\S/), end: start + whole.length });
  for (const path of ENDINGS.some((end) => base.endsWith(end)) ? [base] : ENDINGS.map((end) => base + end)) {
    const text = host.read(path);
    if (text !== undefined) return { path, text, args, place };
  }
  return undefined;
}

/** The notebook that is run starts with its caller's variables. */
export function startRun({ args }: Run, caller: Notebook): Notebook {
  return {
    strings: new Map(caller.strings),
    widgets: new Map(),
    frames: new Map(caller.frames),
    statements: [],
    configured: (name) => args.get(name) ?? caller.configured(name),
  };
}

/**
 * Gives the caller what stays in the session, placed at the `%run`. The rest is left to the other notebook's own file, or
 * each caller would be one more producer of its tables.
 */
export function endRun({ place }: Run, ran: Notebook, caller: Notebook): void {
  const moved = (parts: readonly Part[]): Part[] =>
    parts.map((part) => (isPiece(part) ? made(part.text, place) : { ...part, source: place }));
  for (const statement of ran.statements.flatMap(splitStatements))
    if (SETS_SESSION.test(textOfParts(statement).replace(COMMENTS, ' '))) caller.statements.push(moved(statement));
  for (const [name, parts] of ran.strings)
    if (parts !== caller.strings.get(name)) caller.strings.set(name, moved(parts));
  for (const [name, frame] of ran.frames)
    if (frame !== caller.frames.get(name))
      caller.frames.set(name, { sources: frame.sources.map(moved), query: frame.query && moved(frame.query) });
}

/** Cuts at semicolons. The pieces' places are no longer exact. */
function splitStatements(parts: readonly Part[]): Part[][] {
  const ends = new Set<number>();
  for (const { 0: token, index } of textOfParts(parts, '?').matchAll(END_OR_SKIPPED))
    if (token === ';') ends.add(index);
  const statements: Part[][] = [[]];
  let position = 0;
  for (const part of parts) {
    if (!isPiece(part)) {
      statements.at(-1)?.push(part);
      position++;
      continue;
    }
    for (const text of part.text.split(/(;)/)) {
      if (text === ';' && ends.has(position)) statements.push([]);
      else statements.at(-1)?.push(made(text, part.source));
      position += text.length;
    }
  }
  return statements;
}
