import { parseArgs } from 'node:util';
import { UsageError, type Command, type Invocation, type Option } from './command';

export function parseInvocation(command: Command, args: string[]): Invocation {
  const options = Object.fromEntries(
    Object.entries(command.options).map(([name, option]) => [
      name,
      { type: takesValue(option) ? 'string' : 'boolean', ...(option.short && { short: option.short }) } as const,
    ]),
  );
  // Not strict, because the checks below say more about the remedy than Node's own.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) if (token.kind === 'option') checkOption(command, token);
  checkOperands(command, positionals);

  const text = (name: string): string | undefined => (typeof values[name] === 'string' ? values[name] : undefined);
  return {
    operands: positionals,
    text,
    flag: (name) => values[name] === true,
    count: (name) => toCount(name, text(name)),
  };
}

function takesValue({ value, choices }: Option): boolean {
  return value !== undefined || choices !== undefined;
}

function checkOption(
  command: Command,
  { name, rawName, value }: { name: string; rawName: string; value?: string },
): void {
  const option = Object.hasOwn(command.options, name) ? command.options[name] : undefined;
  if (!option) throw new UsageError(`${command.name} has no option ${rawName}.`);
  if (!takesValue(option)) {
    if (value !== undefined) throw new UsageError(`${rawName} takes no value.`);
  } else if (value === undefined || value.startsWith('--')) {
    throw new UsageError(`${rawName} needs a value: ${option.choices?.join(', ') ?? option.value}.`);
  } else if (option.choices && !option.choices.includes(value)) {
    throw new UsageError(`${rawName} cannot be "${value}". Choose from ${option.choices.join(', ')}.`);
  }
}

function checkOperands({ name, operands = '' }: Command, given: readonly string[]): void {
  if (given.length === 0 && /^\w/.test(operands)) throw new UsageError(`${name} needs ${operands}.`);
  const extra = operands.includes('...') ? undefined : given[operands ? 1 : 0];
  if (extra !== undefined)
    throw new UsageError(`${name} takes ${operands || 'only options'}, so "${extra}" is one too many.`);
}

function toCount(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(text)) throw new UsageError(`--${name} must be a whole number from 1 up, not "${text}".`);
  return Number(text);
}
