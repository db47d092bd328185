import { describe, expect, it } from 'vitest';
import { walkColumns } from '../../src/graph';
import { checkImpact } from '../../src/impact';
import { textContent } from '../../src/workspace';
import { fixture } from '../support/fixture';

const PROJECT = `--- dbt_project.yml
name: shop
--- raw.sql
create table raw.people (id int, email text);
--- models/customers.sql
select id, email from raw.people
--- headwater.yml
version: 1
assets:
  - name: Customer 360
    kind: dashboard
    owner: Growth
    link: https://bi.example.com/7
    properties: { tool: Looker }
    upstream:
      - asset: customers
        columns:
          - id
          - { from: email, to: contact }
  - name: CRM
    kind: external
    downstream:
      - asset: raw.people
        columns: [{ from: Mail, to: email }]
`;

function breaksAfter(path: string, text: string | undefined) {
  const { workspace } = fixture(PROJECT);
  const baseline = workspace.fork(new Map());
  workspace.setFile(path, text === undefined ? undefined : textContent(text));
  const { findings } = checkImpact(baseline, workspace, 'main');
  return findings
    .filter(({ verdict, file }) => verdict === 'breaks' && file === 'headwater.yml')
    .map(({ name, line }) => `${name}:${line}`);
}

function problemsWith(entries: string) {
  const { workspace } = fixture(PROJECT + entries);
  return workspace.problems().map(({ line, message }) => `${line} ${message}`);
}

describe('declared assets', () => {
  it('join the graph at both ends', () => {
    const { workspace } = fixture(PROJECT);
    const graph = workspace.graph();
    const steps = walkColumns(graph, 'declared:CRM', 'Mail', { direction: 'downstream' });
    expect(steps.map(({ asset, column }) => `${asset}.${column}`)).toEqual([
      'raw.people.email',
      'model.shop.customers.email',
      'declared:Customer 360.contact',
    ]);
    expect(graph.asset('declared:Customer 360')).toMatchObject({
      kind: 'dashboard',
      origins: ['declared'],
      owners: ['Growth'],
      url: 'https://bi.example.com/7',
      meta: { tool: 'Looker' },
      place: { file: 'headwater.yml', line: 3 },
    });
    expect(workspace.problems()).toEqual([]);
  });

  it('follow edits of headwater.yml, and leave the graph alone otherwise', () => {
    const { workspace } = fixture(PROJECT);
    const { version } = workspace.graph();
    expect(workspace.graph().version).toBe(version);
    workspace.setBuffer('headwater.yml', 'assets:\n  - { name: customers, upstream: [raw.people], owner: Ana }');
    expect(workspace.graph().has('declared:CRM')).toBe(false);
    expect(workspace.graph().asset('model.shop.customers')).toMatchObject({ kind: 'model', owners: ['Ana'] });
  });

  it('get a problem for a missing asset or column', () => {
    expect(problemsWith('      - nowhere\n      - { asset: customers, columns: [phone] }\n  - name: Nobody')).toEqual([
      '18 There is no asset called nowhere. Correct the name, or declare it under `assets`.',
      '19 There is no column phone in customers. It has id, email.',
      '20 There is no asset called Nobody. Correct the name, or give the entry a `kind` to declare it.',
    ]);
  });

  it('break on the line of a mapped column that is dropped', () => {
    expect(breaksAfter('models/customers.sql', 'select id from raw.people')).toEqual(['Customer 360:12']);
    expect(breaksAfter('raw.sql', 'create table raw.people (id int);')).toEqual(['CRM:17']);
  });

  it('break when the model that they read is removed', () => {
    expect(breaksAfter('models/customers.sql', undefined)).toEqual(['Customer 360:9']);
  });
});
