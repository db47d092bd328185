import { type Span, spanContains, textOf } from '../../text/span';
import { isPiece, made, type Part, placeAt, textOfParts, unescape, verbatim } from '../parts';
import type { Imports } from './imports';
import { type Binding, type CodeModule, findBinding, lastName, type Term, type TermOf } from './terms';

/** A term, with what is needed to make sense of its names. */
export interface Closure {
  readonly term: Term;
  readonly module: CodeModule;
  /** The arguments of the calls that led here, by the function that got them. */
  readonly calls?: Calls;
}

export type Calls = ReadonlyMap<Term, readonly Closure[]>;

const MAX_STEPS = 5000;
const MAX_DEPTH = 60;
const MAX_LENGTH = 1_000_000;
const SAME_TEXT_METHODS = /^(?:trim|trimStart|trimEnd|toString|filter|toLowerCase|toUpperCase)$/;
const SAME_TEXT_FUNCTIONS = /^(?:String|URL|Request|freeze|dedent|useCallback|cache|unstable_cache)$/;
const RAW_SQL = /^(?:sql|raw|unsafe|ident|identifier|escapeIdentifier|escapeId|table|ref)$/;
const BEFORE_NAME = /(?:\b(?:from|join|into|update|table)\s+|\.)$/i;

/** Works out one of the strings that a term may be. */
export class Evaluation {
  /** The most options that any choice had; evaluate again with each `option` below it to see them all. */
  options = 1;
  /** The functions whose arguments would have told more. */
  readonly needed: Closure[] = [];
  /** Every string literal that went into the result. */
  readonly literals = new Set<Term>();
  private steps = 0;
  private length = 0;

  constructor(
    private readonly imports: Imports,
    /** Positions are in this module. */
    private readonly home: CodeModule,
    private readonly option: number,
    /** The arguments to assume for the functions around the term. */
    private readonly assumed: Calls,
  ) {}

  /** `at` is the nearest expression in the home module, which stands for text from any other. */
  parts(closure: Closure, at: Span = closure.term, depth = 0): readonly Part[] {
    const place = closure.module.path === this.home.path ? closure.term : at;
    const value = this.resolve(closure, depth);
    const known = this.length > MAX_LENGTH ? undefined : this.textParts(value, place, depth + 1);
    if (known) return value.term === closure.term ? known : placeAt(known, place);
    const name = textOf(closure.module.text, closure.term).replace(/\s+/g, ' ');
    const configured = this.configured(closure) ?? this.configured(value);
    return [configured === undefined ? { name, source: place, bound: false } : made(configured, place)];
  }

  /** Follows names, members, imports and calls to the literal behind them, or as far as they go. */
  resolve(closure: Closure, depth = 0): Closure {
    const next = depth > MAX_DEPTH || ++this.steps > MAX_STEPS ? undefined : this.step(closure, depth + 1);
    return next ? this.resolve(next, depth + 1) : closure;
  }

  private step(closure: Closure, depth: number): Closure | undefined {
    const { term, module } = closure;
    switch (term.kind) {
      case 'name':
        return this.valueOf(findBinding(term.scope, term.name), closure, depth);
      case 'import': {
        const source = term.name === '*' ? undefined : this.imports.load(module.path, term.source);
        return source && this.imports.exported(source, term.name);
      }
      case 'member':
        return this.member(this.resolve({ ...closure, term: term.subject }, depth), term.name, depth);
      case 'index':
        return this.indexed(closure, term, depth);
      case 'call':
        return this.called(closure, term, depth);
      case 'parameter': {
        const args = closure.calls?.get(term.of) ?? this.assumed.get(term.of);
        if (!args) this.needed.push({ term: term.of, module });
        return args?.[term.index];
      }
      case 'choice':
        return this.choose(term.options.map((option) => ({ ...closure, term: option })));
      case 'fallback':
        return term.options
          .map((option) => ({ ...closure, term: option }))
          .find((option) => this.isKnown(option, depth));
      default:
        return undefined;
    }
  }

  private valueOf(binding: Binding | undefined, closure: Closure, depth: number): Closure | undefined {
    // In `name = `t.${name}``, the inner name is an earlier value.
    const values = binding?.values.filter((term) => term.kind !== 'joined' || !spanContains(term, closure.term)) ?? [];
    const first = this.choose(values.map((term) => ({ ...closure, term })));
    if (!binding || !first || binding.additions.length === 0) return first;
    const added = binding.additions.flatMap(({ options }) => this.pick(options)?.terms ?? []);
    const { start, end } = closure.term;
    const base = first.term.kind === 'array' ? first.term : undefined;
    const term: Term = base
      ? { kind: 'array', start, end, items: [...base.items, ...added] }
      : { kind: 'joined', start, end, items: [first.term, ...added], tagged: false };
    return base || this.isKnown(first, depth) ? { ...closure, term } : undefined;
  }

  member({ term, module, calls }: Closure, name: string, depth = 0): Closure | undefined {
    if (term.kind === 'import' && term.name === '*') return { term: { ...term, name }, module };
    if (term.kind !== 'object' || depth > MAX_DEPTH) return undefined;
    const member = term.members.get(name);
    if (member) return { term: member, module, calls };
    for (const spread of term.spreads) {
      const inherited = this.member(this.resolve({ term: spread, module, calls }, depth + 1), name, depth + 1);
      if (inherited) return inherited;
    }
    return undefined;
  }

