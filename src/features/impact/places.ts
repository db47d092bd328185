import type { Change, Finding, Location } from '../../protocol';
import { LineIndex } from '../../text/line-index';
import type { Context } from '../context';
import { rangeOf } from '../document';

type Placed = Pick<Finding, 'file' | 'line' | 'column' | 'span'> & Pick<Change, 'to'>;

/** Turns a report's lines into ranges, reading each file once. */
export class Places {
  private readonly files = new Map<string, { text: string; lines: LineIndex }>();

  constructor(private readonly context: Context) {}

  /** The exact use where it is known; else the column's name on the line; else the line. */
  locate({ file, line, column, span, to }: Placed): Location | undefined {
    if (!file) return undefined;
    const { text, lines } = this.read(file);
    const start = lines.offsetAt({ line: (line ?? 1) - 1, character: 0 });
    const written = /^[^\r\n]*/.exec(text.slice(start, start + 2000))?.[0] ?? '';
    const wanted = (to ?? column)?.toLowerCase();
    const word = [...written.matchAll(/[\p{L}\p{N}_$]+/gu)].findLast(([each]) => each.toLowerCase() === wanted);
    const from = start + (word?.index ?? written.length - written.trimStart().length);
    const found = { start: from, end: word ? from + word[0].length : start + written.trimEnd().length };
    return { uri: this.context.uriOf(file), range: rangeOf(lines, span ?? found) };
  }

  private read(file: string): { text: string; lines: LineIndex } {
    let known = this.files.get(file);
    if (!known) {
      const text = this.context.workspace.text(file) ?? '';
      this.files.set(file, (known = { text, lines: new LineIndex(text) }));
    }
    return known;
  }
}
