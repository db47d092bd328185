import { spend } from '../limits';
import type { Node, Pattern } from './pattern';

// A native expression cannot be stopped once it runs, so a template's patterns run here, where each step is paid for.

/** The start and end of each group in turn, the whole match first; -1 for a group that took no part. */
export type Bounds = readonly number[];

type Continuation = (position: number) => boolean;

/** A match that starts at `start`, and whose end `accept` agrees to. */
export function matchAt(
  pattern: Pattern,
  text: string,
  start: number,
  accept: Continuation = () => true,
): Bounds | undefined {
  const bounds = new Array<number>(2 * pattern.groups + 2).fill(-1);
  spend(pattern.groups >> 2);
  const found = new Matcher(text, bounds).match({ kind: 'group', index: 0, inner: pattern.root }, start, accept);
  return found ? bounds : undefined;
}

/** Matches that do not overlap, from left to right. */
export function* matches(pattern: Pattern, text: string): Generator<Bounds, undefined> {
  let lastEmpty = -1;
  for (let start = 0; start <= text.length;) {
    const bounds = matchAt(pattern, text, start, (end) => end !== lastEmpty);
    if (!bounds) {
      start += (text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1;
      continue;
    }
    yield bounds;
    if (bounds[1] === start) lastEmpty = start;
    start = bounds[1] ?? start;
  }
}

class Matcher {
  constructor(
    private readonly text: string,
    private readonly bounds: number[],
  ) {}

  match(node: Node, position: number, next: Continuation): boolean {
    spend(1);
    switch (node.kind) {
      case 'character':
      case 'position':
        node.test.lastIndex = position;
        return node.test.test(this.text) && next(node.test.lastIndex);
      case 'sequence':
        return this.matchFrom(node.items, 0, position, next);
      case 'choice':
        return node.items.some((item) => this.match(item, position, next));
      case 'group':
        return this.match(node.inner, position, (end) => this.capture(2 * node.index, position, end, next));
      case 'repeat':
        return node.inner.kind === 'character' && node.greedy
          ? this.repeatCharacter(node, node.inner.test, position, next)
          : this.repeat(node, 0, position, next);
      case 'look':
        return (
          (node.behind ? this.endsAt(node.inner, position) : this.match(node.inner, position, () => true)) ===
            node.wanted && next(position)
        );
      case 'reference':
        return this.matchReference(node, position, next);
    }
  }

  private matchFrom(items: readonly Node[], index: number, position: number, next: Continuation): boolean {
    const item = items[index];
    return item ? this.match(item, position, (end) => this.matchFrom(items, index + 1, end, next)) : next(position);
  }

  private capture(slot: number, start: number, end: number, next: Continuation): boolean {
    const before = this.bounds.splice(slot, 2, start, end);
    if (next(end)) return true;
    this.bounds.splice(slot, 2, ...before);
    return false;
  }

  private repeat(node: Node & { kind: 'repeat' }, count: number, start: number, next: Continuation): boolean {
    const { inner, least, most, greedy } = node;
    // A lazy run of single characters needs no recursion, which a long text would exhaust.
    if (inner.kind === 'character') {
      for (let position = start, taken = 0; ; taken++) {
        if (taken >= least && next(position)) return true;
        if (taken >= most || !this.match(inner, position, (end) => (position = end) >= 0)) return false;
      }
    }
    const again = (): boolean =>
      count < most &&
      this.match(inner, start, (end) =>
        end === start && count >= least ? next(end) : this.repeat(node, count + 1, end, next),
      );
    if (count < least) return again();
    return greedy ? again() || next(start) : next(start) || again();
  }

  private repeatCharacter(
    { least, most }: Node & { kind: 'repeat' },
    test: RegExp,
    start: number,
    next: Continuation,
  ): boolean {
    const ends = [start];
    test.lastIndex = start;
    while (ends.length <= most && test.test(this.text)) ends.push(test.lastIndex);
    spend(ends.length);
    return ends.findLastIndex((end, count) => count >= least && next(end)) >= 0;
  }

  private endsAt(node: Node, position: number): boolean {
    // Python allows only a fixed width here, so no match starts far back.
    const earliest = Math.max(0, position - 2 * widthOf(node));
    for (let start = position; start >= earliest; start--)
      if (this.match(node, start, (end) => end === position)) return true;
    return false;
  }

  private matchReference(
    { index, ignoreCase }: Node & { kind: 'reference' },
    position: number,
    next: Continuation,
  ): boolean {
    const [start = -1, end] = this.bounds.slice(2 * index);
    const wanted = this.text.slice(start, end);
    const found = this.text.slice(position, position + wanted.length);
    spend(wanted.length >> 4);
    return (
      start >= 0 &&
      (ignoreCase ? found.toLowerCase() === wanted.toLowerCase() : found === wanted) &&
      next(position + wanted.length)
    );
  }
}

function widthOf(node: Node): number {
  spend(1);
  if ('items' in node) return node.items.reduce((total, item) => total + widthOf(item), 0);
  if (node.kind === 'repeat') return Math.min(node.most, 1000) * widthOf(node.inner);
  return node.kind === 'group' ? widthOf(node.inner) : Number(node.kind === 'character');
}
