import type { Command } from '../command';
import { FORMAT_OPTION, print, printReport } from '../output';
import { fileUri, open, PROJECT_OPTIONS, READ_ONCE } from '../project';
import { problemLine } from '../text/lineage-text';

/** The problems that leave the SQL other than dbt would make it. */
const RENDERING_CODES = ['jinja', 'dbt', 'missing-ref', 'dynamic'];

export const render: Command = {
  name: 'render',
  operands: 'FILE',
  summary: 'The SQL of a dbt model after Jinja',
  examples: ['render models/orders.sql', `render models/orders.sql --target prod --vars '{start_date: "2024-01-01"}'`],
  options: { ...FORMAT_OPTION, ...PROJECT_OPTIONS },
  run(invocation) {
    const [file = ''] = invocation.operands;
    const uri = fileUri(invocation, file);
    const { service } = open(invocation, READ_ONCE);
    const sql = service.renderedSql({ uri });
    if (sql === null) {
      throw new Error(
        `"${file}" is not a model of a dbt project here. Run this in the folder of dbt_project.yml, or name it with --project.`,
      );
    }
    const problems = service.lineage({ uris: [uri] }).problems.filter(({ code }) => RENDERING_CODES.includes(code));
    if (invocation.text('format') === 'json') return printReport(invocation, { version: 1, sql, problems }, () => sql);
    for (const problem of problems) process.stderr.write(`${problemLine(problem)}\n`);
    return print(sql.endsWith('\n') ? sql : `${sql}\n`);
  },
};
