import { spend } from '../limits';
import { TemplateError } from '../value';

export const FLAGS = { i: 2, m: 8, s: 16, u: 32, x: 64, a: 256 } as const;

export type Node =
  /** One character, or a position such as `\b`, tested by a native expression that cannot backtrack. */
  | { readonly kind: 'character' | 'position'; readonly test: RegExp }
  | { readonly kind: 'sequence' | 'choice'; readonly items: readonly Node[] }
  | { readonly kind: 'group'; readonly index: number; readonly inner: Node }
  | {
      readonly kind: 'repeat';
      readonly inner: Node;
      readonly least: number;
      readonly most: number;
      readonly greedy: boolean;
    }
  | { readonly kind: 'look'; readonly inner: Node; readonly behind: boolean; readonly wanted: boolean }
  | { readonly kind: 'reference'; readonly index: number; readonly ignoreCase: boolean };

export interface Pattern {
  readonly source: string;
  readonly root: Node;
  readonly groups: number;
  readonly names: ReadonlyMap<string, number>;
}

const WORD = '\\p{L}\\p{N}_';
const QUANTIFIER = /[*+?]|\{(?:\d+(?:,\d*)?|,\d*)\}/y;
const CODE = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|0[0-7]{0,2}/y;
const CONTROLS = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', f: '\f', v: '\v', a: '\x07', b: '\b' }));

/** Parses a regular expression in Python's syntax. */
export function parsePattern(source: string, flags: number): Pattern {
  spend(source.length * 20);
  const parser = new PatternParser(source, flags);
  const root = parser.parseAll();
  return { source, root, groups: parser.groups, names: parser.names };
}

class PatternParser {
  groups = 0;
  readonly names = new Map<string, number>();
  private position = 0;

  constructor(
    private readonly source: string,
    private flags: number,
  ) {}

  parseAll(): Node {
    const root = this.parseChoice();
    return this.position < this.source.length ? this.fail('a ")" that closes nothing') : root;
  }

  private parseChoice(): Node {
    const items = [this.parseSequence()];
    while (this.take(/\|/y)) items.push(this.parseSequence());
    return items.length === 1 && items[0] ? items[0] : { kind: 'choice', items };
  }

