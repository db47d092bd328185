const MAX_KEPT = 200_000;
const MAX_TEXTS = 500;
const MAX_TEXT = 1000;

interface Entry {
  readonly text: string;
  lower: string | undefined;
  upper: string | undefined;
}

const entries = new Map<string, Entry>();

/** The one shared copy of a name. A substring is slow to compare, and keeps alive the text that it was cut from. */
export function intern(text: string): string {
  return (entries.get(text) ?? add(text)).text;
}

/** The same for paths and ids. They are looked up more than they are compared, so a cheaper copy does for them. */
export function internKey(text: string): string {
  return (entries.get(text) ?? add(text, text.length > 40 ? flatCopy : asPropertyName)).text;
}

export function internOptional(text: string | undefined): string | undefined {
  return text === undefined ? undefined : intern(text);
}

export function lowerCase(name: string): string {
  const entry = entries.get(name) ?? add(name);
  return (entry.lower ??= intern(entry.text.toLowerCase()));
}

export function upperCase(name: string): string {
  const entry = entries.get(name) ?? add(name);
  return (entry.upper ??= intern(entry.text.toUpperCase()));
}

/** Remembers what a function gives for each name. The table is emptied when it is full. */
export function perName<Value extends object | string>(compute: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value !== undefined) return value;
    if (known.size >= MAX_KEPT) known.clear();
    const name = intern(text);
    value = compute(name);
    known.set(name, value);
    return value;
  };
}

/** The same for texts that may be long, of which only a few are kept. */
export function perText<Value extends object>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    if (text.length > MAX_TEXT) return compute(text);
    let value = known.get(text);
    if (value !== undefined) return value;
    if (known.size >= MAX_TEXTS) known.clear();
    const copy = flatCopy(text);
    known.set(copy, (value = compute(copy)));
    return value;
  };
}

function add(text: string, copy = asPropertyName): Entry {
  if (entries.size >= MAX_KEPT) entries.clear();
  const entry: Entry = { text: copy(text), lower: undefined, upper: undefined };
  entries.set(entry.text, entry);
  return entry;
}

/** The engine keeps one copy of each property name, and compares two such strings by their addresses alone. */
function asPropertyName(text: string): string {
  const holder = Object.create(null) as Record<string, true>;
  holder[text] = true;
  return Object.keys(holder)[0] ?? text;
}

function flatCopy(text: string): string {
  return [text.slice(0, 1), text.slice(1)].join('');
}
