import { describe, test } from 'vitest';
import { checkLineage } from './check';

const schema = { t: ['id', 'a', 'b'], u: ['id', 'c'] };
const snowflake = { dialect: 'snowflake', schema };
const postgres = { dialect: 'postgres', schema };

describe('roles', () => {
  test('each kind of use has its own', () => {
    checkLineage(
      `select a as copy, a + b as sum, max(a) as top, case when a > 0 then b end as picked, iff(a > 0, b, 0) as chosen,
         sum(b) filter (where a > 0) as part, lag(a) over (partition by id order by b) as before, count(*) as n
       from t group by a, b, id`,
      `copy <- t.a
       sum <- t.a transformation, t.b transformation
       top <- t.a aggregation
       picked <- t.a conditional, t.b transformation
       chosen <- t.a conditional, t.b transformation
       part <- t.a conditional, t.b aggregation
       before <- t.a transformation, t.b window, t.id window
       n <-
       (rows) <- t.a group, t.b group, t.id group`,
    );
  });

  test('the least direct hop gives the role of a chain', () => {
    checkLineage('with x as (select sum(a) as s from t) select s + 1 as n from x', 'n <- t.a aggregation');
  });

  test("a scalar subquery's filter is listed on its column, and not on the rows", () => {
    checkLineage(
      'select (select max(c) from u where u.id = t.id) as top from t',
      'top <- t.id filter, u.c aggregation, u.id filter',
      postgres,
    );
  });

  test('everything in a filtering subquery is a filter, and EXISTS reads no values', () => {
    checkLineage(
      'select a from t where exists (select c from u join t t2 on t2.id = u.id)',
      `a <- t.a
       (rows) <- t.id filter, u.id filter`,
      postgres,
    );
  });

  test('an unused CTE chooses no rows', () => {
    checkLineage('with x as (select c from u where id = 1) select a from t', 'a <- t.a', postgres);
  });
});

describe('with no schema', () => {
  test('a name is read through stars to its table', () => {
    checkLineage(
      'with x as (select * from t), y as (select *, 1 as n from x) select a, n, * from y',
      'a <- t.a\n n <-\n * <- t.*\n n <-',
    );
  });

  test('a name that two tables could hold has candidates', () => {
    checkLineage('select a, u.c from t, u', 'a <- {t|u}.a\n c <- u.c');
    checkLineage('select a from (select * from t, u) x', 'a <- {t|u}.a');
  });

  test('a known column beats a table that might have one', () => {
    checkLineage('select a from (select b as a from t) x, u', 'a <- t.b');
  });

  test('a name is read from every branch of a union of stars', () => {
    checkLineage('select a from (select * from t union all select * from u) x', 'a <- t.a, u.a');
  });

  test('a name that the alias itself reads is a column', () => {
    checkLineage(
      'select trim(a) as a, a as raw, b + 1 as n, n * 2 as m from t',
      'a <- t.a transformation\n raw <- t.a\n n <- t.b transformation\n m <- t.b transformation',
      { dialect: 'snowflake' },
    );
  });

  test('an excluded column is not read through the star', () => {
    checkLineage('select a from (select * exclude (a) from t) x, (select * from u) y', 'a <- u.a', {
      dialect: 'snowflake',
    });
  });
});

describe('joins', () => {
  test.each([
    ['join', 't.id, u.id'],
    ['left join', 't.id'],
    ['right join', 'u.id'],
    ['full join', 't.id, u.id'],
  ])('the USING column of a %s', (join, sources) => {
    checkLineage(
      `select * from t ${join} u using (id)`,
      `id <- ${sources}\n a <- t.a\n b <- t.b\n c <- u.c\n (rows) <- t.id join, u.id join`,
      postgres,
    );
  });

  test('a semi join gives only its left columns', () => {
    checkLineage(
      'select * from u left semi join t on t.a = u.c',
      'id <- u.id\n c <- u.c\n (rows) <- t.a join, u.c join',
      { dialect: 'spark', schema },
    );
  });

  test('APPLY sees the tables before it', () => {
    checkLineage(
      'select x.n from t cross apply (select a + c as n from u) x',
      'n <- t.a transformation, u.c transformation',
      { dialect: 'tsql', schema },
    );
  });

  test('a column list renames by position', () => {
    checkLineage('select q from t x (p, q)', 'q <- t.a', postgres);
  });

  test('an array of an earlier table is not a table', () => {
    checkLineage('select item.sku from orders o, o.items item', 'sku <- orders.items:sku transformation', {
      dialect: 'bigquery',
    });
  });
});

