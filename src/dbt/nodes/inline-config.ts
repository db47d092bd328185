import { parseTemplate, render, type Block, type Template } from '../../jinja';
import { CONFIG_CALL, configuringMacros } from '../context/macro-index';
import { anyNode, NodeContext } from '../context/node-context';
import { dataQuery, splitKey, type DbtHost } from '../host';
import { pythonCalls } from '../render/python';
import type { JsonObject, NodeEntry } from '../types';

const LONE_CALL = /^\{\{-?\s*[\w.]+\s*\((?:[^'"}]|\}(?!\})|'[^'\\]*'|"[^"\\]*")*\}\}/;

/** The arguments of a node's own `config()` calls, found by running as little of it as will do. */
export function inlineConfigs(host: DbtHost, root: string, entry: NodeEntry): readonly JsonObject[] {
  const text = host.readText(entry.file) ?? '';
  const run = (template: Template): readonly JsonObject[] => runParsePass(host, root, entry, template).configCalls;
  if (entry.language === 'python') {
    return run(
      parseTemplate(
        pythonCalls(text, 'config')
          .map(({ call }) => `{{ ${call} }}`)
          .join(''),
      ),
    );
  }
  if (entry.kind !== 'snapshot') {
    const macros = configuringMacros(host, root);
    const configures = (part: string): boolean =>
      part.search(CONFIG_CALL) >= 0 || macros.some((name) => part.includes(name));
    const tags = text.slice(firstTag(text));
    const opening = LONE_CALL.exec(tags)?.[0] ?? '';
    if (!configures(tags.slice(opening.length))) {
      const shared = configures(opening) ? openingConfig(host, root, `${entry.package}.${opening}`) : [];
      if (shared) return shared;
    }
  }
  return run(nodeTemplate(host, entry));
}

/** A node's SQL: its whole file, or its snapshot block. */
export function nodeTemplate(host: DbtHost, entry: NodeEntry): Template {
  return snapshotBlock(host, entry)?.template() ?? parseTemplate(host.readText(entry.file) ?? '');
}

export function snapshotBlock(host: DbtHost, { file, kind, name }: NodeEntry): Block | undefined {
  if (kind !== 'snapshot') return undefined;
  return parseTemplate(host.readText(file) ?? '').blocks.find((block) => block.kind === kind && block.name === name);
}

/** Where the first tag that is not a comment starts. */
function firstTag(text: string): number {
  for (const { index, 0: found } of text.matchAll(/\{#[^]*?(#\}|$)|\{[{%]/g)) if (found[1] !== '#') return index;
  return text.length;
}

/** Most models open with a `config()` that many others share. It gives `undefined` when the node itself matters. */
const openingConfig = dataQuery('openingConfig', (host, root, key) => {
  const [packageName, call] = splitKey(key);
  const template = parseTemplate(call);
  // The braces of a nested dict look like the end of the tag.
  if (template.problems.length > 0) return undefined;
  const context = runParsePass(host, root, anyNode('model', packageName), template);
  return context.askedAboutNode ? undefined : context.configCalls;
});

function runParsePass(host: DbtHost, root: string, entry: NodeEntry, template: Template): NodeContext {
  const context = new NodeContext(host, root, entry, 'parse');
  render(template, context.options);
  return context;
}
