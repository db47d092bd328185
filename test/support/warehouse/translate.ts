/**
 * Thin, general translations of Snowflake and Databricks SQL into PostgreSQL's, so that the simulators run the
 * connectors' real statements. They know the dialects' syntax, and nothing of any one statement.
 */

export const SNOWFLAKE_FUNCTIONS = `
create function flatten(input jsonb) returns table (value jsonb) language sql
  as $$ select e from jsonb_array_elements(case when jsonb_typeof(input) = 'array' then input end) e $$;
create function parse_json(text) returns jsonb return $1::jsonb;
create function array_construct() returns jsonb return '[]'::jsonb;
create function array_cat(jsonb, jsonb) returns jsonb return $1 || $2;
create function array_slice(text[], int, int) returns jsonb return to_jsonb($1[$2 + 1 : $3]);
create function hash(jsonb, jsonb) returns int return hashtext(concat($1, $2));
create function dateadd(unit text, amount int, start timestamptz) returns timestamptz return start + (amount || ' ' || unit)::interval;
`;

export const DATABRICKS_FUNCTIONS = `
create function from_json(text, text) returns text[] return array(select jsonb_array_elements_text($1::jsonb));
create function array_contains(text[], text) returns boolean return $2 = any ($1);
create function slice(text[], int, int) returns text[] return $1[$2 : $2 + $3 - 1];
create function date_sub(date, int) returns date return $1 - $2;
create function regexp_extract(text, text, int) returns text return case when $1 is not null then coalesce((regexp_match($1, $2))[$3], '') end;
`;

type Rewrites = Record<string, (args: string[]) => string>;

const MAX_BY: Rewrites = { max_by: ([value, order]) => `(array_agg(${value} order by ${order} desc))[1]` };

export function fromSnowflake(sql: string, bindTypes: readonly string[]): string {
  let position = 0;
  const parameter = (index: number): string => `$${index}::${bindTypes[index - 1] === 'FIXED' ? 'int' : 'text'}`;
  const plain = outsideStrings(sql, (code) =>
    code
      .replace(/"(?:[^"]|"")*"|\?|(?<![\w:]):(\d+)/g, (text, index?: string) =>
        text.startsWith('"') ? text : parameter(index ? Number(index) : ++position),
      )
      .replace(
        /([\w.]+)((?::"\w+")*)::string\b/g,
        (_, value: string, path: string) => `(${value} #>> '{${path.slice(1).replaceAll(':', ',')}}')`,
      )
      .replace(/\bsnowflake\.(?=account_usage|core)/g, '')
      .replace(/"(?:[^"]|"")*"\.information_schema\./g, 'info_schema.')
      .replaceAll('current_timestamp()', 'now()'),
  );
  return rewriteCalls(plain, {
    ...MAX_BY,
    table: ([call = '']) => call,
    dateadd: ([unit, ...rest]) => `dateadd('${unit}', ${rest.join(', ')})`,
  });
}

export function fromDatabricks(sql: string, parameters: readonly { name: string; type: string }[]): string {
  const plain = outsideStrings(sql, (code) =>
    code
      .replace(/(?<!:):(\w+)/g, (_, name: string) => {
        const index = parameters.findIndex((parameter) => parameter.name === name);
        if (index < 0) throw new Error(`[UNBOUND_SQL_PARAMETER] ${name}`);
        return `$${index + 1}::${parameters[index]?.type === 'INT' ? 'int' : 'text'}`;
      })
      .replace(/\bsystem\.(\w+)\./g, 'system_$1.')
      .replaceAll('current_date()', 'current_date'),
  );
  return rewriteCalls(plain, {
    ...MAX_BY,
    collect_set: ([value]) => `coalesce(array_agg(distinct ${value}) filter (where ${value} is not null), '{}')`,
    regexp_replace: (args) => `regexp_replace(${args.join(', ')}, 'g')`,
  });
}

const QUOTED = /'(?:[^']|'')*'|"(?:[^"]|"")*"/;

function outsideStrings(sql: string, change: (code: string) => string): string {
  const strings: string[] = [];
  const code = sql.replace(new RegExp(QUOTED, 'g'), (text) =>
    text.startsWith('"') ? text : `§${strings.push(text) - 1}§`,
  );
  return change(code).replace(/§(\d+)§/g, (_, index: string) => strings[Number(index)] ?? '');
}

/** Rewrites calls of the named functions, innermost first. */
function rewriteCalls(sql: string, rewrites: Rewrites): string {
  const frames = [{ name: '', args: [] as string[], text: '' }];
  for (const [token] of sql.matchAll(new RegExp(`${QUOTED.source}|\\w*\\(|\\w+|[^]`, 'g'))) {
    const frame = frames.at(-1);
    if (!frame) throw new Error('Unbalanced brackets');
    if (/^\w*\($/.test(token)) frames.push({ name: token.slice(0, -1), args: [], text: '' });
    else if (token === ',' && frames.length > 1) frame.text = (frame.args.push(frame.text), '');
    else if (token === ')') {
      frames.pop();
      const args = [...frame.args, frame.text];
      const outer = frames.at(-1);
      if (outer) outer.text += rewrites[frame.name]?.(args) ?? `${frame.name}(${args.join(',')})`;
    } else frame.text += token;
  }
  return frames[0]?.text ?? '';
}
