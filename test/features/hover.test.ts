import { describe, expect, test } from 'vitest';
import { checkHover, hoverText, open, uriOf } from './support';

const SHOP = `
--- models/payments.sql
select id, method,
  cents / 100 as amount
from {{ source('stripe', 'charges') }} where status = 'paid'
--- models/schema.yml
sources:
  - name: stripe
    tables:
      - name: charges
models:
  - name: payments
    description: One row a payment.
    columns:
      - name: amount
        data_type: numeric
        description: In dollars.
        tests: [not_null]
--- macros/money.sql
{% macro dollars(column, scale=2) %}round({{ column }} / 100, {{ scale }}){% endmacro %}`;

const model = (sql: string) => `${SHOP}\n--- models/revenue.sql\n${sql}`;

describe('a column', () => {
  test('shows its formula, source, earlier steps and filters, with copies collapsed', () => {
    checkHover(
      `with net as (select id, price - discount as net from sales where not refunded),
copied as (select * from net), renamed as (select id, net as value from copied)
select sum(value) as to$0tal from renamed r left join regions g on g.id = r.id`,
      'total',
      'sum(value)',
      'From',
      '- sales.price · aggregated',
      '- sales.discount · aggregated',
      'Earlier steps net.net = price - discount · line 1',
      'Rows chosen by',
      '- where not refunded · net, line 1',
      '- left join regions g on g.id = r.id · line 3',
    );
  });

  test('runs through upstream models to the raw source, with its type and description', () => {
    checkHover(
      model("with paid as (select * from {{ ref('payments') }})\nselect sum(amo$0unt) as total from paid"),
      'paid.amount numeric · computed as payments.amount at payments.sql:2',
      'In dollars.',
      'cents / 100',
      'From stripe.charges.cents · through payments',
      "Rows chosen by where status = 'paid' · payments.sql:3",
      'Used by 1 column in 1 model',
    );
  });

  test("puts an upstream filter on its own way before the query's joins", () => {
    const joins = ['a', 'b', 'c', 'd'].map((table) => `join ${table} on ${table}.id = p.id`).join(' ');
    expect(hoverText(model(`select p.am$0ount from {{ ref('payments') }} p ${joins}`))).toContain(
      "Rows chosen by\n- where status = 'paid' · payments.sql:3\n- join a on a.id = p.id · line 1\n- and 3 more",
    );
  });

  test('links each step to its line', () => {
    const { service, at } = open(model("select amount * 2 as tw$0ice from {{ ref('payments') }}"));
    expect(service.hover(at)?.markdown).toContain(`[payments.sql:2](${uriOf('models/payments.sql')}#L2,3)`);
  });

  test('in YAML says who uses it', () => {
    const readers = `--- models/a.sql\nselect amount, amount * 2 as twice from {{ ref('payments') }}
--- models/b.sql\nselect twice from {{ ref('a') }} where amount > 0`;
    expect(
      hoverText(`${SHOP.replace('name: amount', 'name: am$0ount')}\n${readers}`)
        ?.split('\n')
        .at(-1),
    ).toBe('Used by 3 columns in 2 models, to choose the rows of 1 model and by 1 test');
  });

  test.each([
    ['WHERE', 'select 1 from c where $0x > 0'],
    ['ON', 'select 1 from c join d on d.k = c.$0x'],
    ['USING', 'select 1 from c left join c c2 using ($0x)'],
    ['a GROUP BY ordinal', 'select x from c group by $01'],
    ['ORDER BY', 'select x as y from c order by $0y'],
    ['a window', 'select rank() over (partition by $0x) from c'],
    ['EXCLUDE', 'select * exclude ($0x) from c'],
    ['a subquery', 'select (select 1 from d where d.k = c.$0x) from c'],
    ['the end of its name', 'select x$0 from c'],
    ['half-typed SQL', 'select $0x, c. from c where'],
  ])('is found in %s', (_, query) => {
    expect(hoverText(`with c as (select a + 1 as x, b from t) ${query}`)).toMatch(/a \+ 1\nFrom t\.a/);
  });

  test('is found where a write names it, and bridges temporary tables', () => {
    const script = 'create temp table x as select a + 1 as b from t;\n';
    expect(hoverText(`${script}insert into y ($0p) select b from x`)).toMatch(
      /^y\.p · computed as x\.b at line 1\na \+ 1\nFrom t\.a/,
    );
    expect(hoverText(`${script}update y set $0p = x.b * 2 from x`)).toMatch(/^y\.p\nx\.b \* 2\nFrom t\.a/);
  });

  test('of a union has no one formula', () => {
    checkHover(
      'with u as (select a as x from t union all\nselect b * 2 from s) select $0x from u',
      'u.x',
      'From',
      '- t.a',
      '- s.b',
      'Computed by b * 2 · line 2',
    );
  });

  test('keeps a JSON path', () => {
    expect(hoverText('select payload:user.id as $0id from events', { dialect: 'snowflake' })).toContain(
      'From events.payload.user.id',
    );
  });

  test('says what is uncertain', () => {
    expect(hoverText('select $0x from a join b on a.id = b.id')).toContain('Uncertain “x” could belong to a or b.');
    expect(hoverText('with c as (select 1 as y) select $0x from c')).toContain(
      'Uncertain No table here has a column “x”.',
    );
    expect(
      hoverText(model("select amount + {{ run_query('x').rows[0][0] }} as $0y from {{ ref('payments') }}")),
    ).toMatch(/Uncertain .*query/);
  });

  test('says what is uncertain upstream', () => {
    const view = '--- v.sql\ncreate view v as select x from a, b\n--- q.sql\nselect $0x from v';
    expect(hoverText(view)).toContain('Uncertain In v: “x” could belong to a or b.');
  });

  test('stays short, however long its history', () => {
    const steps = Array.from(
      { length: 40 },
      (_, n) => `s${n + 1} as (select x + t.c${n} as x from s${n} join t on t.id = ${n})`,
    );
    const lines = hoverText(`with s0 as (select 0 as x), ${steps.join(',\n')} select $0x from s40`)!.split('\n');
    expect(lines.filter((line) => line.includes('more'))).toEqual(['- and 36 more', '- and 38 more', '- and 38 more']);
    expect(lines.length).toBeLessThanOrEqual(18);
  });

  test('counts each step of a script once', () => {
    const script = Array.from({ length: 9 }, (_, n) => `create table t${n + 1} as select x + 1 as x from t${n};`);
    expect(hoverText(`${script.join('\n')}\nselect $0x from t9`)).toContain('- and 6 more');
  });

  test('ends on a cycle', () => {
    expect(
      hoverText('with recursive n as (select a as i from t union all select i + 1 from n) select $0i from n'),
    ).toContain('From t.a');
    expect(
      hoverText(
        '--- a.sql\ninsert into a (x) select x + y as x from b\n--- b.sql\ninsert into b (x) select $0x from a',
      ),
    ).toContain('b.y');
  });
});

