import type { DbtHost } from '../dbt';
import type { DialectName } from '../dialect/dialect';
import type { Contribution } from '../model/flow';
import { messageOf } from '../support/unknown';
import type { Files } from './files';
import { sizeRefusal } from './limits';
import type { Query as EngineQuery } from './memo/cell';
import type { Engine } from './memo/engine';
import { deepEqual } from './memo/equal';
import type { NameIndex } from './names/name-index';
import type { Supposition } from './names/supposition';
import type { FileContent, WorkspaceSettings } from './types';
import type { Analysed } from './units/unit';

/** What a query is given. Only input queries may look past `engine` and the dbt hosts. */
export interface State {
  readonly engine: Engine<State>;
  readonly dbt: DbtHost;
  /** The same projects under their production target. */
  readonly productionDbt: DbtHost;
  readonly files: Files;
  readonly names: NameIndex;
  readonly contributions: Map<string, Contribution>;
  /** What the user picked for single files. */
  readonly pickedDialects: Map<string, DialectName>;
  readonly supposition: Supposition | undefined;
  /** See `WorkspaceOptions.lineageOnly`. */
  readonly lineageOnly: boolean;
  settings: WorkspaceSettings;
  /** Offers the trees of an analysis that has just run, since only its summary is remembered. */
  analysed(path: string, unit: string, analysed: Analysed): void;
}

export type Query<Value> = EngineQuery<State, Value>;

type Ask<Value> = (state: State, key?: string) => Value;

/** A remembered function whose result is plain data, so that an unchanged result stops a change from spreading. */
export function dataQuery<Value>(compute: (state: State, key: string) => Value): Ask<Value> {
  const query: Query<Value> = { compute, same: deepEqual };
  return (state, key) => state.engine.get(query, key);
}

/** A `dataQuery` that is a barrier; see `Query.barrier`. */
export function barrierQuery<Value>(compute: (state: State, key: string) => Value): Ask<Value> {
  const query: Query<Value> = { compute, same: deepEqual, barrier: true };
  return (state, key) => state.engine.get(query, key);
}

/** A remembered function whose result is never compared. */
export function objectQuery<Value>(compute: (state: State, key: string) => Value): Ask<Value> {
  const query: Query<Value> = { compute };
  return (state, key) => state.engine.get(query, key);
}

function input<Value>(compute: (state: State, key: string) => Value): Query<Value> {
  return { compute, input: true, same: deepEqual };
}

export const contentInput: Query<FileContent | undefined> = {
  compute: ({ files }, path) => files.content(path),
  input: true,
};
export const isListedInput = input(({ files }, path) => files.isListed(path));
export const listingInput = input(({ files }) => files.listed());
export const folderInput = input(({ files }, folder) => files.under(folder));
export const pickedDialectsInput = input(({ pickedDialects }) =>
  [...pickedDialects].map(([path, dialect]) => ({ path, dialect })),
);
export const settingInput = input(({ settings }, name) => settings[name as keyof WorkspaceSettings]);

export function setting<Name extends keyof WorkspaceSettings>(state: State, name: Name): WorkspaceSettings[Name] {
  return state.engine.get(settingInput, name) as WorkspaceSettings[Name];
}

export interface Reading {
  readonly text?: string;
  /** Why a file that exists has no text. */
  readonly refusal?: { readonly code: string; readonly message: string };
}

export function readFile(state: State, path: string): Reading {
  const content = state.engine.get(contentInput, path);
  if (!content) return {};
  try {
    const message = sizeRefusal(path, content.size);
    return message ? { refusal: { code: 'too-large', message } } : { text: content.text() };
  } catch (error) {
    return { refusal: { code: 'unreadable', message: `This file could not be read: ${messageOf(error)}` } };
  }
}

export function readText(state: State, path: string): string | undefined {
  return readFile(state, path).text;
}
