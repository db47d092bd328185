// 53-bit hashes, held in a number. A collision would hide a change, so 32 bits are too few.

const TWO_TO_32 = 2 ** 32;

export function hashText(text: string): number {
  let low = 0xdeadbeef;
  let high = 0x41c6ce57;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 2654435761);
    high = Math.imul(high ^ code, 1597334677);
    high = (high << 13) | (high >>> 19);
  }
  return finish(low, high ^ text.length);
}

/** Depends on the order of its arguments. */
export function combine(first: number, second: number): number {
  const low = Math.imul(first >>> 0, 2654435761) + Math.imul(second / TWO_TO_32, 374761393);
  const high = Math.imul(first / TWO_TO_32, 1597334677) + Math.imul(second >>> 0, 668265263);
  return finish(low + 0x9e3779b9, high);
}

export function combineInAnyOrder(seed: number, hashes: readonly number[]): number {
  return hashes.toSorted((a, b) => a - b).reduce(combine, seed);
}

function finish(lowBits: number, highBits: number): number {
  const low = scramble(lowBits ^ scramble(highBits));
  const high = scramble(highBits + low);
  return (high & 0x1fffff) * TWO_TO_32 + (low >>> 0);
}

function scramble(bits: number): number {
  const once = Math.imul(bits ^ (bits >>> 16), 2246822507);
  const twice = Math.imul(once ^ (once >>> 13), 3266489909);
  return twice ^ (twice >>> 16);
}
