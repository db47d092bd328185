import { atStatementEnd } from '../boundaries';
import { MAX_DEPTH, TooDeep, type Parser } from '../parser';
import { OPAQUE } from '../tokens/token';
import type { Statement } from '../tree';
import { parseStatement } from './statement';

/** Every statement up to the end of the tokens. */
export function parseAllStatements(p: Parser): Statement[] {
  const statements: Statement[] = [];
  const { depth, inBody } = p;
  while (!p.atKind('end')) {
    const { start } = p.token;
    try {
      parseInto(p, statements);
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error;
      Object.assign(p, { depth, inBody, openCases: 0, clauseHoles: undefined });
      while (!p.atTerminator()) p.next();
      const span = p.span(start);
      p.report(
        'unsupported',
        `This statement nests more than ${MAX_DEPTH} levels deep, so was skipped. Split it with CTEs.`,
        span,
      );
      statements.push({ kind: 'missing', span });
    }
  }
  return statements;
}

function parseInto(p: Parser, statements: Statement[]): void {
  if (p.atTerminator()) return void p.next();
  const { index } = p;
  statements.push(parseStatement(p));
  if (p.atTerminator()) return;
  if (p.index > index && (p.grammar.batches || p.previous.flags & OPAQUE)) return;
  p.fail("';' or the end of the statement");
  if (p.index === index) p.next();
  while (!atStatementEnd(p) && !p.at('select')) p.skip();
}
