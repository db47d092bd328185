import { listNodes, macroCallsInMacros, macroCallsOf, type MacroCall } from '../dbt';
import { callSites, parseTemplate } from '../jinja';
import type { AssetId } from '../model/asset';
import { spanTouches, type Span } from '../text/span';
import type { Context } from './context';
import type { Document } from './document';

/** A document's macro calls and, in a file of macros, the names that it defines. */
export function macroMentions(context: Context, { analysis, path, text }: Document): MacroCall[] {
  const { nodes, dbtRoot } = analysis;
  if (nodes.length > 0 || dbtRoot === undefined || !/\.sql$/i.test(path))
    return nodes.flatMap(({ address, rendering }) => macroCallsOf(context.workspace.dbt, address, rendering));
  const defined = parseTemplate(text)
    .blocks.filter(({ kind }) => kind === 'macro')
    .map(({ name, nameSpan: span }) => ({ name, span, definition: { file: path, span } }));
  return [...defined, ...macroCallsInMacros(context.workspace.dbt, dbtRoot, path)];
}

/** A `ref` or `source` of plain names that no rendering reached: one in a macro, or in a branch that is not taken. */
export function unreachedRefAt(
  context: Context,
  { analysis, text }: Document,
  offset: number,
): { readonly span: Span; readonly asset: AssetId } | undefined {
  const { dbtRoot } = analysis;
  if (dbtRoot === undefined || !/\b(ref|source)\s*\(/.test(text.slice(Math.max(0, offset - 200), offset + 10)))
    return undefined;
  const site = callSites(parseTemplate(text)).find(
    ({ callee, span }) => (callee === 'ref' || callee === 'source') && spanTouches(span, offset),
  );
  if (!site) return undefined;
  const [name, container] = site.args
    .flatMap(({ keyword, literal }) => (keyword === undefined ? [literal] : []))
    .reverse();
  const node = listNodes(context.workspace.dbt, dbtRoot).find((entry) => {
    if (entry.name !== name) return false;
    if (site.callee === 'source') return entry.sourceName === container;
    return (
      ['model', 'seed', 'snapshot'].includes(entry.kind) && (container === undefined || entry.package === container)
    );
  });
  return node && { span: site.span, asset: node.id };
}
