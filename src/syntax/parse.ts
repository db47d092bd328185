import type { Dialect } from '../dialect/dialect';
import { Parser } from './parser';
import { parseAllStatements } from './statement/sequence';
import { scan } from './tokens/lexer';
import type { Script } from './tree';

/** Always returns. Text that is broken or not understood becomes a problem, and the tree keeps the rest. */
export function parseScript(sql: string, dialect: Dialect): Script {
  const { tokens, problems } = scan(sql, dialect);
  const statements = parseAllStatements(new Parser(sql, tokens, dialect, problems));
  return { statements, problems: problems.sort((a, b) => a.span.start - b.span.start) };
}
