import { hostFunction, hostObject, integerArgument, numberArgument, textArgument } from '../host';
import { type Call, type HostFunction, HostObject, type Keywords, TemplateError, type Value } from '../value';
import { clockOf, DAY, parseClock, parseOffset } from './calendar';
import {
  duration,
  FIELD_NAMES,
  fixedZone,
  Moment,
  momentArgument,
  momentAt,
  namedZone,
  UTC,
  zoneArgument,
} from './time-values';

const UNITS = {
  days: DAY,
  seconds: 1000,
  microseconds: 0.001,
  milliseconds: 1,
  minutes: 60_000,
  hours: 3_600_000,
  weeks: 7 * DAY,
};
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:.(\d\d)(?::(\d\d)(?::(\d\d)(?:\.(\d{1,6}))?)?)?(Z|[+-]\d\d:\d\d)?)?$/;

/** A class: something to call that also has members. */
class PythonClass extends HostObject {
  readonly typeName = 'type';

  constructor(
    private readonly construct: HostFunction,
    private readonly members: readonly HostFunction[],
  ) {
    super();
  }

  get(name: string): Value | undefined {
    return this.members.find((member) => member.name === name);
  }

  override call(args: readonly Value[], keywords: Keywords, call: Call): Value {
    return this.construct.call(args, keywords, call);
  }
}

/** An instant as a datetime in UTC. */
export function datetimeValue(date: Date): HostObject {
  return momentAt(date.getTime(), UTC);
}

export function datetimeModule(): HostObject {
  return hostObject('module datetime', {
    date: dateClass(),
    datetime: datetimeClass(),
    time: hostFunction(
      'time',
      FIELD_NAMES.slice(3),
      (args) =>
        new Moment('time', clockOf([1970, 1, 1, ...args.slice(0, 4).map((field) => integerArgument(field, 0))])),
    ),
    timedelta: hostFunction('timedelta', Object.keys(UNITS), (args) =>
      duration(Object.values(UNITS).reduce((total, unit, index) => total + unit * numberArgument(args[index], 0), 0)),
    ),
    timezone: hostObject('timezone', { utc: UTC }),
  });
}

export function pytzModule(): HostObject {
  return hostObject('module pytz', {
    utc: UTC,
    UTC,
    timezone: hostFunction('timezone', ['zone'], ([name]) => namedZone(textArgument(name))),
    FixedOffset: hostFunction(
      'FixedOffset',
      ['offset'],
      ([minutes]) => fixedZone(integerArgument(minutes) * UNITS.minutes) ?? UTC,
    ),
  });
}

function dateClass(): HostObject {
  const dateOf = (clock: number): Moment => new Moment('date', Math.floor(clock / DAY) * DAY);
  return new PythonClass(
    hostFunction('date', FIELD_NAMES.slice(0, 3), ([year, month, day]) =>
      dateOf(clockOf([year, month, day].map((field) => integerArgument(field)))),
    ),
    [
      hostFunction('today', [], () => dateOf(now())),
      hostFunction('fromisoformat', [], ([text]) => dateOf(fromIso(textArgument(text)).clock)),
      hostFunction('fromtimestamp', [], ([seconds]) => dateOf(numberArgument(seconds) * 1000)),
    ],
  );
}

function datetimeClass(): HostObject {
  const construct = hostFunction('datetime', [...FIELD_NAMES, 'tzinfo'], (args) => {
    const fields = FIELD_NAMES.map((_, index) => integerArgument(args[index], index < 3 ? undefined : 0));
    return new Moment('datetime', clockOf(fields), zoneArgument(args[FIELD_NAMES.length]));
  });
  return new PythonClass(construct, [
    ...['now', 'utcnow', 'today'].map((name) =>
      hostFunction(name, ['tz'], ([zone]) => momentAt(now(), zoneArgument(zone))),
    ),
    ...['fromtimestamp', 'utcfromtimestamp'].map((name) =>
      hostFunction(name, ['timestamp', 'tz'], ([seconds, zone]) =>
        momentAt(Math.round(numberArgument(seconds) * 1000), zoneArgument(zone)),
      ),
    ),
    hostFunction('fromisoformat', [], ([text]) => fromIso(textArgument(text))),
    hostFunction('strptime', [], ([text, format]) => {
      const { clock, offset } = parseClock(textArgument(text), textArgument(format));
      return new Moment('datetime', clock, fixedZone(offset));
    }),
    hostFunction(
      'strftime',
      [],
      ([moment, format]) => momentArgument(moment).operate('format', textArgument(format), false) ?? '',
    ),
    hostFunction(
      'combine',
      ['date', 'time'],
      ([date, time]) =>
        new Moment('datetime', Math.floor(momentArgument(date).clock / DAY) * DAY + momentArgument(time).clock),
    ),
  ]);
}

/** The start of today in UTC, so that two renders of one model agree and no change is seen where there is none. */
function now(): number {
  return Math.floor(Date.now() / DAY) * DAY;
}

function fromIso(text: string): Moment {
  const match = ISO.exec(text);
  if (!match) throw new TemplateError(`"${text}" is not a date in ISO format.`);
  const fields = match.slice(1, 7).map((field: string | undefined) => Number(field ?? 0));
  return new Moment(
    'datetime',
    clockOf([...fields, Number((match[7] ?? '').padEnd(6, '0'))]),
    fixedZone(parseOffset(match[8])),
  );
}
