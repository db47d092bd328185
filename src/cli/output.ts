import { EXIT, type Invocation, type Options } from './command';
import { jsonPieces } from './json-pieces';

export const FORMAT_OPTION: Options = {
  format: { choices: ['text', 'json'], help: 'How to print the result (default: text)' },
};

const hasColour = process.stdout.isTTY && process.stdout.hasColors();

/** Every control character but tab, line feed and our own colour codes. */
// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]|\x1b(?!\[\d+m)/g;

const styled =
  (on: number, off: number) =>
  (text: string): string =>
    hasColour && text ? `\x1b[${on}m${text}\x1b[${off}m` : text;

export const style = {
  bold: styled(1, 22),
  dim: styled(2, 22),
  error: styled(31, 39),
  warning: styled(33, 39),
  info: styled(36, 39),
};

export function print(text: string): number {
  process.stdout.write(text);
  return EXIT.done;
}

/** Prints JSON, or text in which a name from the user's files cannot steer the terminal. */
export function printReport<Report>(
  invocation: Invocation,
  report: Report,
  toText: (report: Report) => string,
): number {
  if (invocation.text('format') !== 'json') return print(printable(toText(report)));
  if (process.stdout.isTTY) return print(`${JSON.stringify(report, null, 2)}\n`);
  for (const piece of jsonPieces(report)) print(piece);
  return print('\n');
}

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '\ufffd');
}
