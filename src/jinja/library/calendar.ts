import { table } from '../host';
import { spend } from '../limits';
import { TemplateError } from '../value';

export const DAY = 86_400_000;

/** Year, month, day, hour, minute, second and microsecond. */
export type Fields = readonly number[];

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const SHORTHANDS = table({ F: '%Y-%m-%d', T: '%H:%M:%S', D: '%m/%d/%y', x: '%m/%d/%y', X: '%H:%M:%S', R: '%H:%M' });

/** What a clock on the wall shows, as milliseconds since 1970. */
export function clockOf([year = 1900, month = 1, day = 1, hour = 0, minute = 0, second = 0, microsecond = 0]: readonly (
  number | undefined
)[]): number {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  date.setUTCHours(hour, minute, second);
  const clock = date.getTime() + Math.floor(microsecond / 1000);
  const actual = fieldsOf(clock);
  if ([year, month, day, hour, minute, second].some((field, index) => field !== actual[index]))
    throw new TemplateError('There is no such date or time.');
  return clock;
}

export function fieldsOf(clock: number): Fields {
  const date = new Date(clock);
  const year = date.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new TemplateError('The year must be between 1 and 9999.');
  return [
    year,
    date.getUTCMonth() + 1,
    date.getUTCDate(),
    date.getUTCHours(),
    date.getUTCMinutes(),
    date.getUTCSeconds(),
    date.getUTCMilliseconds() * 1000,
  ];
}

/** Monday is 0. */
export function weekdayOf(clock: number): number {
  return (new Date(clock).getUTCDay() + 6) % 7;
}

/** The ISO year, week and weekday. */
export function isoCalendar(clock: number): [number, number, number] {
  const thursday = clock + (3 - weekdayOf(clock)) * DAY;
  return [fieldsOf(thursday)[0] ?? 0, Math.ceil(dayOfYear(thursday) / 7), weekdayOf(clock) + 1];
}

function dayOfYear(clock: number): number {
  return Math.floor((clock - clockOf(fieldsOf(clock).slice(0, 1))) / DAY) + 1;
}

export function digits(number: number, width = 2): string {
  return String(number).padStart(width, '0');
}

export function offsetText(offset: number, separator: string): string {
  const minutes = Math.round(Math.abs(offset) / 60_000);
  return `${offset < 0 ? '-' : '+'}${digits(Math.floor(minutes / 60))}${separator}${digits(minutes % 60)}`;
}

interface Zoning {
  readonly name: string;
  readonly offset: number;
}

type Writer = (fields: Fields, clock: number, zone: Zoning | undefined) => string;

const WRITERS = table<Writer>({
  Y: ([year = 0]) => digits(year, 4),
  y: ([year = 0]) => digits(year % 100),
  m: ([, month = 0]) => digits(month),
  B: ([, month = 0]) => MONTHS[month - 1] ?? '',
  b: ([, month = 0]) => MONTHS[month - 1]?.slice(0, 3) ?? '',
  d: ([, , day = 0]) => digits(day),
  e: ([, , day = 0]) => String(day).padStart(2),
  H: ([, , , hour = 0]) => digits(hour),
  I: ([, , , hour = 0]) => digits(hour % 12 || 12),
  p: ([, , , hour = 0]) => (hour < 12 ? 'AM' : 'PM'),
  M: (fields) => digits(fields[4] ?? 0),
  S: (fields) => digits(fields[5] ?? 0),
  f: (fields) => digits(fields[6] ?? 0, 6),
  A: (_, clock) => WEEKDAYS[weekdayOf(clock)] ?? '',
  a: (_, clock) => WEEKDAYS[weekdayOf(clock)]?.slice(0, 3) ?? '',
  j: (_, clock) => digits(dayOfYear(clock), 3),
  w: (_, clock) => String((weekdayOf(clock) + 1) % 7),
  u: (_, clock) => String(weekdayOf(clock) + 1),
  U: (_, clock) => weekOf(clock, 6),
  W: (_, clock) => weekOf(clock, 0),
  G: (_, clock) => String(isoCalendar(clock)[0]),
  V: (_, clock) => digits(isoCalendar(clock)[1]),
  s: (_, clock) => String(Math.floor(clock / 1000)),
  z: (_, __, zone) => (zone ? offsetText(zone.offset, '') : ''),
  Z: (_, __, zone) => zone?.name ?? '',
  '%': () => '%',
});

