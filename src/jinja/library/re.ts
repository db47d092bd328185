import { type Arguments, hostFunction, hostObject, integerArgument, required, table, textArgument } from '../host';
import { checkText, spend } from '../limits';
import { toRepr } from '../python/print';
import { type Bounds, matchAt, matches } from '../regex/match';
import { FLAGS, parsePattern, type Pattern } from '../regex/pattern';
import { type Call, HostObject, TemplateError, tuple, type Value } from '../value';

interface Operation {
  /** Those between the pattern and the flags. */
  readonly parameters: readonly string[];
  run(pattern: Pattern, args: Arguments, call: Call): Value;
}

const MAX_CACHED = 200;
const REPLACEMENT = /\\(?:g<(\w+)>|([1-9]\d?)|([^]))/g;
const CONTROLS = table({ n: '\n', t: '\t', r: '\r', '\\': '\\' });
const patterns = new Map<string, Pattern>();

const OPERATIONS = table<Operation>({
  match: finder((pattern, text) => matchAt(pattern, text, 0)),
  fullmatch: finder((pattern, text) => matchAt(pattern, text, 0, (end) => end === text.length)),
  search: finder((pattern, text) => matches(pattern, text).next().value),
  finditer: { parameters: ['string'], run: (pattern, [text]) => allMatches(pattern, textArgument(text), 0) },
  findall: {
    parameters: ['string'],
    run: (pattern, [text]) =>
      allMatches(pattern, textArgument(text), 0).map((match) =>
        pattern.groups > 1 ? match.groups('') : (match.group(pattern.groups) ?? ''),
      ),
  },
  split: { parameters: ['string', 'maxsplit'], run: split },
  sub: { parameters: ['repl', 'string', 'count'], run: (pattern, args, call) => substitute(pattern, args, call)[0] },
  subn: {
    parameters: ['repl', 'string', 'count'],
    run: (pattern, args, call) => tuple(substitute(pattern, args, call)),
  },
});

