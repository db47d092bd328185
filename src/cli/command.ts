export const EXIT = { done: 0, found: 1, couldNotRun: 2 } as const;

export interface Option {
  readonly help: string;
  /** How help names its value, such as `FILE`. An option with neither this nor `choices` is a switch. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly short?: string;
}

export type Options = Readonly<Record<string, Option>>;

export interface Command {
  readonly name: string;
  /** As help shows them, and also the rule: `FILE` is one, `[FILE]` at most one, `[FILE...]` any number. */
  readonly operands?: string;
  readonly summary: string;
  readonly examples?: readonly string[];
  /** Its own options, and whichever of `PROJECT_OPTIONS` and `FORMAT_OPTION` it spreads in. */
  readonly options: Options;
  /** Gives the exit code. An error that it throws is printed, and the code is 2. */
  run(invocation: Invocation): number | Promise<number>;
}

export interface Invocation {
  readonly operands: readonly string[];
  text(option: string): string | undefined;
  flag(option: string): boolean;
  /** A whole number of at least 1. */
  count(option: string): number | undefined;
}

/** The command line itself is wrong, so the message points to the help. */
export class UsageError extends Error {}
