import { TemplateError } from '../../jinja';
import { plainCall, sqlMacro, type SqlCall, type SqlMacro } from './sql';

/** Each part that PostgreSQL counts from a coarser one: that part, and how many it holds. */
const COARSER = new Map<string, readonly [string, number]>([
  ['quarter', ['year', 4]],
  ['month', ['year', 12]],
  ['hour', ['day', 24]],
  ['minute', ['hour', 60]],
  ['second', ['minute', 60]],
  ['millisecond', ['minute', 60_000]],
  ['microsecond', ['minute', 60_000_000]],
]);

function postgresDifference(from: string, to: string, part: string): string {
  const cast = ['year', 'quarter', 'month'].includes(part) ? 'date' : 'timestamp';
  const field = (moment: string, name = part): string => {
    const text = `date_part('${name}', (${moment})::${cast})`;
    return name.endsWith('second') ? `floor(${text})` : text;
  };
  if (part === 'year') return `(${field(to)} - ${field(from)})`;
  if (part === 'day') return `((${to})::date - (${from})::date)`;
  if (part === 'week') {
    const either = (ordered: number, reversed: number): string =>
      `case when ${from} <= ${to} then ${ordered} else ${reversed} end`;
    const carry = `case when ${field(from, 'dow')} <= ${field(to, 'dow')} then ${either(0, -1)} else ${either(1, 0)} end`;
    return `(${postgresDifference(from, to, 'day')} / 7 + ${carry})`;
  }
  const [coarser, count] = COARSER.get(part) ?? [];
  if (!coarser) throw new TemplateError(`datediff() cannot count in "${part}" on PostgreSQL.`);
  return `(${postgresDifference(from, to, coarser)} * ${count} + ${field(to)} - ${field(from)})`;
}

function lastDay({ texts: [date, part], use }: SqlCall, step = part, count = '1'): string {
  return `cast(${use('dateadd', 'day', '-1', use('dateadd', step, count, use('date_trunc', part, date)))} as date)`;
}

function series(bound: string): string {
  // The number of doublings changes no column, so an unknown bound takes one.
  const size = Number(bound) > 2 ? Math.ceil(Math.log2(Number(bound))) : 1;
  const powers = Array.from({ length: Math.min(size, 100) }, (_, power) => power);
  return `with p as (select 0 as generated_number union all select 1),
unioned as (
  select ${powers.map((power) => `p${power}.generated_number * power(2, ${power})`).join(' + ')} + 1 as generated_number
  from ${powers.map((power) => `p as p${power}`).join(' cross join ')}
)
select * from unioned where generated_number <= ${bound} order by generated_number`;
}

function spine({ texts: [part, start, end], use }: SqlCall): string {
  return `with rawdata as (${use('generate_series', use('get_intervals_between', start, end, part))}),
all_periods as (select (${use('dateadd', part, 'row_number() over (order by 1) - 1', start)}) as date_${part} from rawdata),
filtered as (select * from all_periods where date_${part} <= ${end})
select * from filtered`;
}

const isoDate = ([year, month, day]: SqlCall['texts']): string =>
  `${year.padStart(4, '0')}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
const standardDifference = ({ texts: [from, to, part] }: SqlCall): string => `datediff(${part}, ${from}, ${to})`;

export const DATE_MACROS: Readonly<Record<string, SqlMacro>> = {
  current_timestamp: sqlMacro('', () => 'now()', {
    snowflake: () => "convert_timezone('UTC', current_timestamp())",
    redshift: () => 'getdate()',
    'bigquery spark': () => 'current_timestamp()',
    'trino athena': () => 'current_timestamp',
    fabric: () => 'CAST(SYSDATETIME() AS DATETIME2(6))',
  }),
  snapshot_get_time: sqlMacro('', ({ use }) => use('current_timestamp')),
  current_timestamp_backcompat: sqlMacro('', () => 'current_timestamp::timestamp', {
    'bigquery spark fabric': () => 'current_timestamp',
    redshift: () => 'getdate()',
  }),
  current_timestamp_in_utc_backcompat: sqlMacro('', ({ use }) => use('current_timestamp_backcompat'), {
    postgres: () => "(current_timestamp at time zone 'utc')::timestamp",
    redshift: () => 'getdate()',
    snowflake: () => "convert_timezone('UTC', current_timestamp::timestamp)::timestamp",
  }),
  date: sqlMacro('year month day', ({ texts }) => `to_date('${isoDate(texts)}', 'YYYY-MM-DD')`, {
    bigquery: plainCall('date'),
    spark: ({ texts }) => `to_date('${isoDate(texts)}', 'yyyy-MM-dd')`,
  }),
  date_trunc: sqlMacro('datepart date', ({ texts: [part, date] }) => `date_trunc('${part}', ${date})`, {
    bigquery: ({ texts: [part, date] }) => `timestamp_trunc(cast(${date} as timestamp), ${part})`,
    fabric: ({ texts: [part, date] }) => `CAST(DATEADD(${part}, DATEDIFF(${part}, 0, ${date}), 0) AS DATE)`,
  }),
  dateadd: sqlMacro('datepart interval from_date_or_timestamp', plainCall('dateadd'), {
    postgres: ({ texts: [part, count, from] }) => `${from} + ((interval '1 ${part}') * (${count}))`,
    redshift: plainCall('dateadd'),
    bigquery: ({ texts: [part, count, from] }) => `datetime_add(cast(${from} as datetime), interval ${count} ${part})`,
    duckdb: ({ texts: [part, count, from] }) => `date_add(${from}, interval (${count}) ${part})`,
    spark: plainCall('timestampadd'),
    'trino athena': ({ texts: [part, count, from] }) => `date_add('${part}', ${count}, ${from})`,
  }),
  datediff: sqlMacro('first_date second_date datepart', standardDifference, {
    postgres: ({ texts: [from, to, part] }) => postgresDifference(from, to, part),
    redshift: standardDifference,
    bigquery: ({ texts: [from, to, part] }) =>
      `datetime_diff(cast(${to} as datetime), cast(${from} as datetime), ${part})`,
    'duckdb trino athena': ({ texts: [from, to, part] }) => `date_diff('${part}', ${from}, ${to})`,
    spark: ({ texts: [from, to, part] }) =>
      `timestampdiff(${part}, date_trunc('${part}', ${from}), date_trunc('${part}', ${to}))`,
  }),
  last_day: sqlMacro('date datepart', lastDay, {
    postgres: (call) => (call.texts[1] === 'quarter' ? lastDay(call, 'month', '3') : lastDay(call)),
  }),
  generate_series: sqlMacro('upper_bound', ({ texts: [bound] }) => series(bound)),
  date_spine: sqlMacro('datepart start_date end_date', spine),
};
