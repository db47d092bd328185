import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { DiskProject } from '../../host';
import type { Command } from '../command';
import { FORMAT_OPTION, printReport } from '../output';
import { existingPath, open, openIndexed, PROJECT_OPTIONS, READ_ONCE } from '../project';
import { lineageText } from '../text/lineage-text';

export const lineage: Command = {
  name: 'lineage',
  operands: '[FILE...]',
  summary: 'Where each column comes from, in those files or folders or the whole project',
  examples: [
    'lineage models/orders.sql',
    'lineage report.sql --dialect snowflake --schema tables.json',
    'lineage --format json',
  ],
  options: { ...FORMAT_OPTION, ...PROJECT_OPTIONS },
  run(invocation) {
    const paths = invocation.operands.map((operand) => existingPath(invocation, operand));
    const { project, service } = (paths.length > 0 ? open : openIndexed)(invocation, {
      ...READ_ONCE,
      lineageOnly: true,
    });
    const uris = paths.flatMap((path) => filesAt(project, path)).map((file) => pathToFileURL(file).href);
    const report = service.lineage(paths.length > 0 ? { uris } : {});
    const nameOf = (id: string): string => project.workspace.graphSoFar().asset(id)?.name ?? id;
    return printReport(invocation, report, () => lineageText(report, nameOf));
  },
};

function filesAt(project: DiskProject, path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const prefix = pathToFileURL(`${path}/`).href;
  const files = project.workspace.files().map((file) => project.absolutePath(file));
  const inside = files.filter((file) => pathToFileURL(file).href.startsWith(prefix));
  if (inside.length === 0)
    throw new Error(`No SQL of this project is in ${path}. To work on that folder, use --project.`);
  return inside;
}
