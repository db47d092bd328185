import { expect, test } from 'vitest';
import { Service } from '../../src/features';
import { impactMarkdown } from '../../src/features/impact/report-markdown';
import { applyEdits } from '../../src/features/rename/edits';
import { applyEdit, edited, reportOf } from '../impact/check';
import { pathOf, uriOf } from './support';

const staging = (items: string) =>
  `--- models/stg.sql\nwith users as (\n  select\n    ${items.replaceAll(', ', ',\n    ')}\n  from raw\n)\nselect * from users`;
const PROJECT = `
${staging('id, lower(mail) as email, age')}
--- models/mart.sql
select id, email from {{ ref('stg') }}
--- models/last.sql
select id from {{ ref('mart') }} where email <> ''
--- tests/adult.sql
select * from {{ ref('stg') }} where email is null`;

function editing(edit: string) {
  const { workspace, baseline } = edited(PROJECT, edit);
  const service = new Service(workspace, { uriOf, pathOf }, { commands: true });
  const { impact } = service.context;
  impact.baseline = { workspace: baseline, label: 'main' };
  impact.refresh();
  const shown = (path: string) =>
    service
      .diagnostics({ uri: uriOf(path) })
      .map(({ severity, range, message }) => `${severity} ${range.start.line + 1}: ${message}`);
  const fixesAt = (path: string, line: number) => {
    const position = { line: line - 1, character: 0 };
    return service.fixes({ uri: uriOf(path), range: { start: position, end: position } });
  };
  const applyFix = (path: string, line: number, title: string) => {
    const edits =
      fixesAt(path, line)
        .find((fix) => fix.title.startsWith(title))
        ?.edits?.() ?? [];
    for (const file of new Set(edits.map((each) => each.path))) {
      workspace.setBuffer(
        file,
        applyEdits(
          workspace.text(file) ?? '',
          edits.filter((each) => each.path === file),
        ),
      );
    }
    impact.refresh();
  };
  return { service, workspace, impact, shown, fixesAt, applyFix };
}

test('a removal is an error on its line and at each use, closed files included', () => {
  const { service, shown } = editing(staging('id, age'));
  expect(shown('models/stg.sql')).toEqual(['error 4: Removing `email` breaks 1 model and 1 test, and blocks 1 model.']);
  expect(shown('models/mart.sql')).toEqual(['error 1: There is no column email in stg.']);
  expect(shown('models/last.sql')).toEqual([]);
  expect(service.filesWithProblems().map(pathOf).sort()).toEqual([
    'models/mart.sql',
    'models/stg.sql',
    'tests/adult.sql',
  ]);
  expect(service.diagnostics({ uri: uriOf('models/stg.sql') })[0]?.related).toHaveLength(3);
});

test('milder verdicts are information', () => {
  expect(editing(staging('id, upper(mail) as email, age')).shown('models/stg.sql')).toEqual([
    'info 4: Changing `email` may change the rows of 1 model and 1 test, and may change values in 1 model.',
  ]);
});

test('half-typed text keeps the last result, marked stale', () => {
  const { workspace, impact, shown, service } = editing(staging('id, age'));
  applyEdit(workspace, staging('id, age, coalesce('));
  impact.refresh('models/stg.sql');
  expect(shown('models/mart.sql')).toEqual([expect.stringMatching(/no column email.*stale/)]);
  expect(service.impactView()).toMatchObject({ state: 'stale', counts: { breaks: 2, blocked: 1 } });
});

test('restoring a column puts back its text where it was', () => {
  const { applyFix, workspace, impact } = editing(staging('id, age'));
  applyFix('models/mart.sql', 1, 'Restore email');
  expect(`--- models/stg.sql\n${workspace.text('models/stg.sql')}`).toBe(staging('id, lower(mail) as email, age'));
  expect(impact.report?.changes).toEqual([]);
});

test.each(['Keep email as an alias', 'Update the consumers'])('after a rename, "%s" leaves nothing broken', (title) => {
  const { applyFix, impact, workspace } = editing(staging('id, lower(mail) as address, age'));
  applyFix('models/stg.sql', 4, title);
  expect(impact.report?.findings.filter(({ verdict }) => verdict !== 'shape')).toEqual([]);
  expect(workspace.text('models/last.sql')).toContain(title.startsWith('Keep') ? 'where email' : 'where address');
});

