import { impactMarkdown } from '../../features/impact/report-markdown';
import { isOpen } from '../../features/impact/summary';
import { repositoryPrefix, resolveBaseline } from '../../host/git';
import { checkImpact } from '../../impact';
import { VERDICTS, type ImpactReport } from '../../protocol';
import { checkGithub } from '../ci/github';
import { checkSarif } from '../ci/sarif';
import { EXIT, type Command } from '../command';
import { printReport } from '../output';
import { openIndexed, PROJECT_OPTIONS } from '../project';
import { checkText } from '../text/check-text';

/** `root` is the project's folder. */
const FORMATS: Readonly<Record<string, (report: ImpactReport, root: string) => string>> = {
  text: checkText,
  markdown: impactMarkdown,
  sarif: (report, root) => checkSarif(report, repositoryPrefix(root)),
  github: (report, root) => checkGithub(report, repositoryPrefix(root)),
};

export const check: Command = {
  name: 'check',
  summary: "The impact of the working tree's changes",
  examples: ['check', 'check --base HEAD --fail-on rows', 'check --base origin/main --format github'],
  options: {
    base: { value: 'REF', help: 'Compare with where HEAD left this ref (default: the default branch)' },
    'fail-on': { choices: [...VERDICTS, 'never'], help: 'Exit 1 on a finding this grave or graver (default: breaks)' },
    format: { choices: ['json', ...Object.keys(FORMATS)], help: 'How to print the result (default: text)' },
    ...PROJECT_OPTIONS,
  },
  run(invocation) {
    const { project } = openIndexed(invocation);
    const base = resolveBaseline(project.root, invocation.text('base'));
    if (!base)
      throw new Error(`${project.root} has no git history to compare with. Commit the files first, or give --project.`);
    // Indexed first, so that the baseline can share its results.
    project.workspace.graph();
    const report = checkImpact(project.baseline(base.commit), project.workspace, base.label);
    const format = FORMATS[invocation.text('format') ?? 'text'] ?? checkText;
    printReport(invocation, report, () => format(report, project.root));
    const failOn = invocation.text('fail-on') ?? 'breaks';
    const failing: readonly string[] = VERDICTS.slice(0, VERDICTS.findIndex((verdict) => verdict === failOn) + 1);
    return report.findings.some((finding) => failing.includes(finding.verdict) && isOpen(finding))
      ? EXIT.found
      : EXIT.done;
  },
};
