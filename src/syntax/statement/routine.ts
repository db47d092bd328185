import type { Parser } from '../parser';
import type { Statement } from '../tree';
import { parseOther } from './other';

export function atRoutine(p: Parser): boolean {
  return p.at('procedure') || p.at('function');
}

export function parseRoutine(p: Parser, start: number): Statement {
  return parseOther(p, start);
}
