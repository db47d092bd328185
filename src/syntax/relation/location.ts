import { splitName } from '../names';
import type { Parser } from '../parser';
import type { Location } from '../tree';

const STAGE_PARTS = /^@((?:"[^"]*"|[^/])*)\/?(.*)$/s;

export function atLocation(p: Parser): boolean {
  return p.atKind('string') || (p.grammar.stages && p.atKind('parameter') && p.token.text.startsWith('@'));
}

/** A stage or a path, quoted or not. */
export function parseLocation(p: Parser): Location {
  if (p.atTerminator()) p.fail('a stage or a path');
  const token = p.token;
  if (!p.atTerminator()) p.next();
  const span = p.span(token.start);
  const stage = STAGE_PARTS.exec(token.text);
  if (!stage) return { type: 'path', name: [], path: span.end > span.start ? token.text : '', span };
  const name = splitName(p, token.kind === 'string' ? { ...token, start: token.start + 1 } : token, stage[1]);
  return { type: 'stage', name, path: stage[2] ?? '', span };
}
