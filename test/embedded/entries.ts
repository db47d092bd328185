import { findEntryPoints } from '../../src/embedded';
import { brief, hostOf } from './host';

/** The routes or the screen of one file, with the SQL and the routes that each reaches. */
export function entriesIn(files: Record<string, string>, path: string) {
  const host = hostOf(files);
  return findEntryPoints(path, host).map(({ name, queries, requests, incomplete }) => ({
    name,
    sql: queries.map((query) => brief(host.queries(query.path)[query.index].fragment.sql)).sort(),
    requests: requests.map((request) => request.name),
    incomplete,
  }));
}
