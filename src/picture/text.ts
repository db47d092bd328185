export const FONTS = {
  title: { size: 13, weight: 600 },
  plain: { size: 12, weight: 400 },
  small: { size: 11, weight: 400 },
  keyword: { size: 9.5, weight: 600 },
} as const;

export type Font = keyof typeof FONTS;

/** The width of a line of text, in pixels. */
export type Measure = (text: string, font: Font) => number;

/** For use where there is no browser to ask. It errs on the wide side of the usual interface fonts. */
export function estimateWidth(text: string, font: Font): number {
  let ems = 0;
  for (const character of text) {
    if (character > '\u2e7f') ems += 1.1;
    else if (/[mwMW@%…]/.test(character)) ems += 0.92;
    else if (/[ijl.,:;'|! ]/.test(character)) ems += 0.3;
    else if (/[frt()]/.test(character)) ems += 0.4;
    else ems += /[A-Z=<>+]/.test(character) ? 0.72 : 0.59;
  }
  return ems * FONTS[font].size * (FONTS[font].weight > 400 ? 1.07 : 1);
}

/** More than any label has room for. */
const LONGEST_LABEL = 160;

/** Shortens text to a width, ending it with an ellipsis. */
export function clip(text: string, width: number, font: Font, measure: Measure): string {
  const line = oneLine(text.slice(0, LONGEST_LABEL * 4));
  if (line.length <= LONGEST_LABEL && measure(line, font) <= width) return line;
  const characters = Array.from(line).slice(0, LONGEST_LABEL);
  const cut = (length: number): string => `${characters.slice(0, length).join('').trimEnd()}…`;
  let [low, high] = [0, characters.length];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (measure(cut(middle), font) <= width) low = middle;
    else high = middle - 1;
  }
  return cut(low);
}

/** Fills lines with whole words. The last line takes all that is left, for `clip` to shorten. */
export function wrap(words: readonly string[], most: number, fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last !== undefined && (lines.length === most || fits(`${last} ${word}`))) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