export function reModule(): HostObject {
  const members: Record<string, Value> = {
    ...{ I: FLAGS.i, IGNORECASE: FLAGS.i, M: FLAGS.m, MULTILINE: FLAGS.m, S: FLAGS.s, DOTALL: FLAGS.s },
    ...{ X: FLAGS.x, VERBOSE: FLAGS.x, A: FLAGS.a, ASCII: FLAGS.a, U: FLAGS.u, UNICODE: FLAGS.u },
    compile: hostFunction(
      'compile',
      ['pattern', 'flags'],
      ([source, flags]) => new CompiledPattern(compile(source, flags)),
    ),
    escape: hostFunction('escape', ['pattern'], ([text]) =>
      textArgument(text).replace(/[()[\]{}?*+\-|^$\\.&~#\s]/g, '\\$&'),
    ),
  };
  for (const [name, operation] of OPERATIONS) {
    members[name] = hostFunction(name, ['pattern', ...operation.parameters, 'flags'], ([source, ...args], call) =>
      operation.run(compile(source, args[operation.parameters.length]), args, call),
    );
  }
  return hostObject('module re', members);
}

class CompiledPattern extends HostObject {
  readonly typeName = 'Pattern';

  constructor(readonly pattern: Pattern) {
    super();
  }

  get(name: string): Value | undefined {
    if (name === 'pattern') return this.pattern.source;
    if (name === 'groups') return this.pattern.groups;
    const operation = OPERATIONS.get(name);
    return (
      operation && hostFunction(name, operation.parameters, (args, call) => operation.run(this.pattern, args, call))
    );
  }
}

class Match extends HostObject {
  readonly typeName = 'Match';

  constructor(
    private readonly pattern: Pattern,
    private readonly subject: string,
    private readonly bounds: Bounds,
  ) {
    super();
  }

  get(name: string): Value | undefined {
    const method = (run: (args: Arguments) => Value): Value => hostFunction(name, ['default'], run);
    switch (name) {
      case 'group':
        return method((keys) => (keys.length > 1 ? tuple(keys.map((key) => this.group(key))) : this.group(keys[0])));
      case 'groups':
        return method(([fallback = null]) => this.groups(fallback));
      case 'groupdict':
        return method(
          ([fallback = null]) =>
            new Map(Array.from(this.pattern.names.keys(), (key) => [key, this.group(key) ?? fallback])),
        );
      case 'start':
        return method(([key]) => this.range(key)[0]);
      case 'end':
        return method(([key]) => this.range(key)[1]);
      case 'span':
        return method(([key]) => tuple(this.range(key)));
      case 'expand':
        return method(([template]) => this.expand(textArgument(template)));
      default:
        return name === 'string' ? this.subject : undefined;
    }
  }

  override item(key: Value): Value {
    return this.group(key);
  }

  override text(): string {
    return `<re.Match object; span=${toRepr(tuple(this.range(0)))}, match=${toRepr(this.group(0))}>`;
  }

  range(key: Value = 0): [number, number] {
    const index = typeof key === 'string' ? (this.pattern.names.get(key) ?? -1) : integerArgument(key);
    const start = this.bounds[2 * index];
    if (start === undefined) throw new TemplateError(`The regular expression has no group ${toRepr(key)}.`);
    return [start, this.bounds[2 * index + 1] ?? start];
  }

  group(key: Value | undefined): string | null {
    const [start, end] = this.range(key);
    return start < 0 ? null : this.subject.slice(start, end);
  }

  groups(fallback: Value): Value[] {
    return tuple(Array.from({ length: this.pattern.groups }, (_, index) => this.group(index + 1) ?? fallback));
  }

  expand(template: string): string {
    spend(template.length >> 2);
    return template.replace(REPLACEMENT, (whole, name?: string, number?: string, other?: string) => {
      const key = name ?? number;
      return key === undefined
        ? (CONTROLS.get(other ?? '') ?? whole)
        : (this.group(/^\d+$/.test(key) ? Number(key) : key) ?? '');
    });
  }
}

function compile(source: Value | undefined, flags: Value | undefined): Pattern {
  if (source instanceof CompiledPattern) return source.pattern;
  const key = `${integerArgument(flags, 0)} ${textArgument(source)}`;
  const pattern = patterns.get(key) ?? parsePattern(textArgument(source), integerArgument(flags, 0));
  if (patterns.size >= MAX_CACHED) patterns.clear();
  patterns.set(key, pattern);
  return pattern;
}

function finder(find: (pattern: Pattern, text: string) => Bounds | undefined): Operation {
  return {
    parameters: ['string'],
    run: (pattern, [text]) => {
      const bounds = find(pattern, textArgument(text));
      return bounds ? new Match(pattern, textArgument(text), bounds) : null;
    },
  };
}

/** A limit of zero is no limit. */
function allMatches(pattern: Pattern, text: string, limit: number): Match[] {
  const found: Match[] = [];
  for (const bounds of matches(pattern, text)) if (found.push(new Match(pattern, text, bounds)) === limit) break;
  return found;
}

function split(pattern: Pattern, [subject, limit]: Arguments): Value {
  const text = textArgument(subject);
  const parts: Value[] = [];
  let position = 0;
  for (const match of allMatches(pattern, text, integerArgument(limit, 0))) {
    parts.push(text.slice(position, match.range()[0]), ...match.groups(null));
    position = match.range()[1];
  }
  return [...parts, text.slice(position)];
}

function substitute(pattern: Pattern, [replacement, subject, limit]: Arguments, call: Call): [string, number] {
  const text = textArgument(subject);
  const found = allMatches(pattern, text, integerArgument(limit, 0));
  let result = '';
  let position = 0;
  for (const match of found) {
    const fresh =
      typeof replacement === 'string'
        ? match.expand(replacement)
        : textArgument(call.invoke(required(replacement), [match]));
    result += text.slice(position, match.range()[0]) + fresh;
    checkText(result.length);
    position = match.range()[1];
  }
  return [result + text.slice(position), found.length];
}