  /** With a key that is not known, any member may be meant. */
  private indexed(closure: Closure, { subject, key }: TermOf<'index'>, depth: number): Closure | undefined {
    const container = this.resolve({ ...closure, term: subject }, depth);
    const parts = this.parts({ ...closure, term: key }, key, depth);
    const { term } = container;
    if (parts.every(isPiece)) {
      const item = term.kind === 'array' ? term.items[Number(textOfParts(parts))] : undefined;
      return item ? { ...container, term: item } : this.member(container, textOfParts(parts));
    }
    const members = term.kind === 'object' ? [...term.members.values()] : [];
    return this.choose(members.map((member) => ({ ...container, term: member })));
  }

  private called(closure: Closure, { callee, args }: TermOf<'call'>, depth: number): Closure | undefined {
    const name = lastName(callee);
    if (callee.kind === 'member' && SAME_TEXT_METHODS.test(name)) return { ...closure, term: callee.subject };
    const target = this.resolve({ ...closure, term: callee }, depth);
    if (target.term.kind === 'object') return target;
    if (target.term.kind !== 'function')
      return args[0] && (SAME_TEXT_FUNCTIONS.test(name) || RAW_SQL.test(name))
        ? { ...closure, term: args[0] }
        : undefined;
    const calls = new Map(target.calls).set(
      target.term,
      args.map((term) => ({ ...closure, term })),
    );
    return this.choose(target.term.returns.map((term) => ({ term, module: target.module, calls })));
  }

  /** An empty string adds nothing to see, so it is only chosen when there is nothing else. */
  private choose(options: readonly Closure[]): Closure | undefined {
    const telling = options.filter(
      ({ term, module }) =>
        !/^(?:\w*(?:''|""|``)|null|undefined|Prisma\.empty)$/.test(textOf(module.text, term).slice(0, 20)),
    );
    return this.pick(telling.length > 0 ? telling : options);
  }

  private pick<Option>(options: readonly Option[]): Option | undefined {
    this.options = Math.max(this.options, options.length);
    return options[Math.min(this.option, options.length - 1)];
  }

  private isKnown(closure: Closure, depth: number): boolean {
    const value = this.resolve(closure, depth);
    return (
      ['text', 'joined', 'object', 'array', 'function'].includes(value.term.kind) ||
      (this.configured(closure) ?? this.configured(value)) !== undefined
    );
  }

  private configured({ term, module }: Closure): string | undefined {
    if (term.kind !== 'name' && term.kind !== 'member') return undefined;
    const name = textOf(module.text, term);
    return this.imports.host.value(name) ?? (name.includes('env') ? this.imports.host.value(term.name) : undefined);
  }

  private textParts(value: Closure, at: Span, depth: number): readonly Part[] | undefined {
    const { term, module } = value;
    if (depth > MAX_DEPTH || this.steps > MAX_STEPS) return undefined;
    if (term.kind === 'joined') return this.joinedParts(value, term, at, depth);
    if (term.kind === 'call') return this.listParts(value, term, at, depth);
    if (term.kind !== 'text') return undefined;
    this.literals.add(term);
    this.length += term.end - term.start;
    const pieces = term.raw ? [verbatim(module.text, term.contents)] : unescape(module.text, term.contents);
    return module.path === this.home.path ? pieces : [made(textOfParts(pieces), at)];
  }

  private joinedParts(value: Closure, { items, tagged }: TermOf<'joined'>, at: Span, depth: number): Part[] {
    const parts: Part[] = [];
    for (const [index, term] of items.entries()) {
      const item = { ...value, term };
      if (!tagged || index % 2 === 0 || this.isSpliced(item, parts, depth)) parts.push(...this.parts(item, at, depth));
      else
        parts.push({
          name: textOf(value.module.text, term),
          source: value.module.path === this.home.path ? term : at,
          bound: true,
        });
    }
    return parts;
  }

  /** A tagged template takes in other tagged templates and raw SQL as text, and binds the rest. */
  private isSpliced(item: Closure, before: readonly Part[], depth: number): boolean {
    if (
      (item.term.kind === 'call' && RAW_SQL.test(lastName(item.term.callee))) ||
      BEFORE_NAME.test(textOfParts(before.slice(-2)).slice(-80))
    )
      return true;
    const { options } = this;
    const { term } = this.resolve(item, depth);
    const spliced = term.kind === 'joined' && term.tagged;
    if (!spliced) this.options = options;
    return spliced;
  }

  /** `[…].join(', ')`. */
  private listParts(value: Closure, { callee, args }: TermOf<'call'>, at: Span, depth: number): Part[] | undefined {
    if (callee.kind !== 'member' || callee.name !== 'join') return undefined;
    const list = this.resolve({ ...value, term: callee.subject }, depth);
    if (list.term.kind !== 'array') return undefined;
    const separator = args[0] ? textOfParts(this.parts({ ...value, term: args[0] }, at, depth)) : ',';
    return list.term.items.flatMap((term, index) => {
      const parts = this.parts({ ...list, term }, at, depth);
      const start = parts[0]?.source.start ?? at.start;
      return index === 0 ? parts : [made(separator, { start, end: start }), ...parts];
    });
  }
}
