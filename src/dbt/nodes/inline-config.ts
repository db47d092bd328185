import { parseTemplate, render, type Block, type Template } from '../../jinja';
import { CONFIG_CALL, configuringMacros } from '../context/macro-index';
import { NodeContext } from '../context/node-context';
import type { DbtHost } from '../host';
import { pythonCalls } from '../render/python';
import type { JsonObject, NodeEntry } from '../types';

const MAX_CUTS = 6;

/** The arguments of a node's own `config()` calls, found by running as little of it as will do. */
export function inlineConfigs(host: DbtHost, root: string, entry: NodeEntry): readonly JsonObject[] {
  const template = configTemplate(host, root, entry);
  if (!template) return [];
  const context = new NodeContext(host, root, entry, 'parse');
  render(template, context.options);
  return context.configCalls;
}

/** A node's SQL: its whole file, or its snapshot block. */
export function nodeTemplate(host: DbtHost, entry: NodeEntry): Template {
  return snapshotBlock(host, entry)?.template() ?? parseTemplate(host.readText(entry.file) ?? '');
}

export function snapshotBlock(host: DbtHost, { file, kind, name }: NodeEntry): Block | undefined {
  if (kind !== 'snapshot') return undefined;
  return parseTemplate(host.readText(file) ?? '').blocks.find((block) => block.kind === kind && block.name === name);
}

function configTemplate(host: DbtHost, root: string, entry: NodeEntry): Template | undefined {
  const text = host.readText(entry.file) ?? '';
  if (entry.language === 'python') {
    return parseTemplate(
      pythonCalls(text, 'config')
        .map(({ call }) => `{{ ${call} }}`)
        .join(''),
    );
  }
  if (entry.kind === 'snapshot' || configuringMacros(host, root).some((name) => text.includes(name))) {
    return nodeTemplate(host, entry);
  }
  let end = [...text.matchAll(CONFIG_CALL)].at(-1)?.index;
  if (end === undefined) return undefined;
  // The text after the last call cannot matter. A cut inside a string or a block shows as a syntax error.
  for (let cut = 0; cut < MAX_CUTS; cut++) {
    end = text.indexOf('}}', end + 1);
    if (end < 0) break;
    const opening = parseTemplate(text.slice(0, end + 2));
    if (opening.problems.length === 0) return opening;
  }
  return nodeTemplate(host, entry);
}
