import { DIALECTS } from '../dialect/dialects';
import { dbtRootOf } from './dbt/projects';
import { dialectChoice } from './dialects';
import type { State } from './state';
import { summaryQuery, unitsOf } from './summary';
import type { DialectChoice, FileAnalysis, FileSummary } from './types';
import { unitNode } from './units/keys';
import { textOf } from './units/scripts';
import { analyseUnit, unitQuery, type Analysed } from './units/unit';

/** How many closed files keep their trees, for a hover that comes back to them. */
const RECENT_FILES = 16;
/** One file can pull in thousands above it, whose trees would not fit in memory together. */
const MAX_UNREPORTED = 256;

interface Kept {
  units: Map<string, Analysed>;
  analysis?: FileAnalysis;
}

/** The trees of open files and of the last few others. They are made again when wanted. */
export class Trees {
  /** In order of last use. */
  private readonly kept = new Map<string, Kept>();

  /** Analysed since the listener last heard. */
  private readonly unreported = new Map<string, Map<string, Analysed>>();

  constructor(
    private readonly state: State,
    readonly listener: ((analysis: FileAnalysis) => void) | undefined,
  ) {}

  offer(path: string, unit: string, analysed: Analysed): void {
    // A disabled node was not rendered.
    if (!analysed.node && unitNode(unit)) return;
    const isOpen = this.state.files.isOpen(path);
    if (this.listener && !isOpen && (this.unreported.has(path) || this.unreported.size < MAX_UNREPORTED)) {
      this.unreported.set(path, (this.unreported.get(path) ?? new Map<string, Analysed>()).set(unit, analysed));
    }
    if (!this.kept.has(path) && !isOpen) return;
    const kept = this.entry(path);
    kept.analysis = undefined;
    kept.units.set(unit, analysed);
  }

  /** Shows the listener each file whose trees are all at hand, and lets them go. */
  report(): void {
    for (const [path, offered] of this.unreported) {
      const summary = this.state.engine.get(summaryQuery, path);
      const units = unitsOf(this.state, path).map((unit) => {
        const analysed = offered.get(unit);
        return analysed?.result === this.state.engine.get(unitQuery, unit) ? analysed : undefined;
      });
      this.unreported.delete(path);
      if (summary && units.every((unit) => unit !== undefined)) this.listener?.(assemble(this.state, summary, units));
    }
  }

  analysis(path: string): FileAnalysis | undefined {
    const { state } = this;
    const kept = this.entry(path);
    const summary = state.engine.get(summaryQuery, path);
    if (!summary) return undefined;
    const text = textOf(state, path) ?? '';
    const dialect = dialectOf(state, path);
    const last = kept.analysis;
    const sameInput = last?.text === text && last.dialect.reason === dialect.reason;
    const units = new Map(unitsOf(state, path).map((unit) => [unit, this.unit(kept, unit, sameInput)]));
    const sameUnits =
      units.size === kept.units.size && [...units].every(([unit, trees]) => kept.units.get(unit) === trees);
    kept.units = units;
    if (sameInput && sameUnits && last.summary === summary) return last;
    kept.analysis = assemble(state, summary, [...units.values()]);
    return kept.analysis;
  }

  release(path: string): void {
    this.kept.delete(path);
  }

  private unit(kept: Kept, unit: string, sameInput: boolean): Analysed {
    const { state } = this;
    const result = state.engine.get(unitQuery, unit);
    const known = kept.units.get(unit);
    const isDisabled = result.assets[0]?.status === 'disabled';
    if (known?.result === result && (sameInput || !isDisabled)) return known;
    return { ...state.engine.replay(unitQuery, unit, () => analyseUnit(state, unit, true)), result };
  }

  private entry(path: string): Kept {
    const kept = this.kept.get(path) ?? { units: new Map<string, Analysed>() };
    this.kept.delete(path);
    this.kept.set(path, kept);
    const closed = [...this.kept.keys()].filter((each) => !this.state.files.isOpen(each));
    for (const old of closed.slice(0, -RECENT_FILES)) this.kept.delete(old);
    return kept;
  }
}

function assemble(state: State, summary: FileSummary, units: readonly Analysed[]): FileAnalysis {
  const { path, kind } = summary;
  const fragments = units.flatMap((unit) => unit.fragments);
  const nodes = units.flatMap((unit) => unit.node ?? []);
  const text = textOf(state, path) ?? '';
  return {
    path,
    kind,
    text,
    dialect: dialectOf(state, path),
    dbtRoot: dbtRootOf(state, path),
    fragments,
    nodes,
    summary,
  };
}

export function dialectOf(state: State, path: string): DialectChoice {
  const { name, origin, reason } = dialectChoice(state, path);
  return { dialect: DIALECTS[name], origin, reason };
}
