import { append } from '../support/collections';
import type { DialectName } from './dialect';

/** Where a function takes a bare date part, as `day` in `DATEDIFF(day, a, b)`. */
interface DatePartSlot {
  readonly position: number;
  /** With fewer arguments the same position holds a value, as in Spark's `datediff(end, start)`. */
  readonly minimumArguments: number;
}

/**
 * How a dialect is written. Syntax that can mean only one thing is accepted in every dialect, so this lists only
 * text that dialects read differently, and common slips that should be reported.
 */
export interface Grammar {
  readonly doubleQuotes: 'name' | 'string';
  /** `[a b]` is a name: always, or only where it cannot be a subscript or a list of several values. */
  readonly bracketNames: 'never' | 'always' | 'when-plain';
  /** `#name` and `##name` are temporary tables. */
  readonly hashNames: boolean;
  /** A name may start with a digit. */
  readonly digitNames: boolean;
  /** `my-project.data.t` needs no quotes, and one pair of quotes may hold a whole path. */
  readonly pathNames: boolean;
  /** Most keywords may also name a column. */
  readonly looseKeywords: boolean;
  readonly backslashEscapes: boolean;
  readonly tripleQuotes: boolean;
  readonly dollarQuotes: boolean;
  readonly slashComments: boolean;
  readonly hashComments: boolean;
  readonly nestedComments: boolean;
  /** `@name` in FROM is a stage. Otherwise it is a variable. */
  readonly stages: boolean;
  /** Any run of operator characters is one operator. */
  readonly customOperators: boolean;
  /** `v:a.b` reads a JSON path. */
  readonly colonPaths: boolean;
  /** `j -> 'k'` reads a JSON field. */
  readonly jsonArrows: boolean;
  /** `x -> x + 1` as an argument is a lambda. */
  readonly lambdas: boolean;
  /** `SELECT alias = value`. */
  readonly equalsAliases: boolean;
  /** `SELECT alias: value` and `FROM alias: t`. */
  readonly colonAliases: boolean;
  /** `SELECT value 'alias'`. */
  readonly stringAliases: boolean;
  /** `COLUMNS(…)` is a star, and `#1` a column by number. */
  readonly columnPatterns: boolean;
  /** `$1` is a column by number, not a bind value. */
  readonly dollarColumns: boolean;
  readonly trailingCommas: 'never' | 'select' | 'anywhere';
  /** `SELECT FROM t` is valid. */
  readonly emptySelect: boolean;
  /** An inner or outer join must have ON or USING. */
  readonly joinsNeedConditions: boolean;
  /** A query may start with FROM and have no SELECT. */
  readonly bareFrom: boolean;
  /** `SELECT … INTO name` makes a table, except in a body that has variables. */
  readonly selectIntoTables: boolean;
  /** Statements need no semicolon, GO ends a batch, and IF and WHILE govern one statement. */
  readonly batches: boolean;
  /** `GO` alone on a line is a client command. */
  readonly goCommand: boolean;
  /** The client has commands that are plain words, as `source file.sql` is. */
  readonly wordCommands: boolean;
  /** DECLARE before BEGIN opens a list of variables. */
  readonly declareSections: boolean;
  /** Which argument of CONVERT is the type, if it is a cast at all. */
  readonly convert: 'type-first' | 'type-last' | 'either' | 'function';
  /** `10L` and `1.5BD` are numbers. */
  readonly numberSuffixes: boolean;
  /** A backslash escapes a quote that a letter follows, and nothing else. */
  readonly guessesEscapes: boolean;
  /** A string after a type's name, or after another string, belongs to it. Otherwise it is an alias. */
  readonly typedLiterals: boolean;
  /** `(a AS x, b AS y)` is a struct, and any call may name its arguments so. */
  readonly namedFields: boolean;
  /** `x NOT NULL` is a test. */
  readonly postfixNotNull: boolean;
  /** FROM may end with a comma. */
  readonly trailingFromCommas: boolean;
  /** AS may be left out before the query of a CTE or a new table. */
  readonly optionalAs: boolean;
  /** CREATE TABLE needs neither columns nor a query. */
  readonly bareTables: boolean;
  /** MERGE's UPDATE and INSERT take every column when they name none. */
  readonly bareMergeActions: boolean;
  /** `PARTITION (p)` in an INSERT names a partition, not a column. */
  readonly namedPartitions: boolean;
  /** DATABASE is another word for SCHEMA. */
  readonly databaseIsSchema: boolean;
  /** `SET x = …` outside a block sets a variable, not an option. */
  readonly setVariables: boolean;
  /** A string after a routine's AS holds its body, rather than being its value. */
  readonly quotedBodies: boolean;
  /** A routine's body may be any one statement, with no AS before it. */
  readonly bareBodies: boolean;
  /** Words that are values without brackets, besides the standard `current_date` and its kin. */
  readonly niladic: readonly string[];
  readonly dateParts: ReadonlyMap<string, readonly DatePartSlot[]>;
}

