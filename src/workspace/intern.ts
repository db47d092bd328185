const MAX_KEPT = 200_000;
const kept = new Map<string, string>();

/** One shared copy of a name. A substring would otherwise keep alive the whole text that it was cut from. */
export function intern(text: string): string {
  const found = kept.get(text);
  if (found !== undefined) return found;
  if (kept.size >= MAX_KEPT) kept.clear();
  const copy = ` ${text}`.slice(1);
  kept.set(copy, copy);
  return copy;
}

export function internOptional(text: string | undefined): string | undefined {
  return text === undefined ? undefined : intern(text);
}
