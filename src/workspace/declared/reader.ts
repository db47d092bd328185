import { DIALECTS } from '../../dialect/dialects';
import type { Graph } from '../../graph';
import { columnKey, isCheckKind, type AssetFacts, type AssetId } from '../../model/asset';
import type { Evidence } from '../../model/evidence';
import type { Span } from '../../text/span';
import type { ConfigReading } from '../config/types';
import { dottedName, tableNameAt } from '../names/convert';
import { keepBest, resolveTable } from '../names/resolve';
import { readText, type State } from '../state';
import type { WorkspaceProblem } from '../types';
import { Locator } from '../units/locator';

const NAMES_SHOWN = 8;

/** Each edit of any file reads the entries again, and their places stay the same until headwater.yml changes. */
const spansByHolder = new WeakMap<object, Map<string, Span>>();

/** Looks the names in headwater.yml up in the graph, and keeps a problem for each that is not there. */
export class DeclarationReader {
  readonly problems: WorkspaceProblem[] = [];
  /** The ids of the entries that have a kind, by name in lower case. */
  readonly declared = new Map<string, AssetId>();
  private readonly text: string;
  private readonly locator: Locator;

  constructor(
    private readonly state: State,
    readonly graph: Graph,
    readonly file: string,
    private readonly spans: ConfigReading['spans'],
  ) {
    this.text = readText(state, file) ?? '';
    this.locator = new Locator(file, this.text);
  }

  /** Where a name stands within a list or map, or else that list or map. */
  spanOf(holder: object, name: string): Span {
    const known = spansByHolder.get(holder) ?? new Map<string, Span>();
    const span = known.get(name) ?? this.findName(holder, name);
    spansByHolder.set(holder, known.set(name, span));
    return span;
  }

  private findName(holder: object, name: string): Span {
    const { start, end } = this.spans.get(holder) ?? { start: 0, end: 0 };
    const word = new RegExp(`#.*|(?<![\\w.])(${name.replace(/[^\w]/g, '\\$&')})(?![\\w.]|:\\s)`, 'g');
    const found = [...this.text.slice(start, end).matchAll(word)].find((match) => match[1]);
    return found ? { start: start + found.index, end: start + found.index + name.length } : { start, end };
  }

  line(span: Span): number {
    return this.locator.line(span);
  }

  evidence(span: Span): Evidence {
    return { origin: 'declared', place: this.locator.place(span) };
  }

  asset(name: string, span: Span, remedy = 'Correct the name, or declare it under `assets`.'): AssetId | undefined {
    const own = this.declared.get(name.toLowerCase());
    const found = own === undefined ? this.candidates(name) : [own];
    if (found.length === 1) return found[0];
    const choices = found.slice(0, NAMES_SHOWN).join(', ');
    if (found.length > 0) this.report('ambiguous-asset', span, `${name} could be ${choices}. Give one of those ids.`);
    else this.report('missing-asset', span, `There is no asset called ${name}. ${remedy}`);
    return undefined;
  }

  /** Only a list of columns that is known to be whole can lack one. */
  checkColumn(id: AssetId, column: string, span: Span): void {
    const asset = this.graph.asset(id);
    if (!asset || asset.open !== undefined || !this.factsOf(id).some(({ defines }) => defines)) return;
    const names = asset.columns.flatMap(({ name }) => name ?? []);
    if (names.length === 0 || names.some((name) => name === '*' || columnKey(name) === columnKey(column))) return;
    const listed = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ' and more' : '');
    this.report('missing-column', span, `There is no column ${column} in ${asset.name}. It has ${listed}.`);
  }

  report(code: string, span: Span, message: string): void {
    this.problems.push({ file: this.file, code, severity: 'warning', message, span, line: this.line(span) });
  }

  /** An id, a name, a table as SQL would name it, the end of a name, or a file: the first that anything has. */
  private candidates(name: string): AssetId[] {
    const sought = name.toLowerCase();
    const namesakes = this.graph
      .namesakes(name)
      .filter((facts) => facts.evidence.origin !== 'declared' && !isCheckKind(facts.kind));
    // A model outranks the metric or semantic model that is named after it.
    const having = (test: (facts: AssetFacts) => boolean): AssetId[] =>
      keepBest(namesakes.filter(test), ({ relation }) => Number(relation !== undefined)).map(({ id }) => id);
    const endsSo = (full: string): boolean => `.${full.toLowerCase()}`.endsWith(`.${sought}`);
    const searches = [
      (): AssetId[] => having((facts) => facts.defines && facts.name.toLowerCase() === sought),
      (): AssetId[] => [name],
      (): AssetId[] => [this.tableNamed(name)],
      (): AssetId[] =>
        having((facts) => endsSo(facts.name) || (!!facts.relation && endsSo(dottedName(facts.relation)))),
      (): AssetId[] => this.graph.inFile(name).filter((id) => !isCheckKind(this.graph.kindOf(id) ?? '')),
    ];
    for (const search of searches) {
      const found = [...new Set(search())].filter((id) => this.exists(id));
      if (found.length > 0) return found.sort();
    }
    return [];
  }

  private tableNamed(written: string): AssetId {
    const [name = '', schema, database] = written.split('.').reverse();
    const reader = { path: '', dialect: DIALECTS.ansi, realm: '', kind: 'code' } as const;
    return resolveTable(this.state, reader, tableNameAt(reader.dialect, { database, schema, name }, false)).asset;
  }

  private exists(id: AssetId): boolean {
    return this.factsOf(id).length > 0 && !id.startsWith('missing:') && this.graph.asset(id)?.status === undefined;
  }

  /** The graph still holds the last reading of headwater.yml, which must not vouch for itself. */
  private factsOf(id: AssetId): AssetFacts[] {
    return this.graph.asset(id)?.facts.filter(({ evidence }) => evidence.origin !== 'declared') ?? [];
  }
}
