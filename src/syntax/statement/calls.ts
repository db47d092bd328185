import type { Parser } from '../parser';
import type { Statement } from '../tree';
import { parseOther } from './other';

export function parseExecute(p: Parser): Statement {
  return parseOther(p, p.token.start);
}
