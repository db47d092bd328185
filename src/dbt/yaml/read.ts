import type { Problem } from '../../text/problem';
import { objectQuery } from '../host';
import { asList, asObject, own } from '../json';
import type { Json, JsonObject } from '../types';
import { readBlocks } from './block-reader';
import type { Places } from './builder';
import { readWithLibrary, yamlProblem } from './library-reader';

export type YamlPath = readonly (string | number)[];

interface Yaml {
  readonly value: Json;
  readonly places: Places;
  readonly problem: Problem | undefined;
}

const MAX_VALUES = 5_000_000;

export const yamlFile = objectQuery('yamlFile', (host, _root, path) => {
  const text = host.readText(path) ?? '';
  const { value, places, problem } = readYaml(text);
  return { text, content: asObject(value), places, problem };
});

export function readYaml(text: string): Yaml {
  const quick = readBlocks(text);
  const { builder, problem } = quick ? { builder: quick, problem: undefined } : readWithLibrary(text);
  const { value, places, size } = builder;
  if (size <= MAX_VALUES) return { value, places, problem };
  return { value: null, places, problem: yamlProblem('it expands to more than five million values', text, 0) };
}

export function valueAt(content: JsonObject, path: YamlPath): Json | undefined {
  let value: Json | undefined = content;
  for (const step of path) value = typeof step === 'number' ? asList(value)[step] : own(asObject(value), step);
  return value;
}
