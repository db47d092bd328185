import { atStatementEnd, startsQuery } from '../boundaries';
import { missing } from '../expression/nodes';
import { holeIndex } from '../names';
import type { Parser } from '../parser';
import { parseQuery } from '../query/query';
import { parseWith } from '../query/with';
import { OPAQUE } from '../tokens/token';
import type { Statement } from '../tree';
import { parseCreate } from './create';
import { atDataChange, parseDataChange } from './data-change';
import { parseOther } from './other';

export function parseStatement(p: Parser): Statement {
  const { start } = p.token;
  if (p.at('with')) {
    const clause = parseWith(p);
    if (atDataChange(p)) return parseDataChange(p, clause);
    const body = parseQuery(p);
    const span = p.span(start);
    return { kind: 'query', query: { kind: 'with', with: clause, body, span }, span };
  }
  if (startsQuery(p) || p.token.flags & OPAQUE) return { kind: 'query', query: parseQuery(p), span: p.span(start) };
  if (atDataChange(p)) return parseDataChange(p, undefined);
  if (p.at('create')) return parseCreate(p);
  return parseOther(p, start);
}
