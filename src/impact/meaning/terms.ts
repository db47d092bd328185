import type { AssetId } from '../../model/asset';
import { groupBy, oncePer, reach } from '../../support/collections';
import { combine, combineInAnyOrder, hashText } from './hash';

// A term says what a value or a set of rows is, with names, layout and pass-through steps left out. Two terms have the
// same hash when they mean the same. Only the leaves speak of other assets, so a file's terms are built once and can
// be weighed again for any state of what is upstream.

/** An index into a file's terms. Children come before their parents. */
export type Term = number;

/** The rows of an asset, or one of its columns. `*` stands for the columns that are not known by name. */
export interface Leaf {
  readonly asset: AssetId;
  readonly column: string | null;
}

export type Clause = 'filter' | 'join' | 'grouping' | 'distinct' | 'limit';

export interface Terms {
  /** Each term's hash when nothing upstream has changed. */
  readonly hashes: Float64Array;
  readonly seeds: Float64Array;
  /** For each term: where its children end in `children`, its line, and whether their order counts. */
  readonly layout: Int32Array;
  readonly children: Int32Array;
  readonly leaves: readonly (Leaf & { readonly term: Term })[];
  readonly clauses: readonly { readonly term: Term; readonly clause: Clause }[];
}

const FIELDS = 3;

export function leafHash({ asset, column }: Leaf): number {
  return hashText(column === null ? asset : `${asset}\0${column}`);
}

export class TermBuilder {
  private readonly hashes: number[] = [];
  private readonly seeds: number[] = [];
  private readonly layout: number[] = [];
  private readonly children: number[] = [];
  private readonly leaves: Terms['leaves'][number][] = [];
  private readonly clauses: Terms['clauses'][number][] = [];
  private readonly byHash = new Map<number, Term>();

  node(label: string, children: readonly Term[] = []): Term {
    return this.add(hashText(label), children, false);
  }

  /** A node whose children may come in any order. */
  set(label: string, children: readonly Term[]): Term {
    return this.add(hashText(label), children, true);
  }

  leaf(leaf: Leaf): Term {
    const count = this.hashes.length;
    const term = this.add(leafHash(leaf), [], false);
    if (term === count) this.leaves.push({ asset: leaf.asset, column: leaf.column, term });
    return term;
  }

  /** Records where a term is first written. */
  at(term: Term, line: number): Term {
    this.layout[term * FIELDS + 1] ||= line;
    return term;
  }

  clause(clause: Clause, children: readonly Term[], line: number): Term {
    const term = this.at(this.set(clause, children), line);
    this.clauses.push({ term, clause });
    return term;
  }

  under(root: Term): Set<Term> {
    return termsUnder({ layout: this.layout, children: this.children }, root);
  }

  finish(): Terms {
    return {
      hashes: Float64Array.from(this.hashes),
      seeds: Float64Array.from(this.seeds),
      layout: Int32Array.from(this.layout),
      children: Int32Array.from(this.children),
      leaves: this.leaves,
      clauses: this.clauses,
    };
  }

  private add(seed: number, children: readonly Term[], anyOrder: boolean): Term {
    const hash = hashOf(seed, children, 0, children.length, anyOrder, this.hashes);
    const known = this.byHash.get(hash);
    if (known !== undefined) return known;
    for (const child of children) this.children.push(child);
    this.layout.push(this.children.length, 0, anyOrder ? 1 : 0);
    this.seeds.push(seed);
    this.byHash.set(hash, this.hashes.length);
    return this.hashes.push(hash) - 1;
  }
}

function hashOf(
  seed: number,
  children: ArrayLike<Term>,
  from: number,
  to: number,
  anyOrder: boolean,
  hashes: ArrayLike<number>,
): number {
  if (anyOrder && to - from > 1) {
    return combineInAnyOrder(
      seed,
      Array.from({ length: to - from }, (_, at) => hashes[children[from + at] ?? 0] ?? 0),
    );
  }
  let hash = seed;
  for (let at = from; at < to; at++) hash = combine(hash, hashes[children[at] ?? 0] ?? 0);
  return hash;
}

/** Terms' hashes in one state of the upstream assets. */
export interface Weighing {
  readonly hashes: Float64Array;
  /** For a term whose hash moved, one of the leaves that moved it. */
  causeOf(term: Term): Leaf | undefined;
}

