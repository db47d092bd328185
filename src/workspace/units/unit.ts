import type { DialectName } from '../../dialect/dialect';
import type { AssetId } from '../../model/asset';
import type { Schema } from '../../model/schema';
import { messageOf } from '../../support/unknown';
import type { Query, State } from '../state';
import type { AnalysedFragment, AnalysedNode, FileSummary } from '../types';
import { analyseFile } from './file-unit';
import { unitNode } from './keys';
import { analyseNode, nodeFile } from './node-unit';

/** A table as a unit leaves it. This is all that other units see, so it holds no span or line. */
export interface Export {
  readonly kind: string;
  readonly schema: Schema | undefined;
  readonly dropped: boolean;
  /** The dialect that folded the schema's keys. */
  readonly dialect: DialectName;
}

export interface UnitResult extends Omit<FileSummary, 'path' | 'kind' | 'dialect'> {
  readonly exports: ReadonlyMap<AssetId, Export>;
}

export interface Analysed {
  readonly result: UnitResult;
  readonly fragments: readonly AnalysedFragment[];
  readonly node?: AnalysedNode;
}

export const EMPTY_RESULT: UnitResult = {
  assets: [],
  flows: [],
  problems: [],
  faults: [],
  upstreamFiles: [],
  fingerprint: 0,
  exports: new Map(),
};

export const unitQuery: Query<UnitResult> = {
  compute(state, key) {
    const analysed = analyseUnit(state, key, false);
    if (state.engine.unwinding) return EMPTY_RESULT;
    const node = unitNode(key);
    state.analysed(node ? nodeFile(state, node) : key, key, analysed);
    return analysed.result;
  },
  part: (result, asset) => result.exports.get(asset),
  chained: true,
};

/** A fault of ours costs the one unit, and is said to be ours. `forTrees` also analyses a disabled node. */
export function analyseUnit(state: State, key: string, forTrees: boolean): Analysed {
  try {
    const node = unitNode(key);
    return node ? analyseNode(state, node, forTrees) : analyseFile(state, key);
  } catch (error) {
    const message = `Headwater failed on this file, so its lineage is missing: ${messageOf(error)}`;
    const problem = { code: 'unsupported', severity: 'warning', message, span: { start: 0, end: 0 }, line: 1 } as const;
    return { result: { ...EMPTY_RESULT, problems: [problem] }, fragments: [] };
  }
}
