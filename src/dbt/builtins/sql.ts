import { isList, isTrue, toText, unknownIn, type Value } from '../../jinja';

/** The arguments of a call of one of dbt's cross-database macros. */
export interface SqlCall {
  /** As text; empty for one that is absent or None. */
  readonly texts: readonly [string, string, string, string];
  readonly values: readonly (Value | undefined)[];
  /** Calls another of these macros, with the project's overrides. */
  readonly use: (name: string, ...args: Value[]) => string;
  readonly type: (name: string) => string;
}

type Writer = (call: SqlCall) => string;

export interface SqlMacro {
  readonly parameters: readonly string[];
  /** By dispatch prefix. Each writes the tokens that dbt's adapter would. */
  readonly writers: Readonly<Record<string, Writer>>;
}

export function sqlMacro(parameters: string, standard: Writer, others: Record<string, Writer> = {}): SqlMacro {
  // A key may name several adapters.
  const named = Object.entries(others).flatMap(([names, writer]) =>
    names.split(' ').map((name) => [name, writer] as const),
  );
  return {
    parameters: parameters.split(' ').filter(Boolean),
    writers: { default: standard, ...Object.fromEntries(named) },
  };
}

export function plainCall(name: string): Writer {
  return ({ texts }) => `${name}(${texts.filter(Boolean).join(', ')})`;
}

function items(list: Value | undefined): string[] {
  if (isList(list)) return list.map(toText);
  return list !== undefined && (unknownIn(list) || isTrue(list)) ? [toText(list)] : [];
}

const typeMacro = (name: string, others?: Record<string, Writer>): SqlMacro =>
  sqlMacro('', ({ type }) => type(name), others);
const castWith =
  (name: string): Writer =>
  ({ texts: [field, type] }) =>
    `${name}(${field} as ${type})`;

const standardSplit: Writer = plainCall('split_part');
const splitFromEitherEnd: Writer = (call) => {
  const [text, delimiter, part] = call.texts;
  if (!part.startsWith('-')) return standardSplit(call);
  return `split_part(${text}, ${delimiter}, length(${text}) - length(replace(${text}, ${delimiter}, '')) + 2 + ${part})`;
};
const zeroBased = (part: string): string => (/^\d+$/.test(part) ? String(Number(part) - 1) : `${part} - 1`);

const standardList: Writer = ({ texts: [measure, delimiter, order, limit] }) => {
  const within = order && ` within group (${order})`;
  if (!limit) return `listagg(${measure}, ${delimiter || "','"})${within}`;
  return `array_to_string(array_slice(array_agg(${measure})${within}, 0, ${limit}), ${delimiter || "','"})`;
};
const aggregatedList: Writer = ({ texts: [measure, delimiter, order, limit] }) =>
  limit
    ? `array_to_string((array_agg(${measure} ${order}))[1:${limit}], ${delimiter || "','"})`
    : `string_agg(${measure}, ${delimiter || "','"} ${order})`;

