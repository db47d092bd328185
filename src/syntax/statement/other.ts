import { skipToStatementEnd } from '../lists';
import type { Parser } from '../parser';
import type { Statement } from '../tree';

export function parseOther(p: Parser, start: number, _created = false): Statement {
  p.next();
  skipToStatementEnd(p);
  return { kind: 'other', mentions: [], span: p.span(start) };
}
