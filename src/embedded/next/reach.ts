import { type Imports, isOwnCode } from '../script/imports';
import type { CodeModule, Term } from '../script/terms';
import type { EntryPoint } from '../types';

/**
 * The declarations that some code can run. It goes by declaration rather than by file, so a page that imports one function
 * of a data module does not get the queries of the rest. A member counts once any reached code reads a property of its name.
 */
export class Reach {
  /** The owners reached in each module. */
  readonly owners = new Map<CodeModule, Set<string>>();
  readonly incomplete = new Set<string>();
  private readonly members = new Set(['default']);
  private readonly namespaces = new Set<CodeModule>();
  private readonly followed = new Set<Term>();
  private readonly waiting: [CodeModule, string][] = [];

  constructor(
    private readonly imports: Imports,
    /** Leaves out the branches that a request with this HTTP method does not take. */
    private readonly method?: string,
  ) {}

  addExport(module: CodeModule, name: string): void {
    const exported = this.imports.exported(module, name);
    if (exported) this.follow(exported.module, exported.term);
  }

  /** The statements that are part of no declaration. */
  addTopLevel(module: CodeModule): void {
    this.add(module, '');
  }

  addMember(name: string): void {
    this.members.add(name);
  }

  /** Runs until nothing more is reached. */
  complete(): void {
    do {
      for (let next = this.waiting.pop(); next; next = this.waiting.pop()) this.visit(...next);
      for (const module of this.namespaces) for (const member of this.members) this.addExport(module, member);
      for (const [module, owners] of this.owners) this.addMembers(module, owners);
    } while (this.waiting.length > 0);
  }

  queries(): EntryPoint['queries'] {
    return [...this.owners].flatMap(([{ path, queries: sites }, owners]) => {
      const found = sites.length === 0 ? [] : [...this.imports.host.queries(path).entries()];
      const queries = found.filter(([, query]) => query.owners.some((owner) => owners.has(owner)));
      const called = queries.filter(
        ([, { callers }]) => callers?.some((caller) => this.has(caller.path, caller.owner)) ?? true,
      );
      // A function that is reached but never seen to be called, such as a callback, may run with any caller's arguments.
      const covered = new Set(called.flatMap(([, query]) => query.owners));
      return queries
        .filter((entry) => called.includes(entry) || !entry[1].owners.some((owner) => covered.has(owner)))
        .map(([index]) => ({ path, index }));
    });
  }

  private has(path: string, owner: string): boolean {
    for (const [module, owners] of this.owners) if (module.path === path) return owners.has(owner);
    return false;
  }

  private addMembers(module: CodeModule, owners: ReadonlySet<string>): void {
    for (const owner of new Set([...module.uses.keys(), ...module.queries.map((site) => site.owner)])) {
      const cut = owner.lastIndexOf('.');
      const container = owner.slice(0, Math.max(0, cut));
      if (
        cut > 0 &&
        owners.has(container) &&
        (this.members.has(owner.slice(cut + 1)) || this.members.has(`${container}.*`))
      )
        this.add(module, owner);
    }
  }

  private add(module: CodeModule, owner: string): void {
    const owners = this.owners.get(module) ?? new Set();
    this.owners.set(module, owners);
    if (module.fault) this.incomplete.add(module.fault);
    if (owners.size < owners.add(owner).size) this.waiting.push([module, owner]);
  }

  private visit(module: CodeModule, owner: string): void {
    const value = module.scope.bindings.get(owner)?.values[0];
    if (value) this.follow(module, value);
    const uses = module.uses.get(owner);
    if (!uses) return;
    for (const name of uses.names) if (module.scope.bindings.has(name) || module.uses.has(name)) this.add(module, name);
    for (const member of uses.members) this.members.add(member);
    for (const source of uses.modules) this.addImport(module, source, '*');
    for (const [branch, methods] of uses.branches ?? [])
      if (this.method === undefined || methods.includes(this.method)) this.add(module, branch);
  }

  private follow(module: CodeModule, term: Term): void {
    if (this.followed.size === this.followed.add(term).size) return;
    if (term.kind === 'name') this.add(module, term.name);
    else if (term.kind === 'import') this.addImport(module, term.source, term.name);
    else if (term.kind === 'member') {
      this.members.add(term.name);
      this.follow(module, term.subject);
    }
  }

  private addImport(from: CodeModule, source: string, name: string): void {
    const module = this.imports.load(from.path, source);
    if (module?.fault) this.incomplete.add(module.fault);
    if (module && name === '*') this.namespaces.add(module);
    else if (module) this.addExport(module, name);
    else if (isOwnCode(source)) this.incomplete.add(`${from.path} imports "${source}", which was not found.`);
  }
}