describe('in a template', () => {
  const withMacro = "select {{ dollars('id') }} as big from {{ ref('payments') }}";

  test('a column names the macro that made it', () => {
    expect(hoverText(model(withMacro.replace('big', 'b$0ig')))).toContain(
      'round(id / 100, 2)\nMade by the macro dollars',
    );
  });

  test("a column in a macro's arguments is that column", () => {
    expect(hoverText(model(withMacro.replace("'id'", "'i$0d'")))).toMatch(/^payments\.id\nFrom stripe\.charges\.id/);
  });

  test('a macro call shows what it became', () => {
    checkHover(
      model(withMacro.replace('dollars', 'dol$0lars')),
      'dollars(column, scale=2) · macro in money.sql:1',
      'round(id / 100, 2)',
      'Makes big',
    );
  });

  test.each(['{{ $0m }}_total', '{{ m }}_to$0tal'])('a name made by a loop is found at %s', (alias) => {
    const loop = `select {% for m in ['card', 'cash'] %}sum(amount) as ${alias}, {% endfor %} 1 from {{ ref('payments') }}`;
    expect(hoverText(model(loop))).toMatch(
      /^revenue\.card_total\nsum\(amount\)\nIn other turns of the loop: cash_total/,
    );
  });

  test('a ref shows its model', () => {
    expect(hoverText(model("select 1 from {{ ref('pay$0ments') }}"))?.split('\n')).toEqual([
      'payments · model (view) · 3 columns',
      'One row a payment.',
      'id, method, amount numeric',
      expect.stringMatching(/\.payments$/),
      expect.stringMatching(/^1 upstream · 1 downstream · depth 1 · impact \d+$/),
    ]);
  });

  test('a source shows the columns known so far, and a missing ref says so', () => {
    expect(hoverText(model("select 1 from {{ sou$0rce('stripe', 'charges') }}"))).toMatch(
      /^stripe\.charges · source · at least 4 columns/,
    );
    expect(hoverText(model("select 1 from {{ ref('go$0ne') }}"))).toContain(
      'Nothing in this project or its packages has this name.',
    );
  });
});

