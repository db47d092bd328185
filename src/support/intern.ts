const MAX_KEPT = 200_000;

/** Remembers what a function gives for each name. The table is emptied when it is full. */
export function perName<Value extends object | string>(compute: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value !== undefined) return value;
    if (known.size >= MAX_KEPT) known.clear();
    const name = canonical(text);
    value = compute(name);
    known.set(name, value);
    return value;
  };
}

/** The engine keeps one copy of each property name, and compares two such strings by their addresses alone. */
function canonical(text: string): string {
  const holder = Object.create(null) as Record<string, true>;
  holder[text] = true;
  return Object.keys(holder)[0] ?? text;
}

/** The one shared copy of a name. A substring is slow to compare, and keeps alive the text that it was cut from. */
export const intern = perName((name) => name);

export function internOptional(text: string | undefined): string | undefined {
  return text === undefined ? undefined : intern(text);
}

export const lowerCase = perName((name) => canonical(name.toLowerCase()));
export const upperCase = perName((name) => canonical(name.toUpperCase()));
