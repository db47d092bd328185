import type { Span } from '../../text/span';
import type { BlockKind } from '../types';
import type { Scanner } from './scanner';

interface BlockEnd {
  /** The closing tag; empty when it is missing. */
  readonly tag: Span;
  readonly closed: boolean;
}

const LANDMARK = /\{#(?!['"])|\{%[-+]?\s*(?:end)?(?:raw|macro|test|materialization|snapshot|docs)\b/g;
const COMMENT_END = /#\}/g;
const RAW_END = /\{%[-+]?\s*endraw\b/g;
const TAG_END = /\s*[-+]?%\}/y;
// Deeper than this, the macros are not nested but left open.
const MAX_DEPTH = 8;

/** Finds a block's closing tag without parsing its body. A block left open ends where the next begins. */
export function findBlockEnd(scanner: Scanner, kind: BlockKind): BlockEnd {
  const { text } = scanner;
  let nextBlock: number | undefined;
  let depth = 0;
  let found = scanner.find(LANDMARK, scanner.position);
  while (found && depth < MAX_DEPTH) {
    const word = /\w*$/.exec(text.slice(found.start, found.end).slice(-20))?.[0] ?? '';
    let from = found.end;
    if (word === '' || word === 'raw') from = scanner.find(word === '' ? COMMENT_END : RAW_END, from)?.end ?? from;
    else if (word === `end${kind}`) {
      if (depth-- === 0)
        return { tag: { start: found.start, end: scanner.find(TAG_END, from)?.end ?? from }, closed: true };
    } else if (!word.startsWith('end')) {
      nextBlock ??= found.start;
      if (word === kind) depth++;
    }
    found = scanner.find(LANDMARK, from);
  }
  const end = nextBlock ?? scanner.end;
  return { tag: { start: end, end }, closed: false };
}
