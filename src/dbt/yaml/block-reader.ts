import { CHOMPING_MODE, EVENT_ID, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { intern } from '../../support/intern';
import { plainValue, YamlBuilder } from './builder';

// A general YAML parser spends most of a cold start warming up. Nearly all dbt files are plain indented blocks, which
// a few regular expressions read several times faster. Anything else, and any fault, is left to the library.

const OPENING = /\uFEFF?(?:---[ \t]*\r?\n)?/y;
const LINE = /((?: *(?:#[^\r\n]*)?\r?\n)*)( *)(-(?: +|(?=\r?\n|$)))?(?:([\w+][\w+./-]*) *:(?: +|(?=\r?\n|$)))?/y;
const LINE_END = /(?:[ \t]*(?<=[ \t]|^)#[^\r\n]*|[ \t]*)(?:\r?\n|$)/y;
const PLAIN = /[^\s\-?:,[\]{}#&*!|>'"%@`](?:[^\r\n:#]+|:(?=\S)|(?<=\S)#)*/y;
const MORE_PLAIN = /\r?\n(?: *\r?\n)*( *)[^\s#:](?:[^\r\n:#]+|:(?=\S)|(?<=\S)#)*/y;
const QUOTED = /"[^"\\]*(?:\\["\\nt][^"\\]*)*"|'[^']*(?:''[^']*)*'/y;
const BLOCK_HEADER = /([|>])(-?) *\r?\n(?=(?: *\r?\n)*( +)[^\s])/y;
const FLOW_ITEM = / *(?:(\w[\w. -]*?)|'([^'\r\n]*)'|"([^"\\\r\n]*)") *(?=[,\]}]),?/y;
const FLOW_KEY = / *(\w+): +/y;
const MAPPING_END = / *\}/y;
const blockBodyAt = perIndent((indent) => `(?: {${indent}}[^\\r\\n]*(?:\\r?\\n|$)| *\\r?\\n)*`, 'y');
/** A block whose lines all start at the margin and end in text, so that folding is only joining. */
const evenLinesAt = perIndent((indent) => `^(?: {${indent}}\\S(?:[^\\r\\n]*\\S)?\\n)+\\n*$`, '');
/** A value of one word, which the next line does not go on with. */
const loneWordAt = perIndent((indent) => `\\w[\\w.-]*(?=\\r?\\n {0,${indent}}[\\w-])`, 'y');

function perIndent(source: (indent: number) => string, flags: string): (indent: number) => RegExp {
  const patterns: RegExp[] = [];
  return (indent) => (patterns[indent + 1] ??= new RegExp(source(indent), flags));
}

/** `undefined` when the text is not of the plain kind. */
export function readBlocks(text: string): YamlBuilder | undefined {
  const reader = new BlockReader(text);
  return reader.read() ? reader.builder : undefined;
}

class BlockReader {
  readonly builder = new YamlBuilder();
  private position = 0;
  private readonly indents = [-1];
  private readonly inMapping = [false];
  /** A key or a dash is waiting for its value. */
  private waiting = true;

  constructor(private readonly text: string) {}

  read(): boolean {
    this.skip(OPENING);
    while (this.position < this.text.length) if (!this.readLine()) return false;
    if (this.waiting) this.builder.scalar(null, -1, -1);
    while (this.indents.length > 1) this.close();
    return true;
  }

  private readLine(): boolean {
    const lineStart = this.position;
    const line = this.match(LINE);
    if (!line) return false;
    const indent = line[2]?.length ?? 0;
    const dash = line[3];
    const key = line[4];
    if (dash !== undefined && !this.enter(indent, false)) return false;
    if (key !== undefined) {
      const column = indent + (dash?.length ?? 0);
      if (!this.enter(column, true)) return false;
      const start = lineStart + (line[1]?.length ?? 0) + column;
      this.builder.scalar(plainValue(intern(key)), start, start + key.length);
    }
    if (this.skip(LINE_END)) return true;
    if (dash === undefined && key === undefined && !(this.waiting && indent > this.indent() && indent > 0))
      return false;
    this.waiting = false;
    return this.readValue();
  }

  /** Moves to the collection that an entry at this column belongs to. */
  private enter(column: number, isMapping: boolean): boolean {
    const besideKey = !isMapping && column === this.indent() && this.isInMapping();
    if (this.waiting && (column > this.indent() || besideKey)) {
      this.builder.open(isMapping);
      this.indents.push(column);
      this.inMapping.push(isMapping);
      return true;
    }
    if (this.waiting) this.builder.scalar(null, -1, -1);
    while (this.indent() > column || (this.indent() === column && isMapping && !this.isInMapping())) this.close();
    this.waiting = true;
    return this.indent() === column && this.isInMapping() === isMapping;
  }

  private readValue(): boolean {
    const first = this.text[this.position];
    if (first === '|' || first === '>') return this.readBlockScalar();
    if (first === '{') return this.readFlowMapping() && this.skip(LINE_END);
    const read =
      first === '[' ? this.readFlowList() : first === '"' || first === "'" ? this.readQuoted() : this.readPlain();
    return read && this.skip(LINE_END);
  }

  private readPlain(): boolean {
    const start = this.position;
    if (this.indent() >= 0 && this.skip(loneWordAt(this.indent()))) {
      this.builder.scalar(plainValue(this.text.slice(start, this.position)), start, this.position);
      return true;
    }
    if (!this.skip(PLAIN)) return false;
    const firstEnd = this.position;
    for (let end = firstEnd; ; end = this.position) {
      if ((this.match(MORE_PLAIN)?.[1]?.length ?? -1) > this.indent()) continue;
      this.position = end;
      break;
    }
    const written = this.text.slice(start, this.position).replace(/(?<![ \t])[ \t]+$/, '');
    const end = start + written.length;
    this.builder.scalar(
      this.position === firstEnd ? plainValue(written) : this.decode(start, end, SCALAR_STYLE.PLAIN),
      start,
      end,
    );
    return true;
  }

  private readQuoted(): boolean {
    const start = this.position + 1;
    const quoted = this.match(QUOTED)?.[0];
    if (quoted === undefined) return false;
    const end = this.position - 1;
    const style = quoted.startsWith('"') ? SCALAR_STYLE.DOUBLE_QUOTED : SCALAR_STYLE.SINGLE_QUOTED;
    this.builder.scalar(/[\\\r\n]|''/.test(quoted) ? this.decode(start, end, style) : quoted.slice(1, -1), start, end);
    return true;
  }

  private readFlowList(): boolean {
    this.builder.open(false);
    this.position++;
    while (this.readFlowItem());
    this.builder.close();
    return this.text[this.position++] === ']';
  }

  private readFlowMapping(): boolean {
    this.builder.open(true);
    this.position++;
    for (let entry = this.match(FLOW_KEY); entry; entry = this.match(FLOW_KEY)) {
      const key = entry[1] ?? '';
      const start = entry.index + entry[0].indexOf(key);
      this.builder.scalar(plainValue(intern(key)), start, start + key.length);
      if (!this.readFlowItem()) return false;
    }
    this.builder.close();
    return this.skip(MAPPING_END);
  }

  private readFlowItem(): boolean {
    const item = this.match(FLOW_ITEM);
    if (!item) return false;
    const written = item[1] ?? item[2] ?? item[3] ?? '';
    const start = item.index + item[0].search(/\S/) + (item[1] === undefined ? 1 : 0);
    this.builder.scalar(item[1] === undefined ? written : plainValue(written), start, start + written.length);
    return true;
  }

  private readBlockScalar(): boolean {
    const header = this.match(BLOCK_HEADER);
    const indent = header?.[3]?.length ?? -1;
    if (!header || indent <= this.indent()) return false;
    const start = this.position;
    this.skip(blockBodyAt(indent));
    const written = this.text.slice(start, this.position);
    if (evenLinesAt(indent).test(written)) {
      const joined = written.trim().replace(/\n +/g, header[1] === '|' ? '\n' : ' ');
      this.builder.scalar(header[2] === '-' ? joined : `${joined}\n`, start, this.position);
      return true;
    }
    const style = header[1] === '|' ? SCALAR_STYLE.LITERAL_BLOCK : SCALAR_STYLE.FOLDED_BLOCK;
    this.builder.scalar(this.decode(start, this.position, style, indent, header[2] === '-'), start, this.position);
    return true;
  }

  private decode(
    valueStart: number,
    valueEnd: number,
    style: ScalarEvent['style'],
    indent = -1,
    strip = false,
  ): string {
    const chomping = strip ? CHOMPING_MODE.STRIP : CHOMPING_MODE.CLIP;
    return getScalarValue(this.text, {
      type: EVENT_ID.SCALAR,
      valueStart,
      valueEnd,
      style,
      indent,
      chomping,
      fast: false,
      anchorStart: -1,
      anchorEnd: -1,
      tagStart: -1,
      tagEnd: -1,
    });
  }

  private close(): void {
    this.builder.close();
    this.indents.pop();
    this.inMapping.pop();
  }

  private indent(): number {
    return this.indents[this.indents.length - 1] ?? -1;
  }

  private isInMapping(): boolean {
    return this.inMapping[this.inMapping.length - 1] === true;
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    const found = pattern.test(this.text);
    if (found) this.position = pattern.lastIndex;
    return found;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.text);
    if (found) this.position = pattern.lastIndex;
    return found;
  }
}
