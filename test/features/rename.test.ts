import { expect, test } from 'vitest';
import { applyEdits } from '../../src/features/rename/edits';
import { open } from './support';

/** The files that a rename to `address` edits, as they are afterwards, and what it could not mend. */
function renamed(text: string, newName = 'address') {
  const { service, workspace, at } = open(text, { dialect: 'postgres' });
  const { edits = [], leftOver = [] } = service.rename({ ...at, newName }) ?? {};
  const paths = [...new Set(edits.map(({ path }) => path))].sort();
  const files = paths.map(
    (path) =>
      `--- ${path}\n${applyEdits(
        workspace.text(path) ?? '',
        edits.filter((edit) => edit.path === path),
      )}`,
  );
  return { files: `\n${files.join('\n')}`, leftOver: leftOver.map(({ verdict, file }) => `${verdict} ${file}`) };
}

test('goes through stars and plain copies, and stops at an alias', () => {
  expect(
    renamed(`
--- schema.sql
create table users (id int, email text)
--- all.sql
create view everyone as with x as (select * from users) select * from x
--- list.sql
create view list as select e.ema$0il, email as contact from everyone e where email <> ''
--- job.sql
insert into users (id, email) select 1, contact from list order by email
--- other.sql
select email from strangers`),
  ).toEqual({
    leftOver: [],
    files: `
--- job.sql
insert into users (id, address) select 1, contact from list order by address
--- list.sql
create view list as select e.address, address as contact from everyone e where address <> ''
--- schema.sql
create table users (id int, address text)`,
  });
});

test('adds an alias where the name comes from outside, and edits dbt YAML', () => {
  expect(
    renamed(`
--- models/stg.sql
select id, email from {{ source('app', 'users') }} where email is not null
--- models/mart.sql
select id, em$0ail from {{ ref('stg') }}
--- models/schema.yml
sources:
  - name: app
    tables: [{ name: users, columns: [{ name: email }] }]
models:
  - name: mart
    columns:
      - name: email # kept
        tests: [unique]`),
  ).toEqual({
    leftOver: [],
    files: `
--- models/mart.sql
select id, address from {{ ref('stg') }}
--- models/schema.yml
sources:
  - name: app
    tables: [{ name: users, columns: [{ name: email }] }]
models:
  - name: mart
    columns:
      - name: address # kept
        tests: [unique]
--- models/stg.sql
select id, email as address from {{ source('app', 'users') }} where email is not null`,
  });
});

test('edits EXCLUDE lists', () => {
  expect(
    renamed('-- dialect: snowflake\nwith x as (select 1 as id, 2 as em$0ail) select * exclude (email) from x').files,
  ).toContain('(select 1 as id, 2 as address) select * exclude (address) from x');
});

test('keeps USING when both sides are renamed, and turns it into ON when one is', () => {
  const tables =
    '--- a.sql\ncreate view a as select 1 as id, 2 as em$0ail\n--- b.sql\ncreate view b as select 1 as id, 2 as email';
  const { files, leftOver } = renamed(`${tables}\n--- q.sql\nselect id, email from a join b using (id, email)`);
  expect(files).toContain('select a.id, a.address from a join b on a.id = b.id and a.address = b.email');
  expect(leftOver.filter((each) => each.startsWith('breaks'))).toEqual([]);
  expect(renamed(`${tables}\n--- q.sql\nselect email from a join a twin using (email)`).files).toContain(
    'select address from a join a twin using (address)',
  );
});

test("names a use in a macro's output, which it cannot edit", () => {
  const { files, leftOver } = renamed(`
--- macros/domain.sql
{% macro domain() %}split_part(email, '@', 2){% endmacro %}
--- models/stg.sql
select 'a@b' as ema$0il
--- models/domains.sql
select {{ domain() }} as domain from {{ ref('stg') }}`);
  expect(files).toBe("\n--- models/stg.sql\nselect 'a@b' as address");
  expect(leftOver).toEqual(['breaks models/domains.sql']);
});

test('quotes a name that needs it, and reports a clash', () => {
  const files = '--- v.sql\ncreate view v as select 1 as id, 2 as ema$0il\n--- q.sql\nselect email from v';
  expect(renamed(files, 'e-mail; drop').files).toContain('select "e-mail; drop" from v');
  expect(renamed(files, 'id').leftOver).toContain('breaks v.sql');
});

test('refuses a name that is not defined in these files, and says what to do', () => {
  const { service, at } = open('select id from raw where ema$0il is null');
  expect(() => service.prepareRename(at)).toThrow(/outside these files\. Give it an alias/);
});

test.each(['{{ c.name }}', 'cast({{ c.name }} as text) as {{ c.name }}'])(
  'renames every branch of a union that a macro lines up with %s',
  (item) => {
    const { files, leftOver } = renamed(`
--- macros/stack.sql
{% macro stack(relations) %}{% for r in relations %}
(select {% for c in adapter.get_columns_in_relation(r) %}${item}{{ ',' if not loop.last }}{% endfor %} from {{ r }})
{{ 'union all' if not loop.last }}{% endfor %}{% endmacro %}
--- models/web.sql
select 1 as id, 'a' as email
--- models/shop.sql
select 2 as id, 'b' as ema$0il
--- models/everyone.sql
{{ stack([ref('web'), ref('shop')]) }}
--- models/list.sql
select email from {{ ref('everyone') }}`);
    expect(files.match(/address/g)).toHaveLength(3);
    expect(leftOver).toEqual([]);
  },
);

test('names a use in a Jinja branch that is not taken, but none in a comment', () => {
  const { leftOver } = renamed(`
--- models/stg.sql
select 'a@b' as ema$0il
--- models/list.sql
{# email #}
select {% if var('upper', false) %} upper(email) /* email */ {% else %} email {% endif %} as x from {{ ref('stg') }}`);
  expect(leftOver).toEqual(['unknown models/list.sql']);
});

test("edits a macro's argument, but not another table's column, a literal or a ref in it", () => {
  const { files, leftOver } = renamed(`
--- macros/same.sql
{% macro same(a, b, unused) %}lower({{ a }}) = lower({{ b }}){% endmacro %}
--- models/email.sql
select 'a@b' as ema$0il
--- models/other.sql
select 'a@b' as email
--- models/list.sql
select {{ same('e.email', "o.email || 'e.email'", ref('email')) }} as x from {{ ref('email') }} e, {{ ref('other') }} o`);
  expect(files).toContain(`{{ same('e.address', "o.email || 'e.email'", ref('email')) }}`);
  expect(leftOver).toEqual([]);
});

test('takes the tags in headwater.yml along, and leaves those of other tables', () => {
  const config = (column: string) => `
--- headwater.yml
tags:
  apply:
    - { tag: pii, asset: staff, columns: [email] }
    - tag: pii
      asset: users
      columns: [id, ${column}]`;
  const schema = (column: string) => `
--- schema.sql
create table users (id int, ${column} text); create table staff (email text)`;
  expect(renamed(config("'email'") + schema('ema$0il'))).toEqual({
    leftOver: [],
    files: config('address') + schema('address'),
  });
});