test('accepting a break writes headwater.yml, keeps its comments, and ends the errors', () => {
  const { service, workspace, impact, fixesAt, shown } = editing(
    `${staging('id, age')}\n--- headwater.yml\n# Ours.\nversion: 1\n`,
  );
  const argument = fixesAt('models/stg.sql', 4).at(-1)?.command?.argument;
  const { uri, text } = service.acceptBreak({ ...argument!, reason: 'GDPR: #12' });
  expect(text).toMatch(/^# Ours\.\nversion: 1\naccepted:/);
  workspace.setBuffer(pathOf(uri), text);
  impact.refresh();
  expect(shown('models/stg.sql')).toEqual([]);
  expect(shown('models/mart.sql')).toEqual([]);
  expect(service.impactView().rows.map(({ label }) => label)).toEqual(['Accepted', 'Your changes', 'Not checked']);
});

test('the Impact view groups by verdict, with each path', () => {
  const { rows } = editing(staging('id, age')).service.impactView();
  expect(rows.map(({ label }) => label)).toEqual(['Breaks', 'Blocked', 'Your changes', 'Not checked']);
  expect(rows[1]?.children?.[0]?.children?.map(({ label }) => label)).toEqual(['stg.email', 'mart', 'last']);
});

test('the pipeline marks what changed and what it reaches', () => {
  const view = editing(staging('id, age')).service.view({
    kind: 'pipeline',
    uri: uriOf('models/stg.sql'),
    impact: true,
  });
  expect(Object.fromEntries(view.cards.map(({ name, verdict }) => [name, verdict]))).toEqual({
    raw: undefined,
    stg: 'changed',
    mart: 'breaks',
    last: 'blocked',
    adult: 'breaks',
  });
});

test('"what if" answers before any edit', () => {
  const { service } = editing(staging('id, lower(mail) as email, age'));
  const at = { uri: uriOf('models/stg.sql'), position: { line: 3, character: 21 } };
  expect(service.whatIfSubject(at)).toBe('stg.email');
  expect(service.suppose({ ...at, action: 'drop' }).headline).toBe(
    'If stg.email were dropped: it breaks 1 model and 1 test, and blocks 1 model.',
  );
  expect(service.suppose({}).headline).toMatch(/^No change in meaning/);
});

test('names stay text in the Markdown report', () => {
  const name = '"[x](command:y) <img>"';
  const markdown = impactMarkdown(
    reportOf(
      `--- v.sql\ncreate view v as select 1 as a, 2 as ${name}\n--- q.sql\nselect ${name} from v`,
      '--- v.sql\ncreate view v as select 1 as a',
    ),
  );
  expect(markdown).toContain('\\[x\\](command:y) \\<img\\>');
  expect(markdown).not.toMatch(/[^\\]<img/);
});

test('a break inside a macro says so, and a YAML entry is out of date', () => {
  const report = reportOf(
    `${staging('id, email')}
--- macros/domain.sql
{% macro domain() %}split_part(email, '@', 2){% endmacro %}
--- models/schema.yml
models: [{ name: stg, columns: [{ name: email }] }]
--- models/domains.sql
select {{ domain() }} as domain from {{ ref('stg') }}`,
    staging('id'),
  );
  expect(report.findings[0]?.message).toContain('The SQL that the macro domain makes uses it.');
  expect(impactMarkdown(report)).toContain('breaks 1 model, and leaves 1 YAML entry out of date');
});

test('the Impact view has one row for a consumer that breaks on several lines', () => {
  const { service } = editing(
    `${staging('id, age')}\n--- models/twice.sql\nselect email\nfrom {{ ref('stg') }}\nwhere email <> ''`,
  );
  const [breaks] = service.impactView().rows;
  expect(breaks?.description).toBe('3');
  const twice = breaks?.children?.filter(({ label }) => label === 'twice');
  expect(twice?.map(({ children }) => children?.map(({ label }) => label))).toEqual([['Line 1', 'Line 3']]);
});
