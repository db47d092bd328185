/** Types of one family, from the narrowest. Every use of one accepts a wider one. */
const FAMILIES: readonly (readonly RegExp[])[] = [
  [/^(tinyint|byteint)$/, /^(smallint|int2)$/, /^(int|integer|int4|serial)$/, /^(bigint|int8|int64|bigserial)$/],
  [/^(n?varchar2?|character varying|text|string)$/],
  [/^(numeric|decimal|number)$/],
  [/^(real|float4)$/, /^(float|float8|float64|double|double precision)$/],
  [/^(bool|boolean)$/],
  [/^(timestamp|timestamp without time zone|timestamp_ntz)$/],
  [/^(timestamptz|timestamp with time zone|timestamp_tz)$/],
];

/** Whether what worked on a column of one type is sure to work on the other. A type that was not known proves nothing. */
export function isSafeRetype(from: string | undefined, to: string): boolean {
  if (from === undefined) return false;
  const [old, current] = [baseName(from), baseName(to)];
  if (old === current) return true;
  return FAMILIES.some((family) => {
    const oldWidth = family.findIndex((names) => names.test(old));
    return oldWidth >= 0 && family.findIndex((names) => names.test(current)) >= oldWidth;
  });
}

function baseName(type: string): string {
  return type
    .toLowerCase()
    .replace(/\([^)]*\)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