/** Python's `strftime`. */
export function formatClock(clock: number, format: string, zone?: Zoning): string {
  spend(10 + format.length);
  const fields = fieldsOf(clock);
  return expand(format).replace(/%(-?)([^])/g, (whole, bare: string, code: string) => {
    const text = WRITERS.get(code)?.(fields, clock, zone) ?? whole;
    return bare ? text.replace(/^0+(?=\d)/, '') : text;
  });
}

function weekOf(clock: number, firstDay: number): string {
  return digits(Math.floor((dayOfYear(clock) + 6 - ((weekdayOf(clock) + 7 - firstDay) % 7)) / 7));
}

const READERS = table({
  ...{
    Y: /\d{4}/y,
    y: /\d\d/y,
    m: /1[0-2]|0?[1-9]/y,
    d: /3[01]|[12]\d|0?[1-9]/y,
    H: /2[0-3]|[01]?\d/y,
    I: /1[0-2]|0?[1-9]/y,
  },
  ...{ M: /[0-5]?\d/y, S: /[0-5]?\d/y, f: /\d{1,6}/y, p: /[ap]m/iy, z: /Z|[+-]\d\d:?\d\d/y, Z: /[A-Z]+/y, '%': /%/y },
  ...{ b: /[a-z]{3}/iy, B: /[a-z]+/iy, a: /[a-z]{3}/iy, A: /[a-z]+/iy },
});

/** Python's `strptime`. */
export function parseClock(text: string, format: string): { clock: number; offset: number | undefined } {
  spend(20 + format.length);
  const mismatch = (): TemplateError => new TemplateError(`"${text}" does not match the format "${format}".`);
  const read = new Map<string, string>();
  let position = 0;
  for (const [part, code] of expand(format).matchAll(/%([^])|[^]/g)) {
    const reader = READERS.get(code ?? '');
    if (reader) reader.lastIndex = position;
    const found = reader ? reader.exec(text)?.[0] : text.startsWith(part, position) ? part : undefined;
    if (found === undefined) throw mismatch();
    read.set(code ?? '', found);
    position += found.length;
  }
  if (position < text.length) throw mismatch();
  return { clock: clockOf(fieldsFrom(read)), offset: parseOffset(read.get('z')) };
}

function fieldsFrom(read: ReadonlyMap<string, string>): (number | undefined)[] {
  const number = (code: string): number | undefined => (read.has(code) ? Number(read.get(code)) : undefined);
  const shortYear = number('y');
  const monthName = (read.get('b') ?? read.get('B'))?.toLowerCase();
  const afternoon = read.get('p')?.toLowerCase() === 'pm' ? 12 : 0;
  return [
    shortYear === undefined ? number('Y') : shortYear + (shortYear < 69 ? 2000 : 1900),
    monthName === undefined ? number('m') : MONTHS.findIndex((name) => name.toLowerCase().startsWith(monthName)) + 1,
    number('d'),
    number('H') ?? ((number('I') ?? 0) % 12) + afternoon,
    number('M'),
    number('S'),
    Number((read.get('f') ?? '').padEnd(6, '0')),
  ];
}

export function parseOffset(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  return text === 'Z'
    ? 0
    : (text.startsWith('-') ? -1 : 1) * (Number(text.slice(1, 3)) * 60 + Number(text.slice(-2))) * 60_000;
}

function expand(format: string): string {
  return format.replace(/%([^])/g, (whole, code: string) => SHORTHANDS.get(code) ?? whole);
}
