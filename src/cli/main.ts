import { version } from '../../package.json';
import { messageOf } from '../support/unknown';
import { parseInvocation } from './arguments';
import { EXIT, UsageError, type Command } from './command';
import { ALL_COMMANDS } from './commands';
import { commandHelp, generalHelp } from './help';
import { print } from './output';

// `headwater lineage | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

// Once all is written, there is no need to take the heap apart.
process.once('beforeExit', () => process.exit());

void main(process.argv.slice(2)).then((code) => (process.exitCode = code));

async function main([first = 'help', ...rest]: string[]): Promise<number> {
  let command: Command | undefined;
  try {
    if (first === '--version' || first === '-v') return print(`${version}\n`);
    if (['help', '--help', '-h'].includes(first)) {
      return print(rest[0] ? commandHelp(findCommand(rest[0])) : generalHelp(ALL_COMMANDS));
    }
    command = findCommand(first);
    if (rest.includes('--help') || rest.includes('-h')) return print(commandHelp(command));
    return await command.run(parseInvocation(command, rest));
  } catch (error) {
    process.stderr.write(`headwater: ${explain(error, command)}\n`);
    return EXIT.couldNotRun;
  }
}

function findCommand(name: string): Command {
  const command = ALL_COMMANDS.find((candidate) => candidate.name === name);
  if (command) return command;
  const fault = name.startsWith('-') ? `A command must come before ${name}.` : `There is no command "${name}".`;
  throw new UsageError(`${fault} The commands are ${ALL_COMMANDS.map((known) => known.name).join(', ')}.`);
}

function explain(error: unknown, command: Command | undefined): string {
  if (error instanceof UsageError)
    return `${error.message}\nSee "headwater ${command ? `${command.name} ` : ''}--help".`;
  const isBug = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
  if (isBug) return `This is a fault in Headwater. Please report it with the lines below.\n${error.stack}`;
  return messageOf(error);
}
