import { atStatementEnd } from '../boundaries';
import { MAX_DEPTH, TooDeep, type Parser } from '../parser';
import { OPAQUE } from '../tokens/token';
import type { Statement } from '../tree';
import { atBlockEnd } from './block';
import { parseClientCopy } from './embedded';
import { parseStatement } from './statement';

/** Every statement up to the end of the tokens. */
export function parseAllStatements(p: Parser): Statement[] {
  const statements: Statement[] = [];
  const { depth, inBody } = p;
  while (!p.atKind('end')) {
    const { start } = p.token;
    try {
      if (p.atKind('command')) statements.push(...parseClientCopy(p));
      else addStatement(p, statements);
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error;
      Object.assign(p, { depth, inBody, openCases: 0, clauseHoles: undefined, outfile: undefined });
      while (!p.atTerminator()) p.next();
      const span = p.span(start);
      const message = `This statement nests more than ${MAX_DEPTH} levels deep, so was skipped. Split it with CTEs.`;
      p.report('unsupported', message, span);
      statements.push({ kind: 'missing', span });
    }
  }
  return statements;
}

/** The statements of a block, up to a word such as END or ELSE. */
export function parseStatements(p: Parser, atEnd: (p: Parser) => boolean = atBlockEnd): Statement[] {
  const statements: Statement[] = [];
  while (!p.atKind('end') && !p.atKind('command') && !atEnd(p)) addStatement(p, statements);
  return statements;
}

function addStatement(p: Parser, statements: Statement[]): void {
  // Snowflake's `->>` runs one statement after another.
  if (p.eat(';') || p.eat('->>')) return;
  const { index } = p;
  const statement = parseStatement(p);
  statements.push(statement);
  if (p.atTerminator() || p.at('->>')) return;
  const needsNoSemicolon =
    p.grammar.batches || p.previous.flags & OPAQUE || p.token.flags & OPAQUE || (p.grammar.goCommand && p.inBody);
  if (p.index > index && statement.kind !== 'missing' && (needsNoSemicolon || (p.inBody && p.at('end')))) return;
  p.fail("';' or the end of the statement");
  if (p.index === index) p.next();
  while (!atStatementEnd(p) && !atResumableQuery(p) && !(p.inBody && p.at('end') && p.atLineStart())) p.skip();
}

function atResumableQuery(p: Parser): boolean {
  return p.at('select') || (p.at('with') && p.peek(2).value === 'as');
}
