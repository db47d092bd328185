import { describe, expect, it } from 'vitest';
import { tagsCsv } from '../../src/export/tags-text';
import { columnTags } from '../../src/features/tags/shown';
import { hoverText, open, uriOf } from '../features/support';

const SNOWFLAKE = { dialect: 'snowflake' } as const;
const PEOPLE = `--- people.sql
create table db.raw.people (id int, email text with tag (pii = 'email'), plan text);
`;

function tagsOn(text: string, ...columns: string[]) {
  const { service, workspace } = open(text, SNOWFLAKE);
  return columns.map((name) => {
    const at = name.lastIndexOf('.');
    const address = { asset: workspace.graph().find(name.slice(0, at))[0]!, column: name.slice(at + 1) };
    return columnTags(service.context, [address])
      .map(({ label, story }) => `${label} ${story}`)
      .join(', ');
  });
}

describe('inheritance', () => {
  it('runs from the account down, and the lowest level wins', () => {
    const text = `--- ddl.sql
alter database db set tag tier = 'bronze';
alter schema db.raw set tag tier = 'silver';
create table db.raw.t (a int, b int with tag (tier = 'gold'));
create table db.other.u (a int);
create table far.raw.v (a int);
--- headwater.yml
tags:
  apply:
    - { tag: tier, value: tin }`;
    expect(tagsOn(text, 't.a', 't.b', 'u.a', 'v.a')).toEqual([
      'tier=silver set on its schema in SQL',
      'tier=gold set in SQL',
      'tier=bronze set on its database in SQL',
      'tier=tin set on its account in headwater.yml',
    ]);
  });

  it('ends at false, and at UNSET TAG', () => {
    const text = `${PEOPLE}alter table db.raw.people modify column email unset tag pii;
create table db.raw.cards (number text, brand text);
--- headwater.yml
tags:
  apply:
    - { tag: pci, asset: cards }
    - { tag: pci, value: false, asset: cards, columns: [brand] }`;
    expect(tagsOn(text, 'people.email', 'cards.number', 'cards.brand')).toEqual([
      '',
      'pci set on its table in headwater.yml',
      '',
    ]);
  });

  const DBT = `--- models/a.sql
{{ config(tags=['nightly', 'non_pii']) }} select id, ssn from raw.t
--- models/b.sql
select * from {{ ref('a') }}
--- models/a.yml
models:
  - name: a
    columns:
      - { name: ssn, meta: { contains_phi: true, team: risk } }
`;

  it("takes dbt's sensitive meta, and keeps selection tags off columns", () => {
    expect(tagsOn(DBT, 'a.id', 'b.id', 'b.ssn')).toEqual(['', '', 'contains_phi copied from a.ssn']);
  });

  it('lets headwater.yml say what is sensitive', () => {
    expect(tagsOn(`${DBT}--- headwater.yml\ntags: { sensitive: [nightly] }`, 'b.ssn')).toEqual([
      'nightly copied from a.ssn',
    ]);
  });
});

describe('propagation', () => {
  it('says what happened to the value', () => {
    const text = `${PEOPLE}--- views.sql
create view a as with h as (select sha2(lower(email)) as digest, email from db.raw.people)
select email as same, upper(email) as loud, digest, digest || email as both from h;
create view b as select count(distinct same) as n, max(1) as one from a;
create view c as select trim(digest) as still from a;`;
    const stories = tagsOn(text, 'a.same', 'a.loud', 'a.digest', 'a.both', 'b.n', 'c.still', 'b.one');
    const handlings = ['copied', 'transformed', 'hashed', 'transformed', 'aggregated', 'hashed'];
    expect(stories).toEqual([...handlings.map((how) => `pii=email ${how} from db.raw.people.email`), '']);
  });

  it('passes through * over unknown columns, and round a cycle', () => {
    const text = `--- a.sql
alter table raw.t modify column email set tag pii = 'true';
create view v as select * from raw.t;
--- b.sql
insert into x (e) select email from v union all select e from y;
--- c.sql
insert into y (e) select e from x;`;
    expect(tagsOn(text, 'y.e')).toEqual(['pii copied from raw.t.email']);
  });

  it('shows in the hover, inside a CTE too', () => {
    const hover = (sql: string) => hoverText(`${PEOPLE}--- q.sql\n${sql}`, SNOWFLAKE);
    expect(hover('select md5(email) as $0h from db.raw.people')).toContain(
      'Tags pii=email hashed from db.raw.people.email',
    );
    expect(hover('with c as (select upper(email) as $0e from db.raw.people) select 1 from c')).toContain(
      'Tags pii=email from db.raw.people.email',
    );
  });

  it('shows in the panel', () => {
    const { service } = open(`${PEOPLE}--- q.sql\ncreate view v as select id, email from db.raw.people`, SNOWFLAKE);
    const card = service.view({ kind: 'pipeline', uri: uriOf('q.sql') }).cards.find(({ name }) => name === 'v');
    expect(card?.badges).toEqual([{ text: 'pii=email', tooltip: 'in email', tone: 'warning' }]);
    expect(card?.columns.map(({ badges }) => badges?.[0]?.tooltip)).toEqual([
      undefined,
      'copied from db.raw.people.email',
    ]);
  });
});

