import { displayName, type TableName } from '../model/schema';
import { append } from '../support/collections';
import type * as tree from '../syntax/tree';
import type { Namespace } from './namespace';
import type { LineageOptions, Scope, Table } from './types';

type TableUse = 'read' | 'write';

/** The tables that a script names, each with the writes that made its present rows. */
export class TableRegistry {
  readonly all: Table[] = [];
  private readonly permanent = new Map<string, Table>();
  private readonly temporary = new Map<string, Table>();
  private readonly histories = new Map<Table, Scope[]>();

  constructor(
    private readonly namespace: Namespace,
    private readonly options: LineageOptions,
  ) {}

  /** The table that a name means here. A temporary table hides a permanent one while it lives. */
  named(written: tree.QualifiedName, use: TableUse): Table {
    const parts = this.namespace.spelledOut(written);
    if (isTemporaryName(parts)) return this.temporaryNamed(parts);
    const name = this.namespace.qualify(parts);
    return this.liveTemporary(parts, name) ?? this.at(name, use, parts.some(isDynamic));
  }

  private liveTemporary(parts: tree.QualifiedName, name: TableName): Table | undefined {
    const table = this.temporary.size > 0 ? this.temporary.get(name.name.key) : undefined;
    if (!table || table.dropped) return undefined;
    if (parts.length === 1 || this.namespace.keyOf(name) === this.namespace.keyOf(table.name)) return table;
    return TEMPORARY_SCHEMAS.has(name.schema?.text.toLowerCase() ?? '') ? table : undefined;
  }

  temporaryNamed(parts: tree.QualifiedName): Table {
    const name = this.namespace.qualify(isTemporaryName(parts) ? parts.slice(-1) : parts);
    const known = this.temporary.get(name.name.key);
    if (known && (parts.length === 1 || this.namespace.keyOf(known.name) === this.namespace.keyOf(name))) return known;
    const table = this.add(isTemporaryName(parts) ? { name: name.name } : name, 'table', parts.some(isDynamic));
    table.temporary = true;
    this.temporary.set(name.name.key, table);
    return table;
  }

  /** A permanent table, by its full name. */
  at(name: TableName, use: TableUse, dynamic = false): Table {
    return this.remember(this.namespace.keyOf(name), () => {
      const known = this.options.lookup?.(name, use);
      const table = this.add(name, known?.kind ?? 'table', dynamic, known?.asset);
      table.schema = known?.schema;
      return table;
    });
  }

  /** Stages, paths, schemas and databases have names of their own, apart from tables'. */
  other(kind: string, name: TableName, dynamic = false): Table {
    return this.remember(`${kind}\0${this.namespace.keyOf(name)}`, () => this.add(name, kind, dynamic));
  }

  location({ type, name, path }: tree.Location): Table {
    if (type === 'stage' && name.length > 0)
      return this.other('stage', this.namespace.qualify(name), name.some(isDynamic));
    return this.other(type, { name: { text: path, key: path } });
  }

  historyOf(table: Table): readonly Scope[] {
    return this.histories.get(table) ?? [];
  }

  setHistory(table: Table, history: Scope[]): void {
    this.histories.set(table, history);
  }

  addToHistory(table: Table, write: Scope): void {
    append(this.histories, table, write);
  }

  private remember(key: string, create: () => Table): Table {
    let table = this.permanent.get(key);
    if (!table) this.permanent.set(key, (table = create()));
    return table;
  }

  private add(name: TableName, kind: string, dynamic: boolean, asset?: string): Table {
    const table: Table = {
      name,
      displayName: displayName(name),
      asset,
      kind,
      temporary: false,
      dynamic,
      read: false,
      written: false,
      schema: undefined,
      dropped: false,
    };
    this.all.push(table);
    return table;
  }
}

const TEMPORARY_SCHEMAS: ReadonlySet<string> = new Set(['pg_temp', 'temp', '_session', 'session', 'global_temp']);

/** T-SQL's and Redshift's `#name`, and T-SQL's table variables. */
function isTemporaryName(parts: tree.QualifiedName): boolean {
  const first = parts[parts.length - 1]?.text[0];
  return first === '#' || first === '@';
}

function isDynamic(part: tree.Identifier): boolean {
  return part.dynamic === true;
}
