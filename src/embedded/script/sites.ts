import type { Context } from './context';
import { lastName, type Term, type TermOf } from './terms';

const SQL_WORD =
  /\b(?:select|insert|update|delete|merge|create|alter|drop|truncate|replace|copy|call|where|join|order by)\b/i;
const SQL_NAME = /sql|(?:query|queries|statement|stmt|ddl)$/i;
const PROSE_NAME =
  /^(?:label|title|message|msg|description|placeholder|hint|help|tooltip|heading|error|prompt|example|content|remedy|reason)s?$|(?:Label|Title|Message|Prompt|Example)$/;
const SQL_TAG = /sql|query|^(?:db|tx|trx|pg|client|\$executeRaw|raw)$/i;
const QUERY_CALL =
  /^(?:\$?(?:query|execute)\w*|exec|prepare|raw|unsafe|sql|(?:run|create|raw)Query\w*|\w+Sql|oneOrNone|manyOrNone)$/;
const PROSE_CALL =
  /^(?:log|info|warn|debug|trace|error|\w*Error|t|translate|alert|confirm|toast|success|includes|startsWith|endsWith|test|it|describe|RegExp|set[A-Z]\w*|useState)$/;
const SQL_OPTIONS = ['text', 'sql', 'sqlText', 'query', 'statement'];
const FETCHERS = /^(?:\$?fetch|ofetch|useSWR\w*|useFetch|axios|ky|EventSource)$/;
const HTTP_METHODS = /^(?:get|post|put|patch|delete|head)$/;
const HTTP_CLIENTS = /axios|api|http|client|^ky$|request/i;

/** What the name of a variable, property or function says of a string in it. */
export function hintOfName(name: string): Context['hint'] {
  return PROSE_NAME.test(name) ? 'prose' : SQL_NAME.test(name) ? 'sql' : undefined;
}

export function hintOfCallee(callee: Term): Context['hint'] {
  return PROSE_CALL.test(lastName(callee)) ? 'prose' : undefined;
}

/** `sql`, `Prisma.sql`, `client.sql`, `prisma.$queryRaw`, `sql.type(…)`. */
export function isSqlTag(tag: Term): boolean {
  if (tag.kind === 'call') return isSqlTag(tag.callee);
  return (
    !/graphql|mediaquery/i.test(lastName(tag)) &&
    (SQL_TAG.test(lastName(tag)) || (tag.kind === 'member' && lastName(tag.subject) === 'sql'))
  );
}

/** Notes a string that may be SQL. Whether it is can only be told once other files have filled it in. */
export function noteString<Found extends Term>(term: Found, { module, owner, hint }: Context): Found {
  if (hint === 'prose' || term.end - term.start < 12 || !SQL_WORD.test(module.text.slice(term.start, term.end)))
    return term;
  const commented = /\/\*\s*sql\s*\*\/\s*$/i.test(module.text.slice(Math.max(0, term.start - 16), term.start));
  module.queries.push({ term, owner, vouched: hint === 'sql' || commented || (term.kind === 'joined' && term.tagged) });
  return term;
}

export function noteCall(call: TermOf<'call'>, context: Context): void {
  const { module, owner } = context;
  const { callee } = call;
  const [first, second] = call.args;
  if (!first) return;
  const name = lastName(callee);
  if (name === 'join') noteString(call, context);
  else if (name !== '') module.calls.push({ term: call, owner });
  if (QUERY_CALL.test(name)) {
    const options = first.kind === 'object' ? SQL_OPTIONS.flatMap((key) => first.members.get(key) ?? []) : [first];
    for (const term of options) module.queries.push({ term, owner, vouched: true });
  } else if (FETCHERS.test(name)) {
    const url = first.kind === 'object' ? first.members.get('url') : first.kind === 'array' ? first.items[0] : first;
    if (url)
      module.requests.push({
        term: url,
        owner,
        method: name === 'useSWRMutation' ? 'POST' : 'GET',
        options: first.kind === 'object' ? first : second,
      });
  } else if (callee.kind === 'member' && HTTP_METHODS.test(name) && HTTP_CLIENTS.test(lastName(callee.subject))) {
    module.requests.push({ term: first, owner, method: name.toUpperCase(), options: undefined, viaClient: true });
  }
}
