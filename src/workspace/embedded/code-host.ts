import { codeKind, findEntryPoints, findQueries, parseModule, type CodeHost } from '../../embedded';
import { configSection, isIndexed } from '../config/queries';
import { dataQuery, listingInput, objectQuery, readText, type State } from '../state';

export const queriesOf = dataQuery((state, path) => findQueries(path, codeHost(state)));
export const entryPointsOf = dataQuery((state, path) => findEntryPoints(path, codeHost(state)));

const moduleOf = objectQuery((state, path) => {
  const text = readText(state, path);
  return text === undefined ? undefined : parseModule(path, text);
});

const codeFiles = dataQuery((state) =>
  state.engine.get(listingInput).filter((path) => codeKind(path) && isIndexed(state, path)),
);

export function codeHost(state: State): CodeHost {
  return {
    read: (path) => readText(state, path),
    files: () => codeFiles(state),
    module: (path) => moduleOf(state, path),
    queries: (path) => queriesOf(state, path),
    value: (name) => {
      const values = configSection(state, 'placeholders') ?? {};
      return Object.hasOwn(values, name) ? values[name] : undefined;
    },
  };
}
