import { isAlias, isMap, isScalar, isSeq, parseDocument, type Document, type YAMLError, type YAMLMap } from 'yaml';
import jsonSchema from '../../../media/headwater.schema.json';
import type { Problem } from '../../text/problem';
import type { Span } from '../../text/span';
import { CONFIG_VERSION, type Config, type ConfigReading } from './types';

/** The part of JSON Schema that media/headwater.schema.json may use. */
interface Rule {
  readonly $ref?: string;
  /** `string`, `boolean`, `number`, `array` or `object`. Without it or `enum`, any value will do. */
  readonly type?: string;
  readonly enum?: readonly unknown[];
  /** Rules of different types. A value of none of those types is held to the first. */
  readonly anyOf?: readonly Rule[];
  readonly items?: Rule;
  readonly properties?: Readonly<Record<string, Rule>>;
  readonly additionalProperties?: Rule | boolean;
  readonly required?: readonly string[];
  readonly definitions?: Readonly<Record<string, Rule>>;
}

interface Check {
  readonly document: Document;
  readonly problems: Problem[];
  readonly spans: WeakMap<object, Span>;
  budget: number;
}

const ROOT: Rule = jsonSchema;
/** Aliases can make a small file stand for a huge one. */
const MAX_VALUES = 500_000;
const EXPECTED: Readonly<Record<string, string>> = {
  string: 'text',
  boolean: 'true or false',
  number: 'a number',
  array: 'a list',
  object: 'a map of names to values',
};

/** Reads headwater.yml. A value that is wrong is reported and left out, and the rest still applies. */
export function parseConfig(text: string): ConfigReading {
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), { prettyErrors: false });
  const check: Check = { document, problems: [], spans: new WeakMap(), budget: MAX_VALUES };
  const [error] = document.errors;
  const version = isMap(document.contents) ? document.contents.get('version', true) : undefined;
  let config: Config | undefined;
  if (error) {
    const message = `headwater.yml is not valid YAML, so none of it applies: ${reasonFor(error, text)}.`;
    check.problems.push({
      code: 'config',
      severity: 'error',
      message,
      span: { start: error.pos[0], end: error.pos[1] },
    });
  } else if (isScalar(version) && typeof version.value === 'number' && version.value > CONFIG_VERSION) {
    const message = `This file has format ${version.value}, and this Headwater reads format ${CONFIG_VERSION}. Update Headwater.`;
    report(check, version, message);
  } else {
    config = read(check, document.contents, ROOT, 'headwater.yml') as Config | undefined;
  }
  return { config: config ?? {}, problems: check.problems, spans: check.spans };
}

function reasonFor({ code, message }: YAMLError, text: string): string {
  if (code === 'RESOURCE_EXHAUSTION') return 'it nests too deeply';
  return /(^|[:-]) *\u00A0/m.test(text) ? 'a no-break space stands where a plain space is needed' : message;
}

function read(check: Check, written: unknown, given: Rule, name: string): unknown {
  const node = isAlias(written) ? written.resolve(check.document) : written;
  if (node === null || node === undefined || (isScalar(node) && node.value === null)) return undefined;
  if (check.budget-- === 0)
    report(check, written, 'This file repeats too much through aliases. The rest was left out.');
  if (check.budget < 0) return undefined;
  const rule = given.$ref ? (ROOT.definitions?.[given.$ref.replace('#/definitions/', '')] ?? {}) : given;
  const type = isMap(node) ? 'object' : isSeq(node) ? 'array' : isScalar(node) ? typeof node.value : 'unknown';
  if (rule.anyOf)
    return read(check, written, rule.anyOf.find((each) => each.type === type) ?? rule.anyOf[0] ?? {}, name);
  if (rule.enum) return readChoice(check, node, rule.enum, name);
  if (rule.type === 'string' && type === 'number' && isScalar(node)) return node.source;
  if (rule.type && rule.type !== type) return report(check, node, `\`${name}\` must be ${EXPECTED[rule.type]}.`);
  if (isScalar(node)) return node.value;
  if (isAlias(written) && !rule.type) return report(check, written, `\`${name}\` cannot be an alias.`);
  const value = isSeq(node)
    ? node.items.map((item) => read(check, item, rule.items ?? {}, name)).filter((item) => item !== undefined)
    : isMap(node) && readMap(check, node, rule, name);
  if (!value) return undefined;
  check.spans.set(value, spanOf(node));
  return value;
}

function readChoice(check: Check, node: unknown, choices: readonly unknown[], name: string): unknown {
  const written = isScalar(node) ? String(node.value).trim().toLowerCase() : undefined;
  const choice = choices.find((each) => String(each).toLowerCase() === written);
  return (
    choice ?? report(check, node, `\`${name}\` must be ${choices.length > 1 ? 'one of ' : ''}${choices.join(', ')}.`)
  );
}

function readMap(check: Check, node: YAMLMap, rule: Rule, name: string): object | undefined {
  const { properties = {}, additionalProperties = true, required = [] } = rule;
  const entries: [string, unknown][] = [];
  for (const pair of node.items) {
    const key = String(isScalar(pair.key) ? (pair.key.source ?? pair.key.value) : pair.key);
    const member = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    if (member) entries.push([key, read(check, pair.value, member === true ? {} : member, key)]);
    else report(check, pair.key, unknownKey(key, name, Object.keys(properties)));
  }
  const value = Object.fromEntries(entries.filter(([, member]) => member !== undefined));
  const missing = required.find((key) => !Object.hasOwn(value, key));
  return missing ? report(check, node, `This entry of \`${name}\` needs \`${missing}\`.`) : value;
}

function unknownKey(key: string, owner: string, known: readonly string[]): string {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]|s$/g, '');
  const meant = known.find((name) => letters(name) === letters(key));
  const remedy = meant ? `Did you mean \`${meant}\`?` : `It takes ${known.join(', ')}.`;
  return `\`${owner}\` has no setting \`${key}\`. ${remedy}`;
}

function report(check: Check, node: unknown, message: string): undefined {
  check.problems.push({ code: 'config', severity: 'error', message, span: spanOf(node) });
  return undefined;
}

function spanOf(node: unknown): Span {
  const range = isMap(node) || isSeq(node) || isScalar(node) || isAlias(node) ? node.range : undefined;
  return { start: range?.[0] ?? 0, end: range?.[1] ?? 0 };
}
