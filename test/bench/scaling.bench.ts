// Shapes that make other tools quadratic or exponential. Each is also timed at a tenth and at ten times its size.
import { medianMs, report } from '../support/bench';
import { builtLibrary } from './library';

const steps = (count: number, step: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => step(index + 1));

const SHAPES = [
  {
    title: 'A chain of CTEs',
    size: 500,
    sql: (size: number) =>
      `with c0 as (select a, b from t), ${steps(size, (i) => `c${i} as (select a + 1 as a, b from c${i - 1} where b > ${i})`).join(', ')}
       select a from c${size}`,
  },
  {
    title: 'Stacked diamonds',
    size: 40,
    sql: (size: number) =>
      `with d0 as (select a, b from t), ${steps(
        size,
        (i) => `l${i} as (select a, b from d${i - 1}), r${i} as (select a, b from d${i - 1}),
          d${i} as (select l.a + r.a as a, l.b from l${i} l join r${i} r on l.b = r.b)`,
      ).join(', ')}
       select a from d${size}`,
  },
  {
    title: 'Branches of a UNION ALL',
    size: 5000,
    sql: (size: number) => steps(size, (i) => `select a, b from t${i} where b > ${i}`).join(' union all '),
  },
];

async function main(): Promise<void> {
  const { analyzeSql } = await builtLibrary();
  for (const { title, size, sql } of SHAPES) {
    const time = (count: number) => {
      const text = sql(count);
      if (!analyzeSql(text).outputs[0]?.columns[0]?.sources.length) throw new Error(`${title}: no lineage at ${count}`);
      return { name: `${count}`, value: medianMs(() => analyzeSql(text), { warmUps: 20, runs: 15 }) };
    };
    const [full, larger] = [time(size), time(size * 10)];
    report(`${title} (in line with size is 10 × and 100 ×)`, time(size / 10), [full, larger]);
  }
}

void main();
