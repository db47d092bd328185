import type { Dialect } from '../../dialect/dialect';
import { foldName } from '../../dialect/fold';
import { intern, lowerCase, perName } from '../../support/intern';
import { CONTEXTUAL, POSTFIX, PRECEDENCE, RESERVED, SPECIAL_FORM, STATEMENT_WORD, TERMINATOR } from './token';

/** One spelling of a word or symbol. Tokens share these, so a name's strings are made once. */
export interface Spelling {
  readonly text: string;
  readonly value: string;
  readonly flags: number;
  /** The folding that was last applied to it, and what that gave. */
  folding: string;
  key: string;
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Words that begin a literal of their type, as in `date '2020-01-01'`. */
export const LITERAL_TYPES = wordSet(`date time timestamp timestamptz timetz timestamp_ntz timestamp_ltz timestamp_tz
  datetime numeric bignumeric decimal bigdecimal json jsonb uuid bool boolean int integer bigint smallint tinyint real
  float double text varchar char bytea inet cidr point box circle polygon bit money xml regclass ipaddress varbinary
  int2 int4 int8 float4 float8 tsquery tsvector blob`);

const GROUPS: readonly (readonly [number, Iterable<string>])[] = [
  [
    RESERVED,
    wordSet(`select from where having group order union intersect on as and or not in is between case when then else
      with into distinct create null for`),
  ],
  [
    CONTEXTUAL,
    wordSet(`join inner left right full cross natural outer semi anti asof positional straight_join lateral using except
      minus limit offset fetch qualify window connect start cluster distribute sort pivot unpivot match_recognize
      match_condition sample tablesample at before changes version timestamp use force ignore partition set values
      returning option end loop do lock like ilike insert update delete merge drop alter grant output until exclude
      watermark resample`),
  ],
  [
    STATEMENT_WORD,
    wordSet(`select insert update delete merge create alter drop truncate declare set if else while begin end exec execute
      print return use grant revoke deny commit rollback save open close fetch deallocate raiserror throw waitfor goto
      break continue dbcc backup restore bulk checkpoint reconfigure kill revert`),
  ],
  [
    SPECIAL_FORM,
    [
      ...LITERAL_TYPES,
      ...wordSet(`null true false case not exists interval array struct map range default prior connect_by_root binary
        next approximate lambda columns identifier end current_date current_time current_timestamp localtime
        localtimestamp current_user session_user system_user user sysdate systimestamp current_role current_schema
        current_catalog current_path current_datetime current_user_id current_aws_account current_namespace utc_date
        utc_time utc_timestamp`),
    ],
  ],
  [PRECEDENCE.or, wordSet('or xor')],
  [PRECEDENCE.and, ['and']],
  [
    PRECEDENCE.comparison,
    wordSet(`= == <> != ^= < > <= >= !< !> <=> ! := not is isnull notnull in between like ilike rlike regexp similar glob
      overlaps member sounds`),
  ],
  [PRECEDENCE.other, wordSet('|| | & && << >> >>> ~ ~* !~ !~* ~~ ~~* !~~ !~~* @@ @> <@ <-> operator')],
  [PRECEDENCE.sum, wordSet('+ -')],
  [PRECEDENCE.product, wordSet('* / % div mod')],
  [PRECEDENCE.power, wordSet('^ **')],
  [PRECEDENCE.suffix, wordSet('at collate')],
  [POSTFIX, wordSet('. [ : :: ?:: -> ->> #> #>> (')],
  [TERMINATOR, [';']],
  [0, wordSet(', ) ] { } => |> ? .. += -= *= /= %= &= |= by all over asc desc')],
];

const KNOWN = new Map<string, Spelling>();
for (const [flags, words] of GROUPS) {
  for (const word of words) {
    const value = intern(word);
    KNOWN.set(value, { text: value, value, flags: flags | (KNOWN.get(value)?.flags ?? 0), folding: '', key: '' });
  }
}

export function knownSpelling(value: string): Spelling | undefined {
  return KNOWN.get(value);
}

export const spellingOf = perName((text): Spelling => {
  const value = lowerCase(text);
  return { text, value, flags: KNOWN.get(value)?.flags ?? 0, folding: '', key: '' };
});

export function keyOf(spelling: Spelling, dialect: Dialect): string {
  if (spelling.folding !== dialect.identifiers.bare) {
    spelling.folding = dialect.identifiers.bare;
    spelling.key = foldName(dialect, spelling.text, false);
  }
  return spelling.key;
}

/** By character code. */
export const SINGLE_SYMBOLS = Array.from({ length: 128 }, (_, code) => knownSpelling(String.fromCharCode(code)));