  private parseSequence(): Node {
    const items: Node[] = [];
    for (this.skipLayout(); !/^[|)]?$/.test(this.source.charAt(this.position)); this.skipLayout())
      items.push(this.parseRepeat(this.parseAtom()));
    return { kind: 'sequence', items };
  }

  private skipLayout(): void {
    while (this.flags & FLAGS.x && this.take(/\s+|#.*/y));
  }

  private parseRepeat(inner: Node): Node {
    this.skipLayout();
    const mark = this.take(QUANTIFIER);
    if (!mark) return inner;
    const [low = '', high = low] =
      mark === '*' ? ['', ''] : mark === '+' ? ['1', ''] : mark === '?' ? ['', '1'] : mark.slice(1, -1).split(',');
    return {
      kind: 'repeat',
      inner,
      least: Number(low),
      most: high === '' ? Infinity : Number(high),
      greedy: !this.take(/\?/y),
    };
  }

  private parseAtom(): Node {
    if (this.take(QUANTIFIER)) this.fail('nothing to repeat');
    const character = this.nextCharacter();
    const multiline = this.flags & FLAGS.m;
    if (character === '(') return this.parseGroup();
    if (character === '[') return this.parseClass();
    if (character === '\\') return this.parseEscape();
    if (character === '^') return this.native('position', multiline ? '(?<![^\\n])' : '^');
    if (character === '$') return this.native('position', multiline ? '(?![^\\n])' : '(?=\\n?$)');
    return this.native('character', character === '.' ? (this.flags & FLAGS.s ? '[^]' : '[^\\n]') : literal(character));
  }

  private parseGroup(): Node {
    if (this.take(/\?#[^)]*\)/y)) return { kind: 'sequence', items: [] };
    const reference = this.take(/\?P=\w+\)/y);
    if (reference) return this.reference(this.names.get(reference.slice(3, -1)));
    const outer = this.flags;
    const options = this.take(/\?[aimsux]*(?:-[imsx]+)?[:)]/y);
    if (options) this.applyFlags(options);
    if (options?.endsWith(')')) return { kind: 'sequence', items: [] };
    const look = options ? undefined : this.take(/\?<?[=!]/y);
    const index = (options ?? look) ? 0 : ++this.groups;
    const name = index > 0 ? this.take(/\?P<\w+>/y) : undefined;
    if (name) this.names.set(name.slice(3, -1), index);
    const inner = this.parseChoice();
    if (!this.take(/\)/y)) this.fail('a "(" that is never closed');
    this.flags = outer;
    if (look) return { kind: 'look', inner, behind: look.includes('<'), wanted: look.endsWith('=') };
    return index > 0 ? { kind: 'group', index, inner } : inner;
  }

  private applyFlags(options: string): void {
    const [on = '', off = ''] = options.split('-');
    for (const [letter, bit] of Object.entries(FLAGS)) {
      if (on.includes(letter)) this.flags |= bit;
      if (off.includes(letter)) this.flags &= ~bit;
    }
  }

  private parseEscape(): Node {
    const number = this.take(/[1-9]\d?/y);
    if (number) return this.reference(Number(number));
    const anchor = this.take(/[AZbB]/y);
    if (anchor === 'A' || anchor === 'Z') return this.native('position', anchor === 'A' ? '^' : '$');
    if (!anchor) return this.native('character', this.category() ?? literal(this.escapedCharacter()));
    const word = this.flags & FLAGS.a ? '\\w' : `[${WORD}]`;
    const boundary = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
    return this.native('position', anchor === 'b' ? boundary : `(?!${boundary})`);
  }

  private parseClass(): Node {
    const negated = this.take(/\^/y);
    const categories: string[] = [];
    let members = '';
    do {
      const escaped = this.take(/\\/y);
      const category = escaped ? this.category() : undefined;
      if (category) categories.push(category);
      else {
        members += literal(escaped ? this.escapedCharacter() : this.nextCharacter());
        if (this.take(/-(?!\])/y))
          members += `-${literal(this.take(/\\/y) ? this.escapedCharacter() : this.nextCharacter())}`;
      }
    } while (!this.take(/\]/y));
    const any = [`[${members}]`, ...categories].join('|');
    return this.native('character', negated ? `(?!${any})[^]` : any);
  }

  private category(): string | undefined {
    const letter = this.take(/[dDsSwW]/y);
    if (!letter) return undefined;
    if (this.flags & FLAGS.a || !'wW'.includes(letter)) return `\\${letter}`;
    return letter === 'w' ? `[${WORD}]` : `[^${WORD}]`;
  }

  private escapedCharacter(): string {
    const code = this.take(CODE);
    if (code) return String.fromCharCode(code.startsWith('0') ? parseInt(code, 8) : parseInt(code.slice(1), 16));
    const character = this.nextCharacter();
    return (
      CONTROLS.get(character) ??
      (/[a-z]/i.test(character) ? this.fail(`an unknown escape "\\${character}"`) : character)
    );
  }

  private reference(index: number | undefined): Node {
    if (index === undefined || index > this.groups) this.fail('a reference to a group that does not exist');
    return { kind: 'reference', index, ignoreCase: (this.flags & FLAGS.i) !== 0 };
  }

  private native(kind: 'character' | 'position', source: string): Node {
    try {
      return { kind, test: new RegExp(source, this.flags & FLAGS.i ? 'iuy' : 'uy') };
    } catch {
      return this.fail('a range that runs backwards');
    }
  }

  private nextCharacter(): string {
    return this.take(/[^]/uy) ?? this.fail('an unfinished "[" or "\\"');
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const text = pattern.exec(this.source)?.[0];
    this.position += text?.length ?? 0;
    return text;
  }

  private fail(fault: string): never {
    throw new TemplateError(`The regular expression "${this.source.slice(0, 80)}" has ${fault}.`);
  }
}

function literal(character: string): string {
  return `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`;
}
