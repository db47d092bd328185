import { checkImpact } from '../../impact';
import type { ImpactReport } from '../../protocol';
import type { Workspace } from '../../workspace';

export interface Baseline {
  readonly workspace: Workspace;
  readonly label: string;
}

/** The latest impact of a workspace's edits, kept through text that is half typed. */
export class ImpactSession {
  baseline: Baseline | undefined;
  /** Why there is no baseline. */
  refusal: string | undefined;
  report: ImpactReport | undefined;
  stale = false;
  /** The answer to a "what if", shown in place of the report until the next edit. */
  supposed: ImpactReport | undefined;
  private checked: { readonly baseline: Baseline; readonly revision: number } | undefined;

  constructor(private readonly workspace: Workspace) {}

  get shown(): ImpactReport | undefined {
    return this.supposed ?? this.report;
  }

  /** `typingIn` is the file with the latest unsaved edit. A fault that stays in any other must not hold results back. */
  refresh(typingIn?: string): void {
    const { baseline, workspace, checked } = this;
    const { revision } = workspace;
    if (!baseline) {
      this.report = this.checked = undefined;
      return;
    }
    if (checked?.baseline === baseline && checked.revision === revision && !this.stale) return;
    const report = checkImpact(baseline.workspace, workspace, baseline.label);
    if (JSON.stringify(report.changes) !== JSON.stringify(this.report?.changes ?? [])) this.supposed = undefined;
    this.checked = { baseline, revision };
    this.stale = typingIn !== undefined && report.halfTyped.includes(typingIn);
    if (!this.stale) this.report = report;
  }
}
