import type { Command, Option } from './command';

export function generalHelp(commands: readonly Command[]): string {
  return `Headwater: column lineage and impact checks for SQL and dbt, from the files alone.

Usage: headwater COMMAND [OPTIONS]

${table(commands.map((command) => [usage(command), command.summary]))}

Commands work on the current folder and need no configuration. "headwater COMMAND --help" lists the options.
Exit codes: 0 done, 1 a check found something, 2 could not run.
`;
}

export function commandHelp(command: Command): string {
  const options = Object.entries(command.options).map(([name, option]): Row => [spelling(name, option), option.help]);
  const examples = command.examples?.map((example) => `  headwater ${example}`).join('\n');
  return `Usage: headwater ${usage(command)} [OPTIONS]

${command.summary}.

${table(options)}
${examples ? `\nExamples:\n${examples}\n` : ''}`;
}

type Row = readonly [string, string];

/** Past this width a left cell gets a line of its own. */
const WIDEST_CELL = 28;

function usage({ name, operands }: Command): string {
  return operands ? `${name} ${operands}` : name;
}

function spelling(name: string, { short, value, choices }: Option): string {
  return [short && `-${short},`, `--${name}`, choices?.join('|') ?? value].filter(Boolean).join(' ');
}

function table(rows: readonly Row[]): string {
  const width = Math.min(WIDEST_CELL, Math.max(...rows.map(([left]) => left.length)));
  return rows
    .map(
      ([left, right]) => `  ${left.length > width ? `${left}\n  ${' '.repeat(width)}` : left.padEnd(width)}  ${right}`,
    )
    .join('\n');
}
