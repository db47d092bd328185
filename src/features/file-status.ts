import { projectInfo } from '../dbt';
import { DIALECTS } from '../dialect/dialects';
import type { FileParams, FileStatus } from '../protocol';
import type { Context } from './context';
import { isGap, problemsOf } from './diagnostics';
import { documentOf } from './document';

export function fileStatus(context: Context, { uri }: FileParams): FileStatus | null {
  const document = documentOf(context, uri);
  if (!document) return null;
  const { dialect: choice, dbtRoot, kind } = document.analysis;
  if (dbtRoot === undefined && kind !== 'sql' && document.units.length === 0) return null;
  const project = dbtRoot === undefined ? undefined : projectInfo(context.workspace.dbt, dbtRoot);
  return {
    dialect: { name: choice.dialect.name, label: choice.dialect.label, reason: choice.reason },
    dialects: Object.values(DIALECTS).map(({ name, label }) => ({ name, label })),
    gaps: problemsOf(context, document.path)
      .filter((problem) => isGap(problem) || problem.code.startsWith('jinja'))
      .map(({ span, message }) => ({ range: document.locate(span).range, message })),
    dbt: project && { project: project.name, target: project.target.name, targets: project.targets },
  };
}
