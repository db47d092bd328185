import { integerArgument, numberArgument } from '../host';
import { checkText, spend } from '../limits';
import { unknownIn } from '../unknown';
import { HostObject, isFloat, type Keywords, numberOf, TemplateError, Tuple, type Value } from '../value';
import { getAttribute, getItem } from './access';
import { floatText, padExponent, toRepr, toText } from './print';
import { lengthOf } from './protocol';

interface Format {
  readonly fill: string;
  readonly align: string | undefined;
  readonly sign: string;
  readonly alternate: boolean;
  readonly width: number;
  readonly grouping: string;
  readonly precision: number | undefined;
  readonly type: string;
}

const PERCENT = /%(?:\(([^)]{0,200})\))?([-+ 0#]{0,8})(\d{1,9})?(?:\.(\d{1,9}))?([^]?)/g;
const FIELD = /\{\{|\}\}|\{([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g;
const SPECIFICATION = /^(?:([^])?([<>^=]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([a-zA-Z%])?$/u;
const RADIXES = new Map(Object.entries({ d: 10, n: 10, x: 16, o: 8, b: 2 }));

/** `template % values`. */
export function percentFormat(template: string, values: Value): Value {
  const queue = values instanceof Tuple ? values : [values];
  let used = 0;
  let length = template.length;
  spend(length >> 3);
  const result = template.replace(
    PERCENT,
    (
      _,
      key: string | undefined,
      flags: string,
      width: string | undefined,
      precision: string | undefined,
      type: string,
    ) => {
      if (type === '%') return '%';
      const value = key === undefined ? (unknownIn(values) && used > 0 ? values : queue[used++]) : getItem(values, key);
      if (value === undefined) throw new TemplateError('The format string has more places than there are values.');
      const text = formatWith(percentOperand(value, type), {
        fill: flags.includes('0') && !flags.includes('-') && !'sr'.includes(type) ? '0' : ' ',
        align: flags.includes('-') ? '<' : flags.includes('0') ? '=' : '>',
        sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
        alternate: flags.includes('#'),
        width: Number(width ?? 0),
        grouping: '',
        precision: precision === undefined ? undefined : Number(precision),
        type: 'rac'.includes(type) ? 's' : 'iu'.includes(type) ? 'd' : type,
      });
      checkText((length += text.length));
      return text;
    },
  );
  if (used < queue.length && !(values instanceof Map) && !unknownIn(values))
    throw new TemplateError('The format string has fewer places than there are values.');
  spend(length >> 6);
  return result;
}

function percentOperand(value: Value, type: string): Value {
  if (type === '') throw new TemplateError('The format string ends in "%". Write "%%" for a percent sign.');
  if (unknownIn(value) || type === 's') return toText(value);
  if (type === 'r' || type === 'a') return toRepr(value);
  if (type === 'c') return typeof value === 'string' ? value : String.fromCharCode(integerArgument(value));
  return 'diu'.includes(type) ? Math.trunc(numberArgument(value)) : value;
}

/** `template.format(…)`. */
export function braceFormat(template: string, args: readonly Value[], keywords: Keywords): string {
  let next = 0;
  let length = template.length;
  const fill = (text: string): string =>
    text.replace(FIELD, (whole, field?: string, conversion?: string, specification?: string) => {
      if (whole === '{{' || whole === '}}') return whole.charAt(0);
      if (field === undefined) throw new TemplateError(`The format string has a lone "${whole}". Write it twice.`);
      const name = /^[^.[]*/.exec(field)?.[0] ?? '';
      const root = name === '' ? args[next++] : /^\d+$/.test(name) ? args[Number(name)] : keywords.get(name);
      if (root === undefined) throw new TemplateError(`format() has no value for {${field}}.`);
      const value = followField(root, field.slice(name.length));
      const converted = conversion === undefined ? value : conversion === 's' ? toText(value) : toRepr(value);
      const result = formatValue(converted, fill(specification ?? ''));
      checkText((length += result.length));
      return result;
    });
  spend(length >> 3);
  return fill(template);
}

function followField(root: Value, path: string): Value {
  let value = root;
  for (const [, attribute, key = ''] of path.matchAll(/\.([^.[]+)|\[([^[\]]*)\]/g)) {
    value =
      attribute === undefined ? getItem(value, /^\d+$/.test(key) ? Number(key) : key) : getAttribute(value, attribute);
  }
  return value;
}

function formatValue(value: Value, specification: string): string {
  if (specification === '') return toText(value);
  const special = value instanceof HostObject ? value.operate?.('format', specification, false) : undefined;
  if (special !== undefined) return toText(special);
  const match = SPECIFICATION.exec(specification);
  if (!match) throw new TemplateError(`"${specification}" is not a format that Python knows.`);
  const [, fill, align, sign = '', alternate, zero, width, grouping = '', precision, type = ''] = match;
  return formatWith(value, {
    fill: fill ?? (zero ? '0' : ' '),
    align: align ?? (zero && typeof value !== 'string' ? '=' : undefined),
    sign: sign === '-' ? '' : sign,
    alternate: alternate !== undefined,
    width: Number(width ?? 0),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  });
}

function formatWith(value: Value, format: Format): string {
  if (unknownIn(value)) return toText(value);
  if (format.type === 's' || (format.type === '' && numberOf(value) === undefined)) {
    return pad(toText(value).slice(0, format.precision), format.width, format.fill, format.align ?? '<');
  }
  const number = numberArgument(value);
  const type = format.type === '' && !isFloat(value) ? 'd' : format.type;
  const plain = digitsOf(Math.abs(number), type.toLowerCase(), format.precision);
  const cased = type === type.toLowerCase() ? plain : plain.toUpperCase();
  const digits = format.grouping
    ? cased.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, format.grouping))
    : cased;
  const prefix = (number < 0 ? '-' : format.sign) + (format.alternate && 'xXob'.includes(type) ? `0${type}` : '');
  if (format.align === '=') return prefix + pad(digits, format.width - prefix.length, format.fill, '>');
  return pad(prefix + digits, format.width, format.fill, format.align ?? '>');
}

function digitsOf(size: number, type: string, precision: number | undefined): string {
  if (!Number.isFinite(size)) return floatText(size);
  const radix = RADIXES.get(type);
  if (radix !== undefined) return BigInt(integerArgument(size)).toString(radix);
  const places = Math.min(precision ?? 6, 90);
  if (type === 'f') return fixed(size, places);
  if (type === '%') return `${fixed(size * 100, places)}%`;
  if (type === 'e') return padExponent(size.toExponential(places));
  if (type === '' && precision === undefined) return floatText(size);
  if (type !== 'g' && type !== '') throw new TemplateError(`"${type}" is not a format that Python knows.`);
  const significant = Math.max(1, places);
  const scientific = size.toExponential(significant - 1);
  const exponent = Number(scientific.split('e')[1]);
  if (exponent < -4 || exponent >= significant) return padExponent(scientific.replace(/\.?0*e/, 'e'));
  const decimal = fixed(size, significant - 1 - exponent);
  return decimal.includes('.') ? decimal.replace(/\.?0*$/, '') : decimal;
}

/** Like `toFixed`, but an exact half goes to the even digit, as in Python. */
export function fixed(number: number, places: number): string {
  const rounded = number.toFixed(places);
  const exact = number.toFixed(100);
  const cut = exact.indexOf('.') + 1 + places;
  if (!/^50*$/.test(exact.slice(cut))) return rounded;
  const truncated = exact.slice(0, cut).replace(/\.$/, '');
  return Number(truncated.at(-1)) % 2 === 0 ? truncated : rounded;
}

export function pad(text: string, width: number, fill: string, align: string): string {
  checkText(width * fill.length);
  const missing = Math.max(0, width - lengthOf(text));
  const before = align === '<' ? 0 : align === '^' ? missing >> 1 : missing;
  return fill.repeat(before) + text + fill.repeat(missing - before);
}
