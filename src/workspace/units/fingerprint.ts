const encoder = new TextEncoder();
const words = new Int32Array(1 << 14);
const bytes = new Uint8Array(words.buffer);

/** A 32-bit hash, taken over four bytes of UTF-8 at a time. */
export function fingerprintOf(texts: readonly string[]): number {
  let hash = 0x811c9dc5 | 0;
  for (const text of texts) {
    for (let at = 0; at < text.length;) {
      const { read, written } = encoder.encodeInto(at === 0 ? text : text.slice(at), bytes);
      for (let pad = written; pad % 4 !== 0; pad++) bytes[pad] = 0;
      hash = mixWords(hash, (written + 3) >> 2);
      at += read;
    }
    hash = Math.imul(hash ^ text.length, 0x01000193);
  }
  return hash;
}

function mixWords(seed: number, count: number): number {
  let hash = seed;
  for (let at = 0; at < count; at++) {
    hash = Math.imul(hash ^ (words[at] as number), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}