type Slots = readonly (readonly [string, DatePartSlot])[];

function slots(functions: string, position: number, minimumArguments: number): Slots {
  return functions.split(' ').map((name) => [name, { position, minimumArguments }]);
}

function dateParts(...groups: Slots[]): Grammar['dateParts'] {
  const byFunction = new Map<string, DatePartSlot[]>();
  for (const [name, slot] of groups.flat()) append(byFunction, name, slot);
  return byFunction;
}

const arithmetic = slots('dateadd datediff timestampadd timestampdiff', 0, 3);
const snowflakeParts = [slots('timeadd timediff', 0, 3), slots('date_part date_trunc', 0, 2), slots('last_day', 1, 2)];
const sparkParts = slots('date_add date_diff timediff', 0, 3);
const tsqlParts = [slots('datediff_big date_bucket', 0, 3), slots('datepart datename datetrunc', 0, 2)];
const bigqueryParts = [
  slots('date_diff datetime_diff time_diff timestamp_diff', 2, 3),
  slots('date_trunc datetime_trunc time_trunc timestamp_trunc last_day', 1, 2),
];

const standard: Grammar = {
  doubleQuotes: 'name',
  bracketNames: 'never',
  hashNames: false,
  digitNames: false,
  pathNames: false,
  looseKeywords: false,
  backslashEscapes: false,
  tripleQuotes: false,
  dollarQuotes: false,
  slashComments: false,
  hashComments: false,
  nestedComments: false,
  stages: false,
  customOperators: false,
  colonPaths: false,
  jsonArrows: false,
  lambdas: false,
  equalsAliases: false,
  colonAliases: false,
  stringAliases: false,
  columnPatterns: false,
  dollarColumns: false,
  trailingCommas: 'never',
  emptySelect: false,
  joinsNeedConditions: false,
  bareFrom: false,
  selectIntoTables: true,
  batches: false,
  goCommand: false,
  wordCommands: false,
  declareSections: false,
  convert: 'type-last',
  numberSuffixes: false,
  guessesEscapes: false,
  typedLiterals: true,
  namedFields: false,
  postfixNotNull: false,
  trailingFromCommas: false,
  optionalAs: false,
  bareTables: false,
  bareMergeActions: false,
  namedPartitions: false,
  databaseIsSchema: false,
  setVariables: false,
  quotedBodies: true,
  bareBodies: false,
  niladic: [],
  dateParts: dateParts(),
};

const hive: Grammar = {
  ...standard,
  doubleQuotes: 'string',
  digitNames: true,
  backslashEscapes: true,
  numberSuffixes: true,
  namedFields: true,
  optionalAs: true,
  bareTables: true,
  databaseIsSchema: true,
  dateParts: dateParts(arithmetic, sparkParts),
};

const spark: Grammar = {
  ...hive,
  looseKeywords: true,
  dollarQuotes: true,
  nestedComments: true,
  colonPaths: true,
  lambdas: true,
  bareFrom: true,
};

