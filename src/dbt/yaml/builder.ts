import { asList, asObject, isArray, isObject } from '../json';
import type { Json } from '../types';

/** Where the keys and values of a document are, by their order in the text. */
export interface Places {
  readonly starts: number[];
  readonly ends: number[];
  /** The index that follows each one and all that it holds. */
  readonly nexts: number[];
  readonly mappings: Set<number>;
  /** From an alias to what it stands for. */
  readonly aliases: Map<number, number>;
}

interface Open {
  readonly index: number;
  readonly anchor: string | undefined;
  readonly sizeBefore: number;
  readonly items: Json[] | undefined;
  entries: Record<string, Json | undefined>;
  key: Json | undefined;
}

const WORDS = new Map<string, Json>([
  ['', null],
  ['~', null],
  ...spellings('null', null),
  ...['true', 'yes', 'on'].flatMap((word) => spellings(word, true)),
  ...['false', 'no', 'off'].flatMap((word) => spellings(word, false)),
]);

function spellings(word: string, value: Json): [string, Json][] {
  return [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)].map((text) => [text, value]);
}

/** What an unquoted scalar means in YAML 1.1, which dbt reads: `yes` is true. */
export function plainValue(text: string): Json {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  return text.charCodeAt(0) < 58 && /^[-+]?(0|[1-9][\d_]{0,14})(\.\d+)?$/.test(text)
    ? Number(text.replaceAll('_', ''))
    : text;
}

/** Makes a value and its places from a reader's findings. `<<` merges, and of two equal keys the last wins. */
export class YamlBuilder {
  value: Json = null;
  /** The number of values, with aliases expanded. */
  size = 0;
  readonly places: Places = { starts: [], ends: [], nexts: [], mappings: new Set(), aliases: new Map() };
  private readonly stack: Open[] = [];
  private readonly anchors = new Map<string, { value: Json; index: number; size: number }>();

  scalar(value: Json, start: number, end: number, anchor?: string): void {
    const index = this.place(start, end);
    if (anchor) this.anchors.set(anchor, { value, index, size: 1 });
    this.add(value);
  }

  alias(name: string): void {
    const index = this.place(-1, -1);
    const anchor = this.anchors.get(name);
    if (anchor) this.places.aliases.set(index, anchor.index);
    this.size += anchor?.size ?? 0;
    this.add(anchor?.value ?? null);
  }

  open(isMapping: boolean, anchor?: string): void {
    const index = this.place(-1, -1);
    if (isMapping) this.places.mappings.add(index);
    this.stack.push({
      index,
      anchor,
      sizeBefore: this.size,
      items: isMapping ? undefined : [],
      entries: {},
      key: undefined,
    });
  }

  close(): void {
    const open = this.stack.pop();
    if (!open) return;
    const { index, anchor, items, entries, sizeBefore } = open;
    this.places.nexts[index] = this.places.starts.length;
    if (anchor) this.anchors.set(anchor, { value: items ?? entries, index, size: this.size - sizeBefore });
    this.add(items ?? entries);
  }

  private place(start: number, end: number): number {
    const { starts, ends, nexts } = this.places;
    this.size++;
    ends.push(end);
    nexts.push(starts.push(start));
    return starts.length - 1;
  }

  private add(value: Json): void {
    const open = this.stack[this.stack.length - 1];
    if (!open) this.value = value;
    else if (open.items) open.items.push(value);
    else if (open.key === undefined) open.key = value;
    else {
      const { key } = open;
      if (key === '<<') for (const base of asList(value)) open.entries = { ...asObject(base), ...open.entries };
      else if (key !== '__proto__' && !isObject(key) && !isArray(key)) open.entries[String(key)] = value;
      open.key = undefined;
    }
  }
}
