import type { Call, RenderOptions, Value } from '../../jinja';
import type { Problem } from '../../text/problem';
import type { Span } from '../../text/span';
import { builtinMacro } from '../builtins/lookup';
import type { DbtHost } from '../host';
import { nodeIdentity } from '../nodes/identity';
import { adapterOf, type Adapter } from '../project/adapters';
import { profileOf } from '../project/target';
import type { JsonObject, NodeEntry, NodeKind, NodeReference, Target } from '../types';
import { contextGlobal } from './globals';
import { missingPackage, packageNamespace, userMacro } from './macros';
import type { Relation } from './relation';

/**
 * `parse` is dbt's first pass, in which `execute` is false and nothing is resolved. `full` is a run with
 * `--full-refresh`; `first` is one without it, before the table exists. `compile` is `full` under `dbt compile`, for
 * which some templates skip their queries and so leave out columns.
 */
type Mode = 'parse' | 'full' | 'compile' | 'first' | 'incremental';

/** Stands in for a node in a render whose result many nodes may share. */
export function anyNode(kind: NodeKind, packageName: string): NodeEntry {
  return { id: '', kind, name: '', package: packageName, file: '', packagePath: '', language: 'sql', fqn: [] };
}

/** What the templates of one node can see during one render, and what they were seen to do. */
export class NodeContext {
  readonly target: Target;
  readonly adapter: Adapter;
  readonly references: NodeReference[] = [];
  readonly problems: Problem[] = [];
  readonly configCalls: JsonObject[] = [];
  /** The template asked whether its table exists, so that an incremental run may differ. */
  askedIfBuilt = false;
  /** The template read the name or config of its own node. */
  askedAboutNode = false;
  /** A column whose type the template asked for in vain. */
  untypedColumn: string | undefined = undefined;
  /** The calls whose text, such as a var's value, is being rendered. Offsets in that text mean nothing in the file. */
  readonly enclosing: Span[] = [];

  /** Gives back what was lent for this render. */
  readonly whenFinished: (() => unknown)[] = [];
  readonly options: RenderOptions = {
    globals: (name) => this.remember(name, () => this.global(name)),
    // A package's macros are reached only through its name.
    onMissing: (name, use) => (use === 'call' ? undefined : missingPackage(this, name)),
  };

  private readonly values = new Map<string, Value | undefined>();
  private readonly printed = new Map<string, Relation>();

  constructor(
    readonly host: DbtHost,
    readonly root: string,
    readonly entry: NodeEntry,
    readonly mode: Mode,
  ) {
    this.target = profileOf(host, root).target;
    this.adapter = adapterOf(this.target.type);
  }

  remember(key: string, compute: () => Value | undefined): Value | undefined {
    let value = this.values.get(key);
    if (value === undefined && !this.values.has(key)) this.values.set(key, (value = compute()));
    return value;
  }

  isBuilt(): boolean {
    this.askedIfBuilt = true;
    return this.mode === 'incremental';
  }

  isFullRefresh(): boolean {
    return !this.isBuilt() && (this.mode === 'full' || this.mode === 'compile');
  }

  isIncremental(): boolean {
    return (
      this.mode !== 'parse' &&
      this.isBuilt() &&
      nodeIdentity(this.host, this.root, this.entry.id).materialized === 'incremental'
    );
  }

  spanOf(call: Call): Span {
    return this.enclosing[0] ?? call.span;
  }

  record(reference: NodeReference, relation: Relation): void {
    this.references.push(reference);
    this.printed.set(reference.text, relation);
  }

  /** The relation that printed as this text: vars and macros pass them on as strings. */
  printedRelation(text: string): Relation | undefined {
    return this.printed.get(text.trim());
  }

  // Macros come first, which is how projects override `ref`.
  private global(name: string): Value | undefined {
    const macro = userMacro(this, name);
    if (macro !== undefined) return macro;
    const provided = contextGlobal(this, name);
    return provided !== undefined ? provided : (builtinMacro(this, name) ?? packageNamespace(this, name));
  }
}
