import { type Fragment, type Hole, holeMarker, type Mapping } from '../../text/fragment';
import type { Span } from '../../text/span';
import { checkText } from '../limits';
import { replaceEmbedded } from '../unknown';
import type { Value } from '../value';

export interface Piece {
  readonly text: string;
  readonly source: Span;
  readonly verbatim: boolean;
  readonly macro: string | undefined;
  /** What an expression gave, before it was printed. */
  readonly value: Value | undefined;
}

/** Rendered text. Code of the rendered template also keeps the pieces that it is made of. */
export class Output {
  text = '';
  readonly pieces: Piece[] = [];

  constructor(readonly mapped: boolean) {}

  add(text: string, source: Span, verbatim: boolean, macro?: string, value?: Value): void {
    if (text === '') return;
    checkText((this.text += text).length);
    if (this.mapped) this.pieces.push({ text, source, verbatim, macro, value });
  }

  /** Adds an expression's text. Where it holds one of the blocks that were read to make it, that part keeps its own map. */
  addThrough(text: string, source: Span, macro: string | undefined, blocks: readonly Output[]): void {
    const [block, ...shorter] = blocks;
    if (!block) {
      this.add(text, source, false, macro);
      return;
    }
    const core = block.text.trim();
    const parts = core === '' ? [text] : text.split(core);
    const start = block.text.length - block.text.trimStart().length;
    for (const [index, part] of parts.entries()) {
      if (index > 0) this.addRange(block, start, start + core.length);
      this.addThrough(part, source, macro, shorter);
    }
  }

  /** Drops everything after the first `count` pieces. */
  truncate(count: number): void {
    const dropped = this.pieces.splice(count).reduce((length, piece) => length + piece.text.length, 0);
    this.text = this.text.slice(0, this.text.length - dropped);
  }

  toFragment(): Fragment {
    const mappings: Mapping[] = [];
    const holes: Hole[] = [];
    const parts: string[] = [];
    let start = 0;
    for (const { text, source: node, verbatim, macro } of this.pieces) {
      const source = { start: node.start, end: node.end };
      const part = verbatim
        ? text
        : replaceEmbedded(text, ({ reason, remedy }) => holeMarker(holes.push({ source, reason, remedy }) - 1));
      const generated = { start, end: (start += part.length) };
      mappings.push(macro === undefined ? { generated, source, verbatim } : { generated, source, verbatim, macro });
      parts.push(part);
    }
    return { sql: parts.join(''), mappings, holes };
  }

  private addRange(block: Output, start: number, end: number): void {
    let offset = 0;
    for (const { text, source, verbatim, macro } of block.pieces) {
      const from = Math.max(0, start - offset);
      const to = Math.min(text.length, end - offset);
      offset += text.length;
      if (from < to)
        this.add(
          text.slice(from, to),
          verbatim ? { start: source.start + from, end: source.start + to } : source,
          verbatim,
          macro,
        );
    }
  }
}
