import { spellingOf, type Spelling } from './vocabulary';

const SLOT_BITS = 13;
const SLOTS = 1 << SLOT_BITS;
const SLOT_WORDS = 16;
const recent = new Array<Spelling | undefined>(SLOTS).fill(undefined);
/** For each slot, the bytes of its spelling, four at a time, and then a group that holds a zero. */
const recentBytes = new Int32Array(SLOTS * SLOT_WORDS);

/** Finds the spelling at a range without making a string, when the same one was seen lately. */
export function spellingAt(text: string, view: DataView, start: number, end: number): Spelling {
  const whole = (end - start) >> 2;
  if (whole >= SLOT_WORDS) return spellingOf(text.slice(start, end));
  const tail = view.getInt32(start + 4 * whole, true) & ((1 << (8 * ((end - start) & 3))) - 1);
  let hash = tail;
  for (let at = 0; at < whole; at++)
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ view.getInt32(start + 4 * at, true);
  const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
  const base = slot * SLOT_WORDS;
  let differences = (recentBytes[base + whole] as number) ^ tail;
  for (let at = 0; at < whole; at++)
    differences |= (recentBytes[base + at] as number) ^ view.getInt32(start + 4 * at, true);
  if (differences === 0) return recent[slot] as Spelling;
  for (let at = 0; at < whole; at++) recentBytes[base + at] = view.getInt32(start + 4 * at, true);
  recentBytes[base + whole] = tail;
  return (recent[slot] = spellingOf(text.slice(start, end)));
}