const postgres: Grammar = {
  ...standard,
  dollarQuotes: true,
  nestedComments: true,
  customOperators: true,
  jsonArrows: true,
  emptySelect: true,
  convert: 'function',
  joinsNeedConditions: true,
  declareSections: true,
  niladic: ['user', 'current_role', 'current_schema', 'current_catalog', 'system_user'],
};

export const GRAMMARS: Readonly<Record<DialectName, Grammar>> = {
  ansi: {
    ...standard,
    bracketNames: 'when-plain',
    hashNames: true,
    digitNames: true,
    dollarQuotes: true,
    stages: true,
    colonPaths: true,
    jsonArrows: true,
    lambdas: true,
    stringAliases: true,
    trailingCommas: 'select',
    bareFrom: true,
    goCommand: true,
    declareSections: true,
    convert: 'either',
    numberSuffixes: true,
    guessesEscapes: true,
    namedFields: true,
    optionalAs: true,
    niladic: ['sysdate', 'systimestamp', 'current_role', 'current_schema', 'current_catalog', 'system_user'],
    dateParts: dateParts(arithmetic, ...snowflakeParts, sparkParts, ...tsqlParts, ...bigqueryParts),
  },
  snowflake: {
    ...standard,
    backslashEscapes: true,
    dollarQuotes: true,
    slashComments: true,
    stages: true,
    colonPaths: true,
    lambdas: true,
    dollarColumns: true,
    trailingCommas: 'select',
    selectIntoTables: false,
    declareSections: true,
    trailingFromCommas: true,
    optionalAs: true,
    setVariables: true,
    dateParts: dateParts(arithmetic, ...snowflakeParts),
  },
  databricks: spark,
  spark,
  hive,
  bigquery: {
    ...standard,
    doubleQuotes: 'string',
    pathNames: true,
    backslashEscapes: true,
    tripleQuotes: true,
    hashComments: true,
    lambdas: true,
    trailingCommas: 'select',
    bareFrom: true,
    namedFields: true,
    setVariables: true,
    niladic: ['current_datetime'],
    dateParts: dateParts(...bigqueryParts),
  },
  postgres,
  redshift: {
    ...postgres,
    hashNames: true,
    backslashEscapes: true,
    emptySelect: false,
    convert: 'type-first',
    namedFields: true,
    trailingCommas: 'select',
    niladic: ['user', 'sysdate', 'current_schema', 'current_user_id', 'current_aws_account', 'current_namespace'],
    dateParts: dateParts(arithmetic, slots('date_add date_diff', 0, 3), slots('date_part pgdate_part datepart', 0, 2)),
  },
  duckdb: {
    ...postgres,
    lambdas: true,
    colonAliases: true,
    columnPatterns: true,
    trailingCommas: 'anywhere',
    emptySelect: false,
    bareFrom: true,
    declareSections: false,
    postfixNotNull: true,
    trailingFromCommas: true,
    bareMergeActions: true,
    quotedBodies: false,
    niladic: ['current_role', 'current_schema', 'current_catalog'],
  },
  tsql: {
    ...standard,
    bracketNames: 'always',
    hashNames: true,
    nestedComments: true,
    equalsAliases: true,
    stringAliases: true,
    joinsNeedConditions: true,
    batches: true,
    goCommand: true,
    convert: 'type-first',
    typedLiterals: false,
    niladic: ['user', 'system_user'],
    dateParts: dateParts(arithmetic, ...tsqlParts),
  },
  trino: {
    ...standard,
    dollarQuotes: true,
    lambdas: true,
    joinsNeedConditions: true,
    niladic: ['current_role', 'current_schema', 'current_catalog', 'current_path'],
  },
  mysql: {
    ...standard,
    doubleQuotes: 'string',
    digitNames: true,
    backslashEscapes: true,
    hashComments: true,
    jsonArrows: true,
    stringAliases: true,
    selectIntoTables: false,
    optionalAs: true,
    wordCommands: true,
    namedPartitions: true,
    databaseIsSchema: true,
    bareBodies: true,
    niladic: ['utc_date', 'utc_time', 'utc_timestamp'],
    dateParts: dateParts(slots('timestampadd timestampdiff', 0, 3), slots('get_format', 0, 2)),
  },
};
