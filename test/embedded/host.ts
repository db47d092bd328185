import { type CodeHost, codeKind, findQueries, parseModule } from '../../src/embedded';
import { replaceHoles } from '../../src/text/fragment';

export function hostOf(files: Record<string, string>, values: Record<string, string> = {}): CodeHost {
  const memoised = <Result>(compute: (path: string) => Result) => {
    const results = new Map<string, Result>();
    return (path: string) => (results.has(path) ? results : results.set(path, compute(path))).get(path) as Result;
  };
  const host: CodeHost = {
    read: (path) => files[path],
    files: () => Object.keys(files).filter(codeKind),
    module: memoised((path) => (path in files ? parseModule(path, files[path]) : undefined)),
    queries: memoised((path) => findQueries(path, host)),
    value: (name) => new Map(Object.entries(values)).get(name),
  };
  return host;
}

/** On one line, with `?` for each hole. */
export function brief(sql: string): string {
  return replaceHoles(sql, () => '?')
    .replace(/\s+/g, ' ')
    .trim();
}