export const TEXT_MACROS: Readonly<Record<string, SqlMacro>> = {
  type_string: typeMacro('string'),
  type_timestamp: typeMacro('timestamp'),
  type_float: typeMacro('float'),
  type_bigint: typeMacro('bigint'),
  type_int: typeMacro('integer'),
  type_boolean: typeMacro('boolean'),
  type_numeric: sqlMacro('', () => 'numeric(28,6)', { bigquery: () => 'numeric', spark: () => 'decimal(28,6)' }),
  cast: sqlMacro('field type', castWith('cast')),
  safe_cast: sqlMacro('field type', castWith('cast'), {
    bigquery: castWith('safe_cast'),
    'snowflake trino athena fabric': castWith('try_cast'),
  }),
  cast_bool_to_text: sqlMacro('field', ({ texts: [field], type }) => `cast(${field} as ${type('string')})`, {
    redshift: ({ texts: [field] }) =>
      `case when ${field} is true then 'true' when ${field} is false then 'false' end::text`,
  }),
  concat: sqlMacro('fields', ({ values }) => items(values[0]).join(' || '), {
    'spark trino fabric mysql': ({ values }) => `concat(${items(values[0]).join(', ')})`,
  }),
  hash: sqlMacro('field', ({ texts: [field], type }) => `md5(cast(${field} as ${type('string')}))`, {
    bigquery: ({ texts: [field] }) => `to_hex(md5(cast(${field} as string)))`,
    'trino athena': ({ texts: [field] }) => `lower(to_hex(md5(to_utf8(cast(${field} as varchar)))))`,
    fabric: ({ texts: [field] }) =>
      `lower(convert(varchar(50), hashbytes('md5', coalesce(convert(varchar(8000), ${field}), '')), 2))`,
  }),
  length: sqlMacro('expression', plainCall('length'), { 'redshift fabric': plainCall('len') }),
  position: sqlMacro('substring_text string_text', ({ texts: [part, whole] }) => `position(${part} in ${whole})`, {
    bigquery: ({ texts: [part, whole] }) => `strpos(${whole}, ${part})`,
    fabric: plainCall('CHARINDEX'),
  }),
  replace: sqlMacro('field old_chars new_chars', plainCall('replace')),
  right: sqlMacro('string_text length_expression', plainCall('right'), {
    snowflake: ({ texts: [text, size] }) => `case when ${size} = 0 then '' else right(${text}, ${size}) end`,
    'bigquery trino athena': ({ texts: [text, size] }) =>
      `case when ${size} = 0 then '' else substr(${text}, -1 * (${size})) end`,
  }),
  split_part: sqlMacro('string_text delimiter_text part_number', standardSplit, {
    postgres: splitFromEitherEnd,
    bigquery: ({ texts: [text, delimiter, part] }) => `split(${text}, ${delimiter})[safe_offset(${zeroBased(part)})]`,
    duckdb: ({ texts: [text, delimiter, part] }) => `string_split(${text}, ${delimiter})[${part}]`,
  }),
  string_literal: sqlMacro('value', ({ values: [value = ''] }) => `'${toText(value)}'`),
  escape_single_quotes: sqlMacro('expression', ({ texts: [text] }) => text.replaceAll("'", "''"), {
    'snowflake bigquery spark': ({ texts: [text] }) => text.replaceAll("'", "\\'"),
  }),
  any_value: sqlMacro('expression', plainCall('any_value'), {
    'postgres fabric trino': plainCall('min'),
    redshift: plainCall('any_value'),
    spark: plainCall('first'),
    duckdb: plainCall('arbitrary'),
  }),
  bool_or: sqlMacro('expression', plainCall('bool_or'), {
    snowflake: plainCall('boolor_agg'),
    bigquery: plainCall('logical_or'),
    spark: plainCall('max'),
  }),
  listagg: sqlMacro('measure delimiter_text order_by_clause limit_num', standardList, {
    'postgres duckdb': aggregatedList,
    redshift: standardList,
    bigquery: ({ texts: [measure, delimiter, order, limit] }) =>
      `string_agg(${measure}, ${delimiter || "','"} ${order}${limit && ` limit ${limit}`})`,
    spark: ({ texts: [measure, delimiter, , limit] }) =>
      `array_join(${limit ? `slice(collect_list(${measure}), 1, ${limit})` : `collect_list(${measure})`}, ${delimiter || "','"})`,
    fabric: ({ texts: [measure, delimiter, order] }) =>
      `string_agg(${measure}, ${delimiter || "','"})${order && ` within group (${order})`}`,
  }),
  array_construct: sqlMacro(
    'inputs data_type',
    ({ values, texts, type }) =>
      items(values[0]).length > 0
        ? `array[${items(values[0]).join(', ')}]`
        : `array[]::${texts[1] || type('integer')}[]`,
    {
      snowflake: ({ values }) => `array_construct(${items(values[0]).join(', ')})`,
      'spark redshift': ({ values }) => `array(${items(values[0]).join(', ')})`,
      bigquery: ({ values }) => `[${items(values[0]).join(', ')}]`,
    },
  ),
  array_append: sqlMacro('array new_element', plainCall('array_append'), {
    'bigquery spark redshift': ({ texts: [array, element], use }) =>
      use('array_concat', array, use('array_construct', [element])),
  }),
  array_concat: sqlMacro('array_1 array_2', plainCall('array_cat'), {
    'bigquery redshift': plainCall('array_concat'),
    'spark trino': plainCall('concat'),
  }),
  equals: sqlMacro('expr1 expr2', ({ texts: [left, right] }) => `(${left} = ${right})`),
  except: sqlMacro('', () => 'except', { bigquery: () => 'except distinct' }),
  intersect: sqlMacro('', () => 'intersect', { bigquery: () => 'intersect distinct' }),
};
