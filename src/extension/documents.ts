import { Disposable, languages, workspace, type TextDocument } from 'vscode';
import type { Server } from './server';

const SCHEMES = ['file', 'untitled', 'vscode-notebook-cell'];

/** The ids that VS Code, dbt Power User, SQLTools and the vendors' extensions give to SQL. */
const SQL_LANGUAGES = [
  'sql',
  'jinja-sql',
  'snowflake-sql',
  'sql-bigquery',
  'bigquery',
  'databricks-sql',
  'spark-sql',
  'hive-sql',
  'postgres',
  'pgsql',
  'plpgsql',
  'mysql',
  'tsql',
  'dbt',
];
const CODE_LANGUAGES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'python'];

/** Only a reason to start the server, which then decides with a real parser. */
const MAY_HOLD_SQL = /\bselect\s[^;]{1,2000}?\sfrom\s|\binsert\s+into\s|\bmerge\s+into\s|%sql\b|\bspark\.sql\(/i;

export const DOCUMENT_SELECTOR = [
  ...SCHEMES.flatMap((scheme) => SQL_LANGUAGES.map((language) => ({ scheme, language }))),
  ...CODE_LANGUAGES.map((language) => ({ scheme: 'file', language })),
  { scheme: 'file', pattern: '**/*.[sS][qQ][lL]' },
  { scheme: 'file', pattern: '**/*.{yml,yaml,csv}' },
  { scheme: 'vscode-notebook-cell', language: 'python' },
];

/** The server reads any other file as SQL when asked about it, so it is not asked. */
export function isServed(document: TextDocument): boolean {
  return languages.match(DOCUMENT_SELECTOR, document) > 0;
}

export function isSqlDocument({ uri, languageId }: TextDocument): boolean {
  return SCHEMES.includes(uri.scheme) && (SQL_LANGUAGES.includes(languageId) || /\.sql$/i.test(uri.path));
}

/** A window with no SQL in it never pays for a server. */
export function startServerWhenNeeded(server: Server): Disposable {
  const consider = (document: TextDocument): void => {
    if (!server.isStarted && (isSqlDocument(document) || mayEmbedSql(document))) server.start();
  };
  workspace.textDocuments.forEach(consider);
  if (!server.isStarted) {
    void workspace.findFiles('**/{dbt_project,headwater}.yml', '**/node_modules/**', 1).then((found) => {
      if (found.length > 0) server.start();
    });
  }
  return Disposable.from(workspace.onDidOpenTextDocument(consider), workspace.onDidSaveTextDocument(consider));
}

function mayEmbedSql(document: TextDocument): boolean {
  const { uri, languageId } = document;
  return SCHEMES.includes(uri.scheme) && CODE_LANGUAGES.includes(languageId) && MAY_HOLD_SQL.test(document.getText());
}