describe('set operations and CTEs', () => {
  test('the right side of EXCEPT only filters', () => {
    checkLineage('select a from t except select c from u', 'a <- t.a\n (rows) <- u.c filter', postgres);
  });

  test('a de-duplicating UNION groups by its columns', () => {
    checkLineage('select a from t union select c from u', 'a <- t.a, u.c\n (rows) <- t.a group, u.c group', postgres);
  });

  test('a CTE may shadow the table that it reads', () => {
    checkLineage('with t as (select b as a from t) select a from t', 'a <- t.b', snowflake);
  });

  test('a recursive CTE runs to a fixed point', () => {
    checkLineage(
      'with recursive r (x, y) as (select a, b from t union all select y, c from r, u) select x from r',
      'x <- t.a, t.b, u.c',
      postgres,
    );
  });

  test('a pipe step may use an earlier table alias', () => {
    checkLineage(
      'from t join u on t.id = u.id |> where t.a > 0 |> select u.id, b',
      'id <- u.id\n b <- t.b\n (rows) <- t.a filter, t.id join, u.id join',
      { dialect: 'bigquery', schema },
    );
  });
});

describe('stars and nested data', () => {
  test('ILIKE, REPLACE and RENAME', () => {
    checkLineage(
      "select * ilike '_' replace (a + id as a) rename (b as z) from t",
      'a <- t.a transformation, t.id transformation\n z <- t.b',
      snowflake,
    );
  });

  test('COLUMNS repeats its item', () => {
    checkLineage("select max(columns('^[ab]$')) from t", 'a <- t.a aggregation\n b <- t.b aggregation', {
      dialect: 'duckdb',
      schema,
    });
  });

  test('a path is kept, also when read from a CTE', () => {
    checkLineage(
      'with x as (select a from t) select a:user.tags[0]::text as tag from x',
      'tag <- t.a:user.tags[0] transformation',
      snowflake,
    );
    checkLineage("select a -> 'user' ->> 'name' as who from t", 'who <- t.a:user.name transformation', postgres);
  });

  test('paths join up through CTEs and FLATTEN', () => {
    checkLineage(
      'with x as (select a:user as who from t) select f.value:id as id from x, lateral flatten(who:orders) f',
      'id <- t.a:user.orders.id transformation',
      snowflake,
    );
  });

  test('an exploded map has a key and a value', () => {
    checkLineage(
      'select key, x.value from (select explode(a) from t) x',
      'key <- t.a transformation\n value <- t.a transformation',
      { dialect: 'spark', schema },
    );
  });

  test('a whole row is all of its columns', () => {
    checkLineage('select to_json(x) as j from u x', 'j <- u.c transformation, u.id transformation', postgres);
  });
});

describe('reshaping', () => {
  test("PIVOT's FOR column filters each pivoted column", () => {
    checkLineage(
      "select * from t pivot (sum(b) for a in ('x', 'y' as why))",
      "id <- t.id\n 'x' <- t.a filter, t.b aggregation\n why <- t.a filter, t.b aggregation\n (rows) <- t.id group",
      snowflake,
    );
  });

  test('a name read from a dynamic PIVOT comes from its aggregate', () => {
    checkLineage(
      'select jan from t pivot (sum(b) for a in (any))',
      'jan <- t.a filter, t.b aggregation\n (rows) <- t.id group',
      snowflake,
    );
  });

  test('MATCH_RECOGNIZE', () => {
    checkLineage(
      'select * from t match_recognize (partition by id order by a measures last(up.b) as peak pattern (up+) define up as b > lag(b))',
      'id <- t.id\n peak <- t.b aggregation\n (rows) <- t.a sort, t.b filter, t.id group',
      snowflake,
    );
  });

  test('CONNECT BY', () => {
    checkLineage(
      'select level as depth, a from t start with b is null connect by b = prior id',
      'depth <-\n a <- t.a\n (rows) <- t.b filter, t.b join, t.id join',
      snowflake,
    );
  });
});
