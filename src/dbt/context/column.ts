import { hostFunction, HostObject, hostObject, toText, type Value } from '../../jinja';
import { callableObject } from './callable-object';
import { translateType, type Adapter } from '../project/adapters';

/** Printed for the type of a column that has none known. It is valid in a CAST, which keeps the column's lineage. */
export const UNKNOWN_TYPE = 'unknown_type';

const STRING = /^(text|string|n?varchar|n?char|character)/i;
const FLOAT = /^(real|float|double)/i;
const INTEGER = /^((small|big|tiny|byte)?int(eger|\d+)?|(small|big)?serial\d?|long)$/i;
const NUMERIC = /^(numeric|decimal|number|bignumeric)/i;
const KINDS = new Map([
  ['is_string', [STRING]],
  ['is_float', [FLOAT]],
  ['is_integer', [INTEGER]],
  ['is_numeric', [NUMERIC]],
  ['is_number', [FLOAT, INTEGER, NUMERIC]],
]);

/** dbt's Column: what `adapter.get_columns_in_relation` lists. */
export class Column extends HostObject {
  readonly typeName = 'Column';

  constructor(
    private readonly name: string,
    private readonly quote: string,
    /** A function for a type that is not known, by which the host hears that it was asked for. */
    private readonly knownType: string | (() => string),
  ) {
    super();
  }

  get(member: string): Value | undefined {
    switch (member) {
      case 'name':
      case 'column':
        return this.name;
      case 'quoted':
        return `${this.quote}${this.name}${this.quote}`;
      case 'data_type':
        return this.type();
      case 'dtype':
        return this.type().replace(/\(.*/, '');
      case 'char_size':
        return this.size(STRING, 0);
      case 'numeric_precision':
        return this.size(NUMERIC, 0);
      case 'numeric_scale':
        return this.size(NUMERIC, 1);
      case 'string_size':
        return hostFunction(member, [], () => this.size(STRING, 0) ?? 256);
      case 'can_expand_to':
        return hostFunction(member, [], () => false);
      case 'flatten':
        return hostFunction(member, [], () => [this]);
      case 'literal':
        return hostFunction(member, ['value'], ([value = '']) => `${toText(value)}::${this.type()}`);
      default: {
        const patterns = KINDS.get(member);
        return patterns && hostFunction(member, [], () => patterns.some((pattern) => pattern.test(this.type())));
      }
    }
  }

  override text(): string {
    return `<Column ${this.name}>`;
  }

  override equals(other: Value): boolean {
    return other instanceof Column && other.name === this.name;
  }

  private type(): string {
    return typeof this.knownType === 'string' ? this.knownType : this.knownType();
  }

  private size(kind: RegExp, position: number): number | null {
    const size = kind.test(this.type()) ? /\((.*)\)/.exec(this.type())?.[1]?.split(',')[position] : undefined;
    return size !== undefined && Number.isInteger(Number(size)) ? Number(size) : null;
  }
}

/** `api.Column`, which is both a constructor and a holder of functions. */
export function columnClass(adapter: Adapter): Value {
  const create = hostFunction('Column', ['column', 'dtype'], ([name = '', type = '']) => {
    return new Column(toText(name), adapter.quote, translateType(adapter, toText(type)));
  });
  const members = hostObject('Column', {
    create,
    from_description: create,
    translate_type: hostFunction('translate_type', ['dtype'], ([type = '']) => translateType(adapter, toText(type))),
    string_type: hostFunction('string_type', ['size'], ([size = 256]) => `character varying(${toText(size)})`),
    numeric_type: hostFunction(
      'numeric_type',
      ['dtype', 'precision', 'scale'],
      ([type = '', precision = null, scale = null]) =>
        precision === null || scale === null ? type : `${toText(type)}(${toText(precision)},${toText(scale)})`,
    ),
  });
  return callableObject(members, create);
}
