import type { DialectName } from '../../src/dialect/dialect';

/** Valid scripts that between them use most of the grammar. Property tests and the fuzzer break them. */
export const SAMPLES: readonly (readonly [DialectName, string])[] = [
  [
    'ansi',
    `with recursive c (n) as (select 1 union all select n + 1 from c where n < 9), d as (select * from c) select d.n, count(*) total from d left join e on e.n = d.n and e.k in (1, 2) group by rollup (d.n) having sum(x) > 0 order by 1 desc nulls last limit 3 offset 1`,
  ],
  [
    'ansi',
    `select case when a is not null then cast(a as decimal(10, 2)) else -b end, (select max(x) from u where u.k = t.k), sum(c) filter (where d) over (partition by e order by f rows between 1 preceding and current row) from t where exists (select 1 from v) and g not between 1 and 2`,
  ],
  ['ansi', `(select a from t order by a limit 1) intersect select a from u except all (values (1), (2)) order by 1`],
  [
    'snowflake',
    `select t.* exclude (a) rename b as c, f.value:x.y[0]::string as y, iff(a, 1, 2), datediff(day, a, b) from db.s.t at(offset => -5) t, lateral flatten(input => t.v) f asof join u match_condition (t.ts >= u.ts) on t.k = u.k qualify row_number() over (order by a) = 1`,
  ],
  [
    'snowflake',
    `select * from t pivot (sum(a) for m in ('x' as x, 'y') default on null (0)) p unpivot include nulls (v for n in (x, y))`,
  ],
  [
    'snowflake',
    `select * from t match_recognize (partition by k order by ts measures first(a.ts) as began all rows per match after match skip past last row pattern (a b+) define b as price > lag(price)) m`,
  ],
  [
    'snowflake',
    `insert first when a > 1 then into x (p) values (a) when a > 0 then into y else into z select a from identifier('db.s.t') start with p is null connect by p = prior k`,
  ],
  [
    'snowflake',
    `copy into t (a, b) from (select $1, s.$2:k from @db.s.stage/path (file_format => 'f') s) on_error = continue; put file:///tmp/*.csv @~/in; alter table t swap with u; create transient table c clone t`,
  ],
  [
    'snowflake',
    `create procedure p(n int) returns int language sql as $$ declare x int default 0; c cursor for select a from t; begin for r in c do if (r.a > :n) then insert into u select :x; elseif (x = 1) then x := x + 1; end if; end for; return x; exception when other then raise; end $$; call p(1)`,
  ],
  [
    'snowflake',
    `create task k warehouse = w schedule = '5 minute' as execute immediate 'insert into u select ''a'' from t'`,
  ],
  [
    'databricks',
    `merge into t using (select * from s) s on t.k = s.k when matched and s.gone then delete when matched then update set * when not matched then insert (k, a) values (s.k, s.a) when not matched by source then update set a = null`,
  ],
  [
    'databricks',
    'select transform(xs, (x, i) -> x + i), raw:a.b, explode(m) as (k, v), interval 1 year 2 months from delta.`/data/t` version as of 3 lateral view outer posexplode(ys) e as p, y cluster by k',
  ],
  [
    'databricks',
    `-- Databricks notebook source\ncreate or refresh streaming table t (a int comment 'x', constraint ok expect (a > 0)) as select a from stream(s)\n-- COMMAND ----------\napply changes into u from stream(t) keys (a) sequence by ts columns * except (ts)`,
  ],
  [
    'hive',
    `from s insert overwrite table a partition (d = '1', h) select x, h where x > 0 insert into b select transform(x) using 'cat' as y`,
  ],
  [
    'bigquery',
    'select as struct a.* except (b) replace (c + 1 as c), array<struct<x int64>>[(1)], date_diff(d, e, week(monday)) from `p.d.t` a, unnest(a.xs) x with offset i join my-project.d.u using (k)',
  ],
  [
    'bigquery',
    `from t |> where a > 0 |> extend a + 1 as b |> join u using (k) |> aggregate sum(b) as s group by k |> set s = s * 2 |> union all (select 1, 2) |> order by k`,
  ],
  [
    'postgres',
    `with moved as (delete from a using b where a.k = b.k returning a.*) insert into c as t (k, j) select distinct on (k) k, j #>> '{a,b}' from moved on conflict (k) do update set (j, n) = (excluded.j, t.n + 1) returning k`,
  ],
  [
    'postgres',
    `create function f(a int) returns setof t as $b$ declare r record; begin for r in select * from t loop update u set x = r.x where k = a; end loop; return query select * from t; end $b$ language plpgsql;\n\\copy t (a) from 'f.csv' csv`,
  ],
  [
    'redshift',
    `unload ('select a from t where b = ''x''') to 's3://b/k' iam_role default; select top 3 a into #t from u, u.xs x at i`,
  ],
  [
    'duckdb',
    `select total: sum(columns('a.*')), [x + 1 for x in xs if x > 0], {'k': xs[1:2]}, from read_csv('f.csv') group by all union all by name from (pivot t on y using sum(a))`,
  ],
  [
    'tsql',
    `create procedure p @n int as declare @t table (a int) insert into @t select top (5) a from [dbo].[u] with (nolock) cross apply f(a) if @n > 0 begin update x set a += 1 output inserted.a into log from u x end else select n = count(*) from @t\nGO\nexec sp_rename 'dbo.u.a', 'b', 'COLUMN'`,
  ],
  [
    'trino',
    `create table t with (format = 'orc') as select x, n from u cross join unnest(xs) with ordinality as v (x, n) where y like 'a%' escape '!' fetch first 3 rows with ties`,
  ],
  [
    'mysql',
    `DELIMITER //\ncreate trigger g before insert on t for each row begin insert into u set a = new.a on duplicate key update a = values(a); end//\nDELIMITER ;\nalter table t add column c int after b, drop d, change e f text; update a join b using (k) set a.x = b.x`,
  ],
  [
    'ansi',
    `create table \${env}_t (a int primary key, b int generated always as (a + 1) references u (k)); select :a, ?, %(b)s, {{ c }} from &d.t; drop view if exists v cascade; use db`,
  ],
];
