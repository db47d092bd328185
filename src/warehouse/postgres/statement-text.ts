import { append, distinct } from '../../support/collections';

/** One entry of `pg_stat_statements`, summed over its users. */
export interface Statement {
  readonly sql: string;
  readonly runs: number;
  readonly users: readonly string[];
  readonly queryId?: string;
  readonly durationMs?: number;
  readonly rows?: number;
}

interface TableReference {
  readonly schema?: string;
  readonly name: string;
  readonly isWritten: boolean;
}

const PART = String.raw`(?:"(?:[^"]|"")+"|[\p{L}_][\p{L}\p{N}_$]*)`;
const WRITES = String.raw`\b(?:into(?:\s+temp(?:orary)?)?(?:\s+table)?|update|delete\s+from|(?:create|unlogged|temp|temporary)\s+(?:table|view)(?:\s+if\s+not\s+exists)?)\s`;
const REFERENCE = new RegExp(
  String.raw`(?:(${WRITES})|\b(?:from|join|using|table)\s|,)[\s(]*(?:only\s+)?(?!(?:select|from|table)\b)(${PART}(?:\s*\.\s*${PART})*)`,
  'giu',
);
const CREATES_TEMPORARY = /\b(?:create\s+(?:or\s+replace\s+)?(?:global\s+|local\s+)?|into\s+)temp(?:orary)?\s/i;

/** How many ways of filling a statement's temporary tables are kept. */
const MAX_SCRIPTS = 8;

/** The names that stand where a table could. It errs towards too many: it only chooses what to fetch for the engine. */
export function tableReferences(sql: string): TableReference[] {
  const code = sql.replace(/"[^"]*"|(--.*|\/\*[^]*?\*\/|'[^']*')/g, (text, skipped) => (skipped ? ' ' : text));
  const firstSource = code.search(/\b(?:from|using|join)\b/i);
  return [...code.matchAll(REFERENCE)]
    .filter(({ 0: text, index }) => !text.startsWith(',') || (firstSource >= 0 && index > firstSource))
    .map(([, write, dotted = '']) => {
      const [name = '', schema] = (dotted.match(new RegExp(PART, 'gu')) ?? []).map(fold).reverse();
      return { schema, name, isWritten: write !== undefined };
    });
}

export function writtenTableOf(sql: string): TableReference | undefined {
  return tableReferences(sql).find(({ isWritten }) => isWritten);
}

export function temporaryTableOf(sql: string): string | undefined {
  return CREATES_TEMPORARY.test(sql) ? writtenTableOf(sql)?.name : undefined;
}

/**
 * Puts the statements that fill a temporary table before each one that uses it, so that the engine bridges it as in any
 * script. No sessions are recorded, so statements belong together when one user ran both.
 */
export function scriptsOf(statements: readonly Statement[]): Statement[] {
  const writers = new Map<string, Statement[]>();
  const temporary = new Set(statements.map(({ sql }) => temporaryTableOf(sql)));
  for (const statement of statements) {
    const written = writtenTableOf(statement.sql);
    if (written && !written.schema && temporary.has(written.name)) append(writers, written.name, statement);
  }
  const fillers = new Set([...writers.values()].flat());
  const used = new Set<Statement>();
  const scriptsFor = (statement: Statement): Statement[] =>
    chainsTo(statement, writers, new Set()).map((chain) => {
      for (const step of chain) used.add(step);
      return { ...statement, sql: chain.map(({ sql }) => sql).join('\n;\n') };
    });
  const scripts = statements.filter((statement) => !fillers.has(statement)).flatMap(scriptsFor);
  return [...scripts, ...[...fillers].filter((filler) => !used.has(filler)).flatMap(scriptsFor)];
}

function chainsTo(statement: Statement, writers: Map<string, Statement[]>, visited: Set<string>): Statement[][] {
  let chains: Statement[][] = [[]];
  const own = temporaryTableOf(statement.sql);
  for (const name of distinct(tableReferences(statement.sql).flatMap((table) => (table.schema ? [] : table.name)))) {
    if (name === own || visited.has(name)) continue;
    visited.add(name);
    const steps = (writers.get(name) ?? []).filter(({ users }) => users.some((user) => statement.users.includes(user)));
    const creations = steps.filter(({ sql }) => temporaryTableOf(sql));
    if (creations.length === 0) continue;
    const starts = creations.flatMap((creation) => chainsTo(creation, writers, new Set(visited)));
    const fills = steps.filter((step) => step !== statement && !creations.includes(step));
    const filling = fills.flatMap((fill) => chainsTo(fill, writers, visited)[0] ?? []);
    chains = chains.flatMap((chain) => starts.map((start) => [...chain, ...start, ...filling])).slice(0, MAX_SCRIPTS);
  }
  return chains.map((chain) => distinct([...chain, statement]));
}

function fold(part: string): string {
  return part.startsWith('"')
    ? part.slice(1, -1).replaceAll('""', '"')
    : part.replace(/[A-Z]+/g, (upper) => upper.toLowerCase());
}
