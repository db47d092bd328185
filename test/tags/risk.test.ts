import { describe, expect, it } from 'vitest';
import { checkGithub } from '../../src/cli/ci/github';
import { checkSarif } from '../../src/cli/ci/sarif';
import { checkText } from '../../src/cli/text/check-text';
import { impactMarkdown } from '../../src/features/impact/report-markdown';
import { checkImpact } from '../../src/impact';
import { open, readable, uriOf } from '../features/support';

const tagging = (...columns: string[]) =>
  `tags:\n  apply:\n    - { tag: pii, asset: raw.people, columns: [${columns.join(', ')}] }\n`;

const PROJECT = `--- raw.sql
create table raw.people (id int, email text, phone text, plan text);
--- models/people.sql
select id, md5(phone) as phone from raw.people
--- models/all_people.sql
select * from {{ ref('people') }}
--- models/ids.sql
select id from {{ ref('people') }}
--- headwater.yml
${tagging('email', 'phone')}`;

function edit(edits: Record<string, string>) {
  const { service, workspace } = open(PROJECT);
  const baseline = workspace.fork(new Map());
  for (const [path, text] of Object.entries(edits)) workspace.setBuffer(path, text);
  const report = checkImpact(baseline, workspace, 'main');
  return { service, baseline, report, messages: report.warnings.map(({ message }) => message) };
}

describe('a sensitive column that newly reaches an asset', () => {
  const LEAK = { 'models/people.sql': 'select id, md5(phone) as phone,\n  email\nfrom raw.people' };

  it('is a warning at each asset, in every format and in the editor', () => {
    const { report, messages, service, baseline } = edit(LEAK);
    expect(messages).toEqual([
      'raw.people.email (pii) now reaches people.email, copied.',
      'raw.people.email (pii) now reaches all_people.email, copied.',
    ]);
    const formats = [
      checkText(report),
      readable(impactMarkdown(report)),
      checkGithub(report, ''),
      checkSarif(report, ''),
    ];
    for (const text of formats) expect(text).toContain(messages[0]);
    service.context.impact.baseline = { workspace: baseline, label: 'main' };
    service.context.impact.refresh();
    expect(service.diagnostics({ uri: uriOf('models/people.sql') })).toContainEqual(
      expect.objectContaining({
        severity: 'warning',
        message: messages[0],
        range: { start: { line: 1, character: 2 }, end: { line: 1, character: 7 } },
      }),
    );
  });

  it('includes one that is no longer hashed, and a new declared link', () => {
    expect(edit({ 'models/people.sql': 'select id, phone from raw.people' }).messages[0]).toBe(
      'raw.people.phone (pii) now reaches people.phone, copied and no longer hashed.',
    );
    const link = 'assets:\n  - { name: Ads, kind: external, upstream: [{ asset: people, columns: [phone] }] }';
    expect(edit({ 'headwater.yml': tagging('email', 'phone') + link }).messages).toEqual([
      'raw.people.phone (pii) now reaches Ads.phone, hashed.',
    ]);
  });

  it.each<[string, Record<string, string>]>([
    ['a filter', { 'models/people.sql': "select id, md5(phone) as phone from raw.people where email <> ''" }],
    ['a rename', { 'models/people.sql': 'select id, md5(phone) as digest from raw.people' }],
    [
      'a new tag',
      {
        'headwater.yml': tagging('email', 'phone', 'id'),
        'models/people.sql': 'select id, md5(phone) as phone, plan from raw.people',
      },
    ],
    [
      'renaming the tagged column',
      {
        'raw.sql': 'create table raw.people (id int, email text, mobile text, plan text);',
        'headwater.yml': tagging('email', 'mobile'),
        'models/people.sql': 'select id, md5(mobile) as phone from raw.people',
      },
    ],
  ])('is not %s', (_, edits) => expect(edit(edits).messages).toEqual([]));
});

describe('doctor', () => {
  const messagesOf = (text: string, id: string) =>
    open(text)
      .service.doctor()
      .sections.find((section) => section.id === id)
      ?.items.map(({ message }) => message);

  it('ranks assets, and names their untested columns', () => {
    const readers = [1, 2, 3, 4, 5].map((n) => `--- models/r${n}.sql\nselect id + 1 as i, total from {{ ref('hub') }}`);
    const text = `--- models/hub.sql\nselect 1 as id, 2 as total, 3 as unused\n${readers.join('\n')}
--- models/hub.yml
models:
  - name: hub
    columns: [{ name: id, data_tests: [not_null] }]`;
    expect(messagesOf(text, 'critical')).toEqual(['hub: impact 33, with 5 assets downstream.']);
    expect(messagesOf(text, 'untested')).toEqual(['hub.total affects at least 5 assets.']);
  });

  it('flags a table written before its upstream, through a view', () => {
    const day = (n: number) => `2026-01-0${n}T00:00:00Z`;
    const seen = { firstSeen: day(1), lastSeen: day(1) };
    const object = (id: string, kind: string, written: number) => {
      return { id, kind, name: ['d', 's', id], status: 'active', facts: { lastWrittenAt: day(written) }, ...seen };
    };
    const edge = (source: string, target: string) => {
      return { source, target, kind: 'write', evidence: [], lastChanged: day(1), ...seen };
    };
    const snapshot = JSON.stringify({
      ...{ version: 1, connection: { id: 'w', platform: 'postgres' }, fetchedAt: day(9), historyDays: 1 },
      objects: [object('a', 'table', 5), object('v', 'view', 1), object('old', 'table', 3), object('new', 'table', 6)],
      ...{ edges: [edge('a', 'v'), edge('v', 'old'), edge('v', 'new')], queries: [], notices: [] },
    });
    expect(messagesOf(`--- .headwater/warehouse/w.json\n${snapshot}\n--- q.sql\nselect 1`, 'stale')).toEqual([
      'd.s.old was last written at 2026-01-03 00:00 UTC, and d.s.a at 2026-01-05 00:00 UTC.',
    ]);
  });
});