describe('a relation', () => {
  test('that is a CTE lists its columns, inputs and filters', () => {
    checkHover(
      'with c as (select a, b + 1 as d from t where e) select 1 from c $0x',
      'c as x · CTE · 2 columns',
      'a, d',
      'Reads t',
      'Rows chosen by where e · c, line 1',
    );
  });

  test('that is a table lists the columns of its DDL', () => {
    const columns = Array.from({ length: 30 }, (_, n) => `c${n} int`).join(', ');
    expect(hoverText(`--- t.sql\ncreate table t (${columns})\n--- q.sql\nselect 1 from $0t`)).toMatch(
      /^t · table · 30 columns\nc0 int, .* and 14 more/,
    );
  });

  test('under a star lists what it gives, and what is not known', () => {
    checkHover(
      'with c as (select 1 as a, 2 as b) select $0* from c, t',
      '* · at least 2 columns',
      'From',
      '- c: a, b',
      '- t: all of its columns',
      'Uncertain Nothing lists the columns of t. Add the DDL to the workspace, or name a file in the headwater.schema setting.',
    );
  });
});

test.each(['sel$0ect a from t', "select 'a$0' from t", 'select a -- $0a\nfrom t', 'select a  $0 from t'])(
  'nothing is said at %s',
  (sql) => {
    expect(hoverText(sql)).toBeNull();
  },
);

test.each([
  '<img src=x onerror=alert(1)>',
  '](command:evil)',
  '`[x](command:evil)`',
  '``` ![x](http://a/b)',
  '$(zap) **b** www.a.com',
])('the name %s stays text', (name) => {
  const sql = `with "${name}" as (select "${name}" || '\n\`\`\`\n${name}' as "${name}" from t where "${name}" > 0) select "$0${name}" from "${name}"`;
  const { service, at } = open(sql, { dialect: 'postgres' });
  const live = service
    .hover(at)!
    .markdown.replace(/^(`{3,})sql\n[^]*?\n\1$/gm, '')
    .replace(/\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '')
    .replace(/\[line \d+\]\(file:[^)]*\)/g, '');
  expect(live).not.toMatch(/[<`[\]]|\$\(|www\.|:\/\//);
});

test('a column that is loaded from a file is the source, not the whole file', () => {
  const files = `
--- load.sql
create table people (id int, age int);
copy people from 'people.csv' csv
--- q.sql
select age + 1 as ne$0xt from people`;
  expect(hoverText(files, { dialect: 'postgres' })).toContain('From people.age');
});
