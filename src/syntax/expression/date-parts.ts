import type { Parser } from '../parser';
import { wordSet } from '../tokens/vocabulary';
import type { Argument, Expression } from '../tree';

/** The units that may follow an interval's value. */
export const INTERVAL_UNITS = wordSet(`year years quarter quarters month months week weeks day days hour hours minute
  minutes second seconds millisecond milliseconds microsecond microseconds nanosecond nanoseconds decade decades century
  centuries millennium millennia year_month day_hour day_minute day_second day_microsecond hour_minute hour_second
  hour_microsecond minute_second minute_microsecond second_microsecond`);

const OTHER_DATE_PARTS = wordSet(`y yy yyy yyyy yr yrs q qq qtr qtrs m mm mon mons w wk ww weekofyear woy wy d dd
  dayofmonth dayofweek weekday dow dw dayofweekiso dayofweek_iso weekday_iso dow_iso dw_iso dayofyear yearday doy dy
  weekiso week_iso weekofyeariso weekofyear_iso iso_week isowk isoww isoweek isoyear isodow yearofweek yearofweekiso h
  hh hr hrs mi min mins n s ss sec secs ms msec msecs millisec millisecs us usec usecs microsec microsecs mcs ns nsec
  nanosec nsecond nanosecs nseconds epoch epoch_second epoch_seconds epoch_millisecond epoch_milliseconds
  epoch_microsecond epoch_microseconds epoch_nanosecond epoch_nanoseconds timezone timezone_hour timezone_minute tzh tzm
  tz tzoffset c cent cents dec decs mil mils sql_tsi_year sql_tsi_quarter sql_tsi_month sql_tsi_week sql_tsi_day
  sql_tsi_hour sql_tsi_minute sql_tsi_second`);
const FORMAT_KINDS = wordSet('date time datetime timestamp');

/** Turns the argument that a function takes as a bare date part into a keyword. Elsewhere `day` stays a column. */
export function markDatePart(p: Parser, functionName: string, values: Argument[]): void {
  const slots = p.grammar.dateParts.get(functionName);
  if (slots === undefined) return;
  for (const { position, minimumArguments } of slots) {
    const value = values.length >= minimumArguments ? values[position]?.value : undefined;
    if (value?.kind === 'literal' && isDatePart(value.value.toLowerCase())) return;
    const text = value && wordOf(value);
    if (value === undefined || text === undefined) continue;
    const isKeyword =
      functionName === 'get_format' ? FORMAT_KINDS.has(text) : isDatePart(text) || text.startsWith('week(');
    if (!isKeyword) continue;
    values[position] = { name: undefined, value: { kind: 'keyword', text, span: value.span } };
    return;
  }
}

function isDatePart(word: string): boolean {
  return INTERVAL_UNITS.has(word) || OTHER_DATE_PARTS.has(word);
}

/** A lone word, or BigQuery's `WEEK(MONDAY)`. */
function wordOf(value: Expression): string | undefined {
  if ((value.kind !== 'column' && value.kind !== 'call') || value.name.length !== 1) return undefined;
  const word = value.name[0]?.text.toLowerCase();
  if (value.kind === 'column') return word;
  const weekday = value.arguments[0] && wordOf(value.arguments[0].value);
  return word === 'week' && weekday?.endsWith('day') ? `week(${weekday})` : undefined;
}
