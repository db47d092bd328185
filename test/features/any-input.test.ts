import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineIndex } from '../../src/text/line-index';
import { hoverText, open } from './support';

const QUERY = 'with c as (\n  select a + 1 as x from t where b > 0\n)\nselect $0x from c';

test.each([
  ['CRLF', QUERY.replaceAll('\n', '\r\n')],
  ['a lone CR', QUERY.replaceAll('\n', '\r')],
  ['a byte-order mark', `\uFEFF${QUERY}`],
  ['tabs and no-break spaces', QUERY.replaceAll('  ', '\t').replace(' from c', '\u00A0from c')],
  ['emoji before the name', QUERY.replace('select $0', 'select /* 😀 顧客 */ $0')],
])('%s gives the same hover', (_, text) => {
  expect(hoverText(text)).toBe(hoverText(QUERY));
});

const MODEL = `{{ config(materialized='incremental') }}
with recursive r as (select 1 as n union all select n + 1 from r), p as (select * exclude (k) from {{ ref('up') }})
select {% for m in ['a', 'b'] %} sum(case when x = '{{ m }}' then n end) over (order by k) as {{ m }}_n, {% endfor %} p.*
from p left join (select x, k from {{ ref('up') }}) u using (x), r where exists (select 1 from r q where q.n = p.x)
{% if is_incremental() %} and x > (select max(x) from {{ this }}) {% endif %}`;
const SCRIPT = `create temp table a as with c as (select x, y from t pivot (sum(v) for k in (1, 2))) select * from c;
merge into b using a on a.x = b.x when matched and a.y > 0 then update set y = a.y when not matched then insert (x) values (a.x);
update b set y = (select max(y) from a) where x in (select x from a); alter table b rename column y to z; drop table a`;

test.each([
  ['models/m.sql', MODEL],
  ['script.sql', SCRIPT],
])('no feature throws or draws a broken picture on a damaged %s', (file, text) => {
  const { service, workspace, path, at } = open(
    `--- models/up.sql\nselect 1 as x, 2 as k -- ref('')\n--- ${file}\n${text}`,
  );
  const place = fc.nat(text.length);
  const check = fc.property(place, fc.nat(30), place, (start, length, cursor) => {
    const damaged = text.slice(0, start) + text.slice(start + length);
    workspace.setBuffer(path, damaged);
    const params = { uri: at.uri, position: new LineIndex(damaged).positionAt(cursor) };
    for (const feature of ['hover', 'definition', 'references', 'highlights', 'queryUpToCte'] as const)
      service[feature](params);
    for (const feature of ['outline', 'lenses', 'diagnostics', 'fileStatus', 'tree'] as const) service[feature](params);
    for (const kind of ['query', 'script', 'pipeline'] as const) {
      const { cards, edges } = service.view({ kind, ...params });
      const ids = cards.flatMap(({ id, columns }) => [id, ...columns.map((column) => column.id)]);
      const named = [...edges.flatMap(({ from, to }) => [from, to]), ...cards.flatMap(({ parent }) => parent ?? [])];
      expect(new Set([...ids, ...named]).size).toBe(ids.length);
    }
  });
  fc.assert(check, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 150) });
});
