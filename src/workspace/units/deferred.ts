import type { Dialect } from '../../dialect/dialect';
import { traceScript } from '../../lineage/trace';
import type { ScriptLineage } from '../../lineage/types';
import type { AssetId } from '../../model/asset';
import { parseScript } from '../../syntax/parse';
import type { Script } from '../../syntax/tree';
import type { Fragment } from '../../text/fragment';
import type { AnalysedFragment } from '../types';

/** SQL that reads no table. Its trees depend on nothing else, so they can be made whenever they are first wanted. */
export class DeferredFragment implements AnalysedFragment {
  private parsed: Script | undefined = undefined;
  private traced: ScriptLineage | undefined = undefined;

  constructor(
    readonly fragment: Fragment,
    readonly dialect: Dialect,
    readonly asset: AssetId,
    readonly variant: AnalysedFragment['variant'],
  ) {}

  get script(): Script {
    return (this.parsed ??= parseScript(this.fragment.sql, this.dialect));
  }

  get lineage(): ScriptLineage {
    return (this.traced ??= traceScript(this.script, this.fragment.sql, { dialect: this.dialect }));
  }
}
