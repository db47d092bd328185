import { evaluate, toJson, type Globals } from '../../jinja';
import { dataQuery, splitKey, type DbtHost } from '../host';
import { asText, isArray, isObject } from '../json';
import type { Json } from '../types';
import { projectGlobals, propertyGlobals, startupGlobals } from './base';

/** The value of a YAML string that holds Jinja; `undefined` when it cannot be worked out. */
export type Evaluator = (text: string) => Json | undefined;

// Projects repeat the same few expressions hundreds of times, so each is remembered by its text.
const startupValue = dataQuery('startupValue', (host, root, text) => evaluateText(text, startupGlobals(host, root)));
const projectValue = dataQuery('projectValue', (host, root, text) => evaluateText(text, projectGlobals(host, root)));
const propertyValue = dataQuery('propertyValue', (host, root, key) => {
  const [packageName, text] = splitKey(key);
  return evaluateText(text, propertyGlobals(host, root, packageName));
});

export function startupEvaluator(host: DbtHost, root: string): Evaluator {
  return (text) => startupValue(host, root, text);
}

export function projectEvaluator(host: DbtHost, root: string): Evaluator {
  return (text) => projectValue(host, root, text);
}

export function propertyEvaluator(host: DbtHost, root: string, packageName: string): Evaluator {
  return (text) => propertyValue(host, root, `${packageName}.${text}`);
}

export function evaluateText(text: string, globals: Globals): Json | undefined {
  const { value, problems } = evaluate(text, { globals });
  return problems.length > 0 ? undefined : (toJson(value) as Json | undefined);
}

/** Evaluates every string of a value. What cannot be worked out is left out. */
export function evaluateJson(value: Json | undefined, evaluator: Evaluator): Json | undefined {
  if (typeof value === 'string') return value.includes('{') ? evaluator(value) : value;
  if (isArray(value)) return value.map((item) => evaluateJson(item, evaluator) ?? null);
  if (!isObject(value)) return value;
  const evaluated: Record<string, Json> = {};
  for (const key in value) {
    // Hooks are rendered when their node is.
    const item = isHookKey(key) ? value[key] : evaluateJson(value[key], evaluator);
    if (item !== undefined) evaluated[key] = item;
  }
  return evaluated;
}

export function isHookKey(key: string): boolean {
  return key.endsWith('hook') && /^\+?(pre|post)[-_]hook$/.test(key);
}

/** A database, schema or table name. When it hangs on a variable that is not set, that variable's name stands in. */
export function evaluateName(value: Json | undefined, evaluator: Evaluator): string | undefined {
  const evaluated = evaluateJson(value, evaluator);
  if (evaluated !== undefined || typeof value !== 'string') return asText(asText(evaluated)?.trim());
  return /var\(\s*['"](\w+)/.exec(value)?.[1]?.toLowerCase();
}
