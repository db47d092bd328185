import { checkText, spend } from '../limits';
import { equals, iterate } from '../python/protocol';
import type { Expression, StatementOf } from '../syntax/tree';
import { unknownIn } from '../unknown';
import { HostFunction, HostObject, TemplateError, tuple, Undefined, Unknown, type Value } from '../value';
import { decide, evaluateExpression, guarded } from './expressions';
import { Output } from './output';
import { Return } from './return';
import type { Run } from './run';
import type { Scope } from './scope';
import { nextMatch, searchOf } from './search';
import { shortlistOf } from './shortlist';
import { assign, type Jump, runStatements } from './statements';

type For = StatementOf<'for'>;

class Loop extends HostObject {
  readonly typeName = 'loop';
  index = 0;
  private lastChanged: Value | undefined = undefined;

  constructor(
    private readonly all: readonly Value[],
    private readonly depth: number,
    private readonly recurse: ((items: Value) => Value) | undefined,
  ) {
    super();
  }

  get(name: string): Value | undefined {
    const { index, all } = this;
    switch (name) {
      case 'last':
        return index === all.length - 1;
      case 'first':
        return index === 0;
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'revindex':
        return all.length - index;
      case 'revindex0':
        return all.length - index - 1;
      case 'length':
        return all.length;
      case 'depth':
        return this.depth + 1;
      case 'depth0':
        return this.depth;
      case 'previtem':
        return all[index - 1];
      case 'nextitem':
        return all[index + 1];
      case 'cycle':
        return new HostFunction(name, (args) =>
          args.length > 0 ? (args[this.index % args.length] ?? null) : new Undefined('cycle() got no values.'),
        );
      case 'changed':
        return new HostFunction(name, (args) => this.changed(tuple(args)));
      default:
        return undefined;
    }
  }

  override call([items = null]: readonly Value[]): Value {
    if (!this.recurse) throw new TemplateError('Add "recursive" to the loop in order to call loop().');
    return this.recurse(items);
  }

  private changed(value: Value): boolean {
    const same = this.lastChanged !== undefined && equals(this.lastChanged, value);
    this.lastChanged = value;
    return !same;
  }
}

export function runFor(run: Run, statement: For, scope: Scope, output: Output): Jump {
  const shortlist = shortlistOf(run, statement, scope);
  if (!shortlist)
    return runLoop(run, statement, guarded(run, evaluateExpression, statement.items, scope), scope, output, 0);
  output.add(shortlist.idleText, statement, false);
  const jump = runLoop(run, statement, shortlist.items, scope, output, 0);
  output.add(shortlist.idleText, statement, false);
  return jump;
}

/** A loop over an Unknown runs once, with the Unknown as its item. */
function runLoop(run: Run, statement: For, source: Value, scope: Scope, output: Output, depth: number): Jump {
  const { target, condition, body, otherwise } = statement;
  const { uncertain } = run;
  const listed = unknownIn(source) ?? guarded(run, () => iterate(source), undefined, scope);
  const all = listed instanceof Unknown ? [listed] : listed.slice();
  spend(all.length >> 4);
  const items = condition ? all.filter((item) => passes(run, target, condition, item, scope)) : all;
  if (scope.local) {
    run.noteBody(body, items.length > 0);
    if (otherwise) run.noteBody(otherwise, items.length === 0);
  }
  if (items.length === 0) return otherwise && runStatements(run, otherwise.statements, scope.child(), output);

  const loop = new Loop(
    items,
    depth,
    statement.recursive ? (inner) => recurse(run, statement, inner, scope, depth + 1) : undefined,
  );
  // The rendered template's own text is mapped piece by piece.
  const search = scope.local || output.mapped || items.length < 8 ? undefined : searchOf(statement);
  let jump: Jump;
  for (; loop.index < items.length; loop.index++) {
    if (search) {
      const idle = nextMatch(run, search, items, loop.index, scope) - loop.index;
      spend(2 * idle);
      checkText(search.idleText.length * idle);
      output.add(search.idleText.repeat(idle), statement, true);
      loop.index += idle;
    }
    const item = items[loop.index];
    if (item === undefined) break;
    spend(2);
    if (scope.local) run.span = statement;
    // An Unknown in a list may stand for any number of items.
    if (item instanceof Unknown) run.noteUndecided(item);
    run.uncertain = uncertain || item instanceof Unknown;
    const inner = scope.child();
    inner.set('loop', loop);
    assign(run, target, item, inner);
    jump = runStatements(run, body.statements, inner, output);
    if (jump === 'break' || jump === 'return') break;
  }
  run.uncertain = uncertain;
  return jump === 'return' ? jump : undefined;
}

function passes(run: Run, target: Expression, condition: Expression, item: Value, scope: Scope): boolean {
  const inner = scope.child();
  assign(run, target, item, inner);
  const truth = guarded(run, decide, condition, inner);
  if (truth instanceof Unknown) run.noteUndecided(truth);
  return truth !== false;
}

function recurse(run: Run, statement: For, items: Value, scope: Scope, depth: number): Value {
  if (items instanceof Unknown) return items;
  const output = new Output(scope.local);
  if (runLoop(run, statement, items, scope, output, depth) === 'return') throw new Return(run.returned);
  if (scope.local) run.blocksRead.push(output);
  return output.text;
}
