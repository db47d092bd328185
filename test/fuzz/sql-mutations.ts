import type { DialectName } from '../../src/dialect/dialect';
import { DIALECTS } from '../../src/dialect/dialects';
import { analyzeSql } from '../../src/index';
import { parseScript } from '../../src/syntax/parse';
import { tokenize } from '../../src/syntax/tokenize';
import { holeMarker } from '../../src/text/fragment';
import { strayedSpans } from '../syntax/spans';

export type Sample = readonly [DialectName, string];

const DIALECT_NAMES = Object.values(DIALECTS).map(({ name }) => name);
const NOISE = [
  ...`( ) [ ] { } , ; . * ' " \` $$ /* */ -- :: : -> => |> @ # ? \\ {{ }} {% \${ < > = \r \n \u00a0 \ud83d \ue000 😀`.split(
    ' ',
  ),
  ...'select from where as with join on case when end begin union values in not null table if'.split(' '),
  holeMarker(0),
];

/** A broken script, which depends only on the samples and the seed. */
export function mutate(samples: readonly Sample[], seed: number): Sample {
  const random = seededRandom(seed);
  const pick = <T>(items: readonly T[]): T => items[random(items.length)] as T;
  const [dialect, sql] = pick(samples);
  const pieces = piecesOf([dialect, sql]);
  for (let edits = 1 + random(4); edits > 0; edits--) {
    const at = random(pieces.length + 1);
    const donor = (): string[] => piecesOf(pick(samples));
    const edit = pick([
      () => pieces.splice(at, 1 + random(3)),
      () => pieces.splice(at),
      () => pieces.splice(0, at),
      () => pieces.splice(at, random(2), pick(['', ' ']) + pick(NOISE)),
      () => pieces.splice(at, random(3), ` ${holeMarker(0)}`),
      () =>
        pieces.splice(
          at,
          random(2),
          ...donor()
            .slice(random(30))
            .slice(0, 1 + random(12)),
        ),
      () =>
        pieces.splice(
          at,
          0,
          pieces
            .slice(at, at + 1 + random(4))
            .join('')
            .slice(0, 100)
            .repeat(random(50) === 0 ? 600 : 2),
        ),
    ]);
    edit();
  }
  return [random(4) === 0 ? pick(DIALECT_NAMES) : dialect, pieces.join('')];
}

/** What is wrong with how a script is parsed and analysed, if anything. */
export function faultIn([dialect, sql]: Sample): string | undefined {
  try {
    const [strayed] = strayedSpans(parseScript(sql, DIALECTS[dialect]), sql.length);
    if (strayed !== undefined) return `span outside its parent: ${strayed}`;
    const { problems } = analyzeSql(sql, { dialect });
    const misplaced = problems.find(({ start, end }) => !(start >= 0 && start <= end && end <= sql.length));
    return misplaced && `problem outside the text: ${misplaced.code}`;
  } catch (error) {
    return `threw: ${error instanceof Error ? error.stack?.split('\n').slice(0, 2).join('') : String(error)}`;
  }
}

/** Each token, with the space before it. */
function piecesOf([dialect, sql]: Sample): string[] {
  return tokenize(sql, DIALECTS[dialect]).map(({ end }, index, tokens) => sql.slice(tokens[index - 1]?.end ?? 0, end));
}

/** Mulberry32, giving whole numbers below a bound. */
function seededRandom(seed: number): (bound: number) => number {
  let state = Math.imul(seed, 0x9e3779b1);
  return (bound) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % bound;
  };
}