describe('where a tag goes', () => {
  const { service } = open(
    `${PEOPLE}--- views.sql
create view a as select email from db.raw.people;
create view b as select a.email || p.email as two from a, db.raw.people p;
create view staff as select id from db.raw.people where email like '%@shop';
create view tally as select count(*) as n from a;
--- headwater.yml
assets:
  - { name: '=Board', kind: dashboard, upstream: [a] }`,
    SNOWFLAKE,
  );

  it('lists each path, and filters and gaps apart', () => {
    const [spread] = service.tags({ tag: 'pii' }).tags;
    expect(spread?.paths.map(({ path }) => path.map(({ name }) => name).join(' ')).sort()).toEqual([
      'db.raw.people a',
      'db.raw.people a b',
      'db.raw.people b',
    ]);
    expect(spread?.filters).toMatchObject([{ name: 'staff', role: 'filter', file: 'views.sql', line: 3 }]);
    expect(spread?.gaps).toMatchObject([{ name: '=Board', reason: 'It reads a, but which columns is not known.' }]);
  });

  it('keeps formulas out of CSV', () => {
    expect(tagsCsv(service.tags({}))).toContain("pii,gap,'=Board,dashboard");
  });

  it('names the tags that exist', () => {
    expect(() => service.tags({ tag: 'phi' })).toThrow('Nothing has the tag "phi". There is pii=email.');
  });
});

it('"Add Lineage Link" keeps comments, and its entry joins the graph', () => {
  const { service, workspace } = open(`${PEOPLE}--- headwater.yml\n# Ours\nversion: 1 # keep\n`, SNOWFLAKE);
  const upstream = { name: service.linkEnds({})[0]!.name };
  expect(service.linkColumns(upstream)).toEqual(['id', 'email', 'plan']);
  const { text } = service.addLink({ upstream, downstream: { name: 'Leads', kind: 'file' }, columns: ['email'] });
  expect(text).toContain('# Ours\nversion: 1 # keep\n');
  workspace.setBuffer('headwater.yml', text);
  expect(service.tags({ tag: 'pii' }).tags[0]?.paths).toMatchObject([{ name: 'Leads', column: 'email' }]);
});

it('a tag on a name that matches nothing is a gap, and is not said to be set', () => {
  const { service } = open(
    `${PEOPLE}--- staff.sql
create table staff (mail text);
--- headwater.yml
tags:
  apply:
    - { tag: phi, asset: people, columns: [plan, mail] }
    - { tag: phi, asset: staff, columns: [mail] }
    - { tag: pci, asset: crads }`,
    SNOWFLAKE,
  );
  const [phi] = service.tags({ tag: 'phi' }).tags;
  expect(phi?.origins.map(({ name, column }) => `${name}.${column}`)).toEqual(['db.raw.people.plan', 'staff.mail']);
  expect(phi?.gaps).toMatchObject([{ name: 'db.raw.people', column: 'mail', file: 'headwater.yml', line: 3 }]);
  expect(service.tags({ tag: 'pci' }).tags[0]?.gaps[0]?.reason).toContain('There is no asset called crads.');
  expect(service.tags({}).tags.map(({ tag, gaps }) => `${tag} ${gaps.length}`)).toEqual(['pci 1', 'phi 1', 'pii 0']);
});
