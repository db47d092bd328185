import { parseOperand } from '../expression/expression';
import { parsePrimary } from '../expression/primary';
import { skipGroup, wordsSince } from '../lists';
import type { Parser } from '../parser';
import { CONTEXTUAL, RESERVED, TERMINATOR } from '../tokens/token';
import { wordSet } from '../tokens/vocabulary';
import { atTableHint } from './alias';

const SAMPLE_METHODS = wordSet('bernoulli system row block reservoir system_rows system_time');
const SAMPLE_UNITS = wordSet('% percent rows');
const VERSION_KINDS = wordSet('system_time system_version version timestamp');

/** Passes hints, and returns the clauses that change which rows are read. */
export function parseTableModifiers(p: Parser): string | undefined {
  let words: string | undefined;
  while (p.token.flags & (CONTEXTUAL | RESERVED) || p.at('(') || p.atKind('parameter') || p.at('holdlock')) {
    const { index } = p;
    if (skipRowChoice(p)) words = words === undefined ? wordsSince(p, index) : `${words} ${wordsSince(p, index)}`;
    else if (!skipHint(p)) break;
  }
  return words;
}

function skipRowChoice(p: Parser): boolean {
  const next = p.peek();
  switch (p.token.value) {
    case 'sample':
    case 'tablesample':
      return (
        (next.value === '(' || next.kind === 'number' || SAMPLE_METHODS.has(next.value) || p.at('tablesample')) &&
        skipSample(p)
      );
    case 'using':
      return (
        next.value === 'sample' &&
        (p.peek(2).kind === 'number' || p.peek(2).value === '(' || SAMPLE_METHODS.has(p.peek(2).value)) &&
        p.eat('using') &&
        skipSample(p)
      );
    case 'at':
    case 'before':
    case 'changes':
    case 'resample':
    case 'partition':
    case 'end':
      return next.value === '(' && (!p.at('end') || p.peek(3).value === '=>') && p.eat(p.token.value) && skipGroup(p);
    case 'for':
      return (p.eatAll('for', 'system') || (VERSION_KINDS.has(next.value) && p.eat('for'))) && skipVersion(p);
    case 'version':
    case 'timestamp':
      return next.value === 'as' && p.peek(2).value === 'of' && skipVersion(p);
    default:
      // Delta's `t@v123`.
      return p.atKind('parameter') && p.touches() && p.token.text.startsWith('@') && p.next().kind === 'parameter';
  }
}

function skipSample(p: Parser): true {
  p.next();
  if (p.atKind('word') && (p.peek().value === '(' || SAMPLE_METHODS.has(p.token.value))) p.next();
  if (!p.at('(')) {
    parsePrimary(p);
    p.eatAny(SAMPLE_UNITS);
  }
  skipGroup(p);
  if ((p.at('repeatable') || p.at('seed')) && p.peek().value === '(') p.next();
  skipGroup(p);
  return true;
}

function skipVersion(p: Parser): true {
  p.next();
  if (p.eatAll('contained', 'in')) skipGroup(p);
  else if (p.eatAll('as', 'of')) parseOperand(p);
  else if (p.eat('from') || p.eat('between')) {
    parseOperand(p);
    if (!p.eat('to')) p.expect('and');
    parseOperand(p);
  } else p.expect('all');
  return true;
}

function skipHint(p: Parser): boolean {
  switch (p.token.value) {
    case '(':
      return atTableHint(p) && skipGroup(p);
    case 'with':
      return p.peek().value === '(' && p.eat('with') && skipGroup(p);
    case 'holdlock':
      return p.eat('holdlock');
    case 'use':
    case 'force':
    case 'ignore':
      if (p.peek().value !== 'index' && p.peek().value !== 'key') return false;
      while (!p.at('(') && !p.atTerminator()) p.next();
      return skipGroup(p);
    case 'watermark':
      if (p.peek().flags & (RESERVED | TERMINATOR) || p.peek().kind === 'symbol') return false;
      p.next();
      parseOperand(p);
      if (p.eat('as')) p.next();
      if (p.expect('delay') && p.expect('of')) parseOperand(p);
      return true;
    default:
      return false;
  }
}