/** `hashOfLeaf` gives undefined for a leaf that has not changed. */
export function weigh(terms: Terms, hashOfLeaf: (leaf: Leaf) => number | undefined): Weighing {
  const { layout, children, seeds, leaves } = terms;
  const moved: { leaf: Terms['leaves'][number]; hash: number }[] = [];
  for (const leaf of leaves) {
    const hash = hashOfLeaf(leaf);
    if (hash !== undefined) moved.push({ leaf, hash });
  }
  if (moved.length === 0) return { hashes: terms.hashes, causeOf: () => undefined };
  const hashes = terms.hashes.slice();
  const causes = new Int32Array(hashes.length);
  moved.forEach(({ leaf, hash }, position) => {
    hashes[leaf.term] = hash;
    causes[leaf.term] = position + 1;
  });
  for (let term = moved[0]?.leaf.term ?? 0; term < hashes.length; term++) {
    const from = layout[(term - 1) * FIELDS] ?? 0;
    const to = layout[term * FIELDS] ?? 0;
    let cause = 0;
    for (let at = from; at < to && cause === 0; at++) cause = causes[children[at] ?? 0] ?? 0;
    if (cause === 0) continue;
    causes[term] = cause;
    hashes[term] = hashOf(seeds[term] ?? 0, children, from, to, layout[term * FIELDS + 2] === 1, hashes);
  }
  return { hashes, causeOf: (term) => moved[(causes[term] ?? 0) - 1]?.leaf };
}

type Links = Readonly<Record<'layout' | 'children', Int32Array | readonly number[]>>;

export function childrenOfTerm({ layout, children }: Links, term: Term): Iterable<Term> {
  return children.slice(layout[(term - 1) * FIELDS] ?? 0, layout[term * FIELDS] ?? 0);
}

/** Zero when the term has no line of its own. */
export function lineOfTerm({ layout }: Terms, term: Term): number {
  return layout[term * FIELDS + 1] ?? 0;
}

/** The term and all those under it. */
export function termsUnder(terms: Links, root: Term): Set<Term> {
  return reach([root], (term) => childrenOfTerm(terms, term));
}

/** Wraps the rows that an aggregate or window runs over. */
export const OVER_ROWS = 'over rows';

/** Wraps a column with the side of a join that it is read from. */
export function sideLabel(position: number): string {
  return `side ${position}`;
}

const OVER_ROWS_SEED = hashText(OVER_ROWS);
const SIDE_SEEDS: ReadonlySet<number> = new Set(
  Array.from({ length: 64 }, (_, position) => hashText(sideLabel(position))),
);

/** A hash of how a value is computed, whatever rows it runs over and however their tables are joined. */
export function wordingOf(terms: Terms, root: Term): number {
  const hashes = new Map<Term, number>();
  for (const term of [...termsUnder(terms, root)].sort((a, b) => a - b)) {
    const seed = terms.seeds[term] ?? 0;
    const parts = Array.from(childrenOfTerm(terms, term), (child) => hashes.get(child) ?? 0);
    if (seed === OVER_ROWS_SEED) hashes.set(term, 0);
    else if (SIDE_SEEDS.has(seed)) hashes.set(term, parts[0] ?? 0);
    else
      hashes.set(
        term,
        terms.layout[term * FIELDS + 2] === 1 ? combineInAnyOrder(seed, parts) : parts.reduce(combine, seed),
      );
  }
  return hashes.get(root) ?? 0;
}

const positionsByTerm = oncePer((items: readonly { readonly term: Term }[]) =>
  groupBy(items.keys(), (position) => items[position]?.term),
);

/** Only the terms under some roots, numbered afresh, and the way from the old numbers to the new. */
export function termsFor(terms: Terms, roots: readonly Term[]): { terms: Terms; renumber: (term: Term) => Term } {
  const reached = new Set(roots);
  for (const term of reached) for (const child of childrenOfTerm(terms, term)) reached.add(child);
  const kept = [...reached].sort((a, b) => a - b);
  const numbers = new Map(kept.map((term, position) => [term, position]));
  const renumber = (term: Term): Term => numbers.get(term) ?? 0;
  const children: number[] = [];
  const layout = kept.flatMap((term) => {
    for (const child of childrenOfTerm(terms, term)) children.push(renumber(child));
    return [children.length, lineOfTerm(terms, term), terms.layout[term * FIELDS + 2] ?? 0];
  });
  const among = <Item extends { readonly term: Term }>(items: readonly Item[]): Item[] =>
    kept
      .flatMap((term) => positionsByTerm(items).get(term) ?? [])
      .sort((a, b) => a - b)
      .map((position) => items[position] as Item)
      .map((item) => ({ ...item, term: renumber(item.term) }));
  return {
    renumber,
    terms: {
      hashes: Float64Array.from(kept, (term) => terms.hashes[term] ?? 0),
      seeds: Float64Array.from(kept, (term) => terms.seeds[term] ?? 0),
      layout: Int32Array.from(layout),
      children: Int32Array.from(children),
      leaves: among(terms.leaves),
      clauses: among(terms.clauses),
    },
  };
}
