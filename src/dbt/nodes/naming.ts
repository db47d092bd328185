import { callMacro, NO_KEYWORDS, toText, unknownIn } from '../../jinja';
import { dispatchTarget, macroAt, visibleMacro, type MacroHome } from '../context/macro-index';
import { anyNode, NodeContext } from '../context/node-context';
import { NodeObject } from '../context/node-object';
import { dataQuery, splitKey, type DbtHost } from '../host';
import { asText } from '../json';
import { profileOf } from '../project/target';
import type { JsonObject, NodeEntry, NodeKind } from '../types';

export type NamedPart = 'database' | 'schema' | 'alias';

/** What a naming macro gave. Its name is absent for None. */
interface Answer {
  readonly name: string | undefined;
}

/** Runs the project's `generate_*_name` macro if it has one. When that gives no answer, dbt's own rule stands in. */
export function generateName(
  host: DbtHost,
  root: string,
  entry: NodeEntry,
  config: JsonObject,
  part: NamedPart,
): string | undefined {
  const custom = asText(config[part]);
  const home = namingMacro(host, root, `${part}.${entry.package}`);
  const answer =
    home &&
    ((part === 'alias'
      ? undefined
      : sharedAnswer(host, root, [part, entry.kind, entry.package, custom ?? ''].join('.'))) ??
      runMacro(new NodeContext(host, root, entry, 'parse'), home, custom, new NodeObject(host, root, entry, config)));
  return answer ? answer.name : defaultName(host, root, part, custom, entry);
}

export function defaultName(
  host: DbtHost,
  root: string,
  part: NamedPart,
  custom: string | undefined,
  { name, version }: NodeEntry,
): string | undefined {
  const { database, schema } = profileOf(host, root).target;
  const trimmed = asText(custom?.trim());
  if (part === 'schema') return trimmed ? `${schema}_${trimmed}` : schema;
  if (part === 'database') return trimmed ?? database;
  return trimmed ?? (version ? `${name}_v${version.replaceAll('.', '_')}` : name);
}

function runMacro(
  context: NodeContext,
  home: MacroHome,
  custom: string | undefined,
  node: NodeObject,
): Answer | undefined {
  const macro = macroAt(context.host, context.root, home) ?? null;
  const { value, problems } = callMacro(macro, [custom ?? null, node], NO_KEYWORDS, context.options);
  if (problems.length > 0 || unknownIn(value)) return undefined;
  return { name: value === null ? undefined : asText(toText(value).trim()) };
}

/** Most such macros look at no more of a node than its kind and package, so one run serves all nodes alike in those. */
const sharedAnswer = dataQuery('sharedName', (host, root, key) => {
  const [part, kind, packageName, ...custom] = key.split('.') as [NamedPart, NodeKind, string, ...string[]];
  const home = namingMacro(host, root, `${part}.${packageName}`);
  const context = new NodeContext(host, root, anyNode(kind, packageName), 'parse');
  const node = new NodeObject(host, root, context.entry, {});
  const answer = home && runMacro(context, home, asText(custom.join('.')), node);
  return context.askedAboutNode || node.identified ? undefined : answer;
});

const namingMacro = dataQuery('namingMacro', (host, root, key) => {
  const [part, packageName] = splitKey(key);
  const name = `generate_${part}_name`;
  const home = visibleMacro(host, root, packageName, name) ?? dispatchTarget(host, root, `dbt.${name}`);
  return home?.package === 'dbt' ? undefined : home;
});
