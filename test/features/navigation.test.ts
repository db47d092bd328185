import { describe, expect, test } from 'vitest';
import type { OutlineItem } from '../../src/features';
import { checkDefinition, checkHighlights, checkReferences, open } from './support';

const PAYMENTS = `
--- models/payments.sql
select id,
  cents / 100 as amount from {{ source('stripe', 'charges') }}
--- models/sources.yml
sources:
  - name: stripe
    tables:
      - name: charges
        columns:
          - name: cents
--- macros/money.sql
{% macro dollars(column) %}{{ column }} / 100{% endmacro %}`;

describe('definition', () => {
  test('of a column is the nearest place that names it, past stars', () => {
    checkDefinition(
      'with a as (select x + 1 as y from t),\nb as (select * from a)\nselect $0y from b',
      'query.sql:1 y',
    );
  });

  test('of a column of a union is in each branch', () => {
    checkDefinition(
      'with u as (select a as x from t\nunion all select b from s)\nselect $0x from u',
      'query.sql:1 x',
      'query.sql:2 b',
    );
  });

  test('of a CTE and of an alias', () => {
    checkDefinition('with paid as (select 1 as x)\nselect p.x from pa$0id p', 'query.sql:1 paid');
    checkDefinition('select $0p.x\nfrom paid p', 'query.sql:2 p');
  });

  test('of a shadowed CTE is the inner one', () => {
    checkDefinition(
      'with a as (select 1 as x)\nselect * from (with a as (select 2 as x)\nselect x from $0a) s',
      'query.sql:2 a',
    );
  });

  test('of a table and its column is their DDL, in another file', () => {
    const ddl = '--- ddl.sql\ncreate table orders (\n  id int,\n  total int)\n--- q.sql\n';
    checkDefinition(`${ddl}select to$0tal from orders`, 'ddl.sql:3 total');
    checkDefinition(`${ddl}select total from ord$0ers`, 'ddl.sql:1 orders');
  });

  test("of a temporary table's column is in the statement that filled it", () => {
    checkDefinition('create temp table x as select a + 1 as b from t;\nselect $0b from x', 'query.sql:1 b');
  });

  test('crosses models, through one that only passes the column on', () => {
    const middle = "--- models/middle.sql\nselect * from {{ ref('payments') }}";
    checkDefinition(
      `${PAYMENTS}\n${middle}\n--- models/m.sql\nselect am$0ount from {{ ref('middle') }}`,
      'models/payments.sql:2 amount',
    );
  });

  test('of ref, source, a macro and a source column', () => {
    const model = (sql: string) => `${PAYMENTS}\n--- models/m.sql\n${sql}`;
    checkDefinition(model("select 1 from {{ ref('pay$0ments') }}"), 'models/payments.sql:1');
    checkDefinition(model("select 1 from {{ sou$0rce('stripe', 'charges') }}"), 'models/sources.yml:4 charges');
    checkDefinition(model("select {{ dol$0lars('x') }} from t"), 'macros/money.sql:1 dollars');
    checkDefinition(model("select ce$0nts from {{ source('stripe', 'charges') }}"), 'models/sources.yml:6 cents');
  });

  test('of a macro that another macro calls', () => {
    checkDefinition(
      `${PAYMENTS}\n--- macros/more.sql\n{% macro twice(c) %}2 * {{ dol$0lars(c) }}{% endmacro %}`,
      'macros/money.sql:1 dollars',
    );
  });

  test('of a ref in a branch that is not taken', () => {
    checkDefinition(
      `${PAYMENTS}\n--- models/m.sql\nselect 1 {% if false %}from {{ ref('pay$0ments') }}{% endif %}`,
      'models/payments.sql:1',
    );
  });

  test('of a column in YAML is in its model', () => {
    const yaml = '--- models/schema.yml\nmodels:\n  - name: payments\n    columns:\n      - name: am$0ount';
    checkDefinition(`${PAYMENTS}\n${yaml}`, 'models/payments.sql:2 amount');
  });

  test('of an unknown table is nowhere', () => {
    checkDefinition('select $0a from t');
  });
});

