import { type Arguments, hostFunction, integerArgument, textArgument } from '../host';
import { spend } from '../limits';
import { float, HostObject, numberOf, TemplateError, tuple, type Value } from '../value';
import { clockOf, DAY, fieldsOf, formatClock, isoCalendar, offsetText, parseOffset, weekdayOf } from './calendar';

const ISO_WIDTHS = new Map(Object.entries({ hours: 2, minutes: 5, seconds: 8, milliseconds: 12 }));

export const FIELD_NAMES = ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond'];
const ORDINAL_OF_1970 = 719_163;

class Zone extends HostObject {
  readonly typeName = 'tzinfo';

  constructor(
    readonly name: string,
    /** Milliseconds ahead of UTC at an instant. */
    readonly offsetAt: (instant: number) => number,
  ) {
    super();
  }

  get(name: string): Value | undefined {
    if (name === 'zone') return this.name;
    if (name === 'localize')
      return hostFunction(name, ['dt'], ([moment]) => new Moment('datetime', momentArgument(moment).clock, this));
    return name === 'normalize' ? hostFunction(name, ['dt'], ([moment]) => momentArgument(moment)) : undefined;
  }

  override text(): string {
    return this.name;
  }
}

export const UTC = new Zone('UTC', () => 0);

export function fixedZone(offset: number | undefined): Zone | undefined {
  if (offset === undefined) return undefined;
  return offset === 0 ? UTC : new Zone(`UTC${offsetText(offset, ':')}`, () => offset);
}

export function namedZone(name: string): Zone {
  if (name.toUpperCase() === 'UTC') return UTC;
  spend(2000);
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
    return new Zone(name, (instant) => {
      spend(50);
      return parseOffset(/[+-]\d\d:\d\d/.exec(format.format(instant))?.[0]) ?? 0;
    });
  } catch {
    throw new TemplateError(`There is no time zone named "${name}".`);
  }
}

/** A timedelta, to the millisecond. */
class Duration extends HostObject {
  readonly typeName = 'timedelta';

  constructor(readonly length: number) {
    super();
  }

  get(name: string): Value | undefined {
    const days = Math.floor(this.length / DAY);
    const rest = this.length - days * DAY;
    if (name === 'days') return days;
    if (name === 'seconds') return Math.floor(rest / 1000);
    if (name === 'microseconds') return Math.round((rest % 1000) * 1000);
    return name === 'total_seconds' ? hostFunction(name, [], () => float(this.length / 1000)) : undefined;
  }

  override text(): string {
    const days = Math.floor(this.length / DAY);
    const rest = this.length - days * DAY;
    const time = formatClock(rest, rest % 1000 === 0 ? '%-H:%M:%S' : '%-H:%M:%S.%f');
    return days === 0 ? time : `${days} ${Math.abs(days) === 1 ? 'day' : 'days'}, ${time}`;
  }

  override isTrue(): boolean {
    return this.length !== 0;
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override compare(other: Value): number | undefined {
    return other instanceof Duration ? this.length - other.length : undefined;
  }

  override operate(operator: string, other: Value, reversed: boolean): Value | undefined {
    const factor = numberOf(other);
    if (factor !== undefined) {
      if (operator === '*') return duration(this.length * factor);
      return operator.startsWith('/') && !reversed ? duration(this.length / factor) : undefined;
    }
    if (!(other instanceof Duration)) return undefined;
    if (operator === '+' || operator === '-')
      return duration(this.length + (operator === '+' ? other.length : -other.length));
    if (operator === '/') return float(this.length / other.length);
    return operator === '//' ? Math.floor(this.length / other.length) : undefined;
  }
}

export function duration(length: number): Duration {
  if (!(Math.abs(length) < 1e9 * DAY)) throw new TemplateError('This timedelta is too long.');
  return new Duration(Math.round(length));
}

/** A date, time or datetime, to the millisecond. */
export class Moment extends HostObject {
  private printed: string | undefined = undefined;

  constructor(
    readonly typeName: 'date' | 'time' | 'datetime',
    readonly clock: number,
    readonly zone?: Zone,
  ) {
    super();
    fieldsOf(clock);
  }

  get(name: string): Value | undefined {
    const { clock, zone } = this;
    const method = (run: (args: Arguments) => Value, parameters: readonly string[] = []): Value =>
      hostFunction(name, parameters, run);
    const midnight = Math.floor(clock / DAY) * DAY;
    switch (name) {
      case 'strftime':
        return method(([format]) => this.format(textArgument(format)), ['format']);
      case 'isoformat':
        return method(
          ([separator, precision]) => this.iso(textArgument(separator, 'T'), textArgument(precision, 'auto')),
          ['sep', 'timespec'],
        );
      case 'date':
        return method(() => new Moment('date', midnight));
      case 'time':
        return method(() => new Moment('time', clock - midnight));
      case 'weekday':
      case 'isoweekday':
        return method(() => weekdayOf(clock) + (name === 'weekday' ? 0 : 1));
      case 'isocalendar':
        return method(() => Object.assign(tuple(isoCalendar(clock)), { fields: ['year', 'week', 'weekday'] }));
      case 'toordinal':
        return method(() => midnight / DAY + ORDINAL_OF_1970);
      case 'timestamp':
        return method(() => float(this.instant() / 1000));
      case 'astimezone':
        return method(([target]) => momentAt(this.instant(), zoneArgument(target) ?? UTC), ['tz']);
      case 'utcoffset':
        return method(() => (zone ? duration(clock - this.instant()) : null));
      case 'replace':
        return method((args) => this.replace(args), [...FIELD_NAMES, 'tzinfo']);
      case 'tzinfo':
        return zone ?? null;
      default:
        return fieldsOf(clock)[FIELD_NAMES.indexOf(name)];
    }
  }

  override text(): string {
    return (this.printed ??= this.iso(' ', 'auto'));
  }

  override repr(): string {
    const fields = fieldsOf(this.clock);
    const end = this.typeName === 'date' ? 3 : Math.max(5, fields.findLastIndex((field) => field !== 0) + 1);
    return `datetime.${this.typeName}(${fields.slice(this.typeName === 'time' ? 3 : 0, end).join(', ')})`;
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override compare(other: Value): number | undefined {
    return other instanceof Moment && other.typeName === this.typeName ? this.instant() - other.instant() : undefined;
  }

  override operate(operator: string, other: Value, reversed: boolean): Value | undefined {
    if (operator === 'format') return this.format(textArgument(other));
    if (operator !== '+' && (operator !== '-' || reversed)) return undefined;
    if (other instanceof Moment) return operator === '-' ? duration(this.instant() - other.instant()) : undefined;
    if (!(other instanceof Duration)) return undefined;
    const length = this.typeName === 'date' ? Math.floor(other.length / DAY) * DAY : other.length;
    return new Moment(this.typeName, this.clock + (operator === '+' ? length : -length), this.zone);
  }

  private instant(): number {
    const { clock, zone } = this;
    return zone ? clock - zone.offsetAt(clock - zone.offsetAt(clock)) : clock;
  }

  private format(format: string): string {
    return formatClock(this.clock, format, this.zone && { name: this.zone.name, offset: this.clock - this.instant() });
  }

  private iso(separator: string, precision: string): string {
    spend(20);
    const milliseconds = (fieldsOf(this.clock)[6] ?? 0) / 1000;
    const written = new Date(this.clock).toISOString();
    const date = written.slice(0, 10);
    if (this.typeName === 'date') return date;
    const full = `${written.slice(11, -1)}000`;
    const width = ISO_WIDTHS.get(precision === 'auto' && milliseconds === 0 ? 'seconds' : precision);
    const time = full.slice(0, width) + (this.zone ? offsetText(this.clock - this.instant(), ':') : '');
    return this.typeName === 'time' ? time : date + separator + time;
  }

  private replace(args: Arguments): Moment {
    const clock = clockOf(fieldsOf(this.clock).map((field, index) => integerArgument(args[index], field)));
    const zone = args[FIELD_NAMES.length];
    return new Moment(this.typeName, clock, zone === undefined ? this.zone : zoneArgument(zone));
  }
}

export function momentAt(instant: number, zone: Zone | undefined): Moment {
  fieldsOf(instant);
  return new Moment('datetime', instant + (zone?.offsetAt(instant) ?? 0), zone);
}

export function zoneArgument(value: Value | undefined): Zone | undefined {
  if (value === undefined || value === null || value instanceof Zone) return value ?? undefined;
  throw new TemplateError('Expected a time zone.');
}

export function momentArgument(value: Value | undefined): Moment {
  if (value instanceof Moment) return value;
  throw new TemplateError('Expected a date or a time.');
}