describe('highlight', () => {
  test('follows a column under one name, and stops at a rename', () => {
    checkHighlights(
      'with c as (select x, 1 as z from t where x > 0) select $0x as y, z from c order by y',
      'with c as (select «x», 1 as z from t where «x» > 0) select «x» as y, z from c order by y',
    );
  });

  test('tells columns of one name apart', () => {
    checkHighlights(
      'select a.$0id, b.id from a join b on a.id = b.id',
      'select a.«id», b.id from a join b on a.«id» = b.id',
    );
  });

  test('tells the sides of a self-join apart', () => {
    checkHighlights('select $0l.x from t l join t r on l.x = r.y', 'select «l».x from t «l» join t r on «l».x = r.y');
  });

  test('marks a CTE wherever it is named', () => {
    checkHighlights(
      'with $0c as (select 1 as x) select c.x from c',
      'with «c» as (select 1 as x) select «c».x from «c»',
    );
  });
});

describe('references', () => {
  test('of a column reach through stars, into YAML, and not past a rename', () => {
    checkReferences(
      `--- models/a.sql\nselect x + 1 as am$0ount from t
--- models/b.sql\nselect * from {{ ref('a') }}
--- models/c.sql\nselect amount as total\nfrom {{ ref('b') }} where amount > 0
--- models/d.sql\nselect total, 1 as amount from {{ ref('c') }}
--- models/schema.yml\nmodels:\n  - name: b\n    columns:\n      - name: amount\n        tests: [not_null]`,
      'models/a.sql:1 amount',
      'models/c.sql:1 amount',
      'models/c.sql:2 amount',
      'models/schema.yml:4 amount',
      'models/schema.yml:5 not_null',
    );
  });

  test('of a table are its definition, its readers and its writers', () => {
    checkReferences(
      '--- a.sql\ncreate table t (x int)\n--- b.sql\ninsert into t select 1\n--- c.sql\nselect x from $0t',
      'a.sql:1 t',
      'b.sql:1 t',
      'c.sql:1 t',
    );
  });

  test('of a model are its refs', () => {
    checkReferences(
      "--- models/a.sql\nselect 1 as x\n--- models/b.sql\nselect x from {{ ref('$0a') }}\n--- models/c.sql\nselect x from {{ ref('a') }}",
      'models/a.sql:1',
      "models/b.sql:1 ref('a')",
      "models/c.sql:1 ref('a')",
    );
  });

  test('of a macro are its calls, in models and macros', () => {
    checkReferences(
      `${PAYMENTS}\n--- macros/more.sql\n{% macro twice(c) %}2 * {{ dollars(c) }}{% endmacro %}\n--- models/m.sql\nselect {{ dol$0lars('x') }} from t`,
      'macros/money.sql:1 dollars',
      'macros/more.sql:1 dollars(c)',
      "models/m.sql:1 dollars('x')",
    );
  });

  test('leave out the declaration when asked', () => {
    const { service, at, show } = open('with c as (select 1 as x)\nselect $0x + 1 from c');
    expect(service.references({ ...at, includeDeclaration: false }).map(show)).toEqual(['query.sql:2 x']);
  });
});

test('the outline has statements, nested CTEs and result columns', () => {
  const { service, at } = open(`
create view v as with a as (with inner_a as (select 1 as x) select x from inner_a) select x, x + 1 as y from a;
grant select on v to someone;
delete from t where x = 1`);
  const names = (items: readonly OutlineItem[]): unknown[] =>
    items.map(({ name, children }) => (children.length > 0 ? [name, ...names(children)] : name));
  expect(names(service.outline(at))).toEqual([['CREATE VIEW v', ['a', 'inner_a'], 'x', 'y'], 'DELETE t']);
});

test('workspace symbols find models and columns, best first', () => {
  const { service, show } = open(
    `${PAYMENTS}\n--- models/amounts.sql\nselect amount as paid_amount from {{ ref('payments') }}`,
  );
  const found = (query: string) =>
    service.workspaceSymbols({ query }).map(({ name, location }) => `${name} ${show(location)}`);
  expect(found('amount')).toEqual([
    'amount models/payments.sql:2',
    'amounts models/amounts.sql:1',
    'paid_amount models/amounts.sql:1',
  ]);
  expect(found('pymnts.amo')).toEqual(['payments.amount models/payments.sql:2']);
});
