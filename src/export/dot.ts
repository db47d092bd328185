import type { Card } from '../protocol/views';
import { describeUse } from '../picture/describe';
import type { Flow } from '../picture/display';
import type { Graph } from '../picture/graph';
import { oneLine } from '../picture/text';
import { defaultPalette } from '../picture/theme';
import { lookOf } from '../picture/vocabulary';
import { summaryLines } from './summary';

export function exportDot(graph: Graph, flow: Flow, withColumns: boolean): string {
  const palette = defaultPalette('light');
  const ids = new Map([...graph.cards.keys()].map((id, index) => [id, `n${index}`]));
  const declare = (card: Card, indent: string): string[] => {
    const label = summaryLines(card, withColumns).map((line) => `${escape(line)}\\l`);
    const node = `${ids.get(card.id)} [label="${label.join('')}", color="${palette[lookOf(card.kind).hue]}"];`;
    const nested = graph.children.get(card.id);
    if (!nested) return [indent + node];
    return [
      `${indent}subgraph cluster_${ids.get(card.id)} {`,
      `${indent}  label="${escape(card.name)}";`,
      ...nested.flatMap((child) => declare(child, `${indent}  `)),
      `${indent}  ${node}`,
      `${indent}}`,
    ];
  };
  const edges = [...graph.edges.values()].map((edge) => {
    const style = edge.use === 'filter' ? ', style=dashed' : '';
    return `  ${ids.get(edge.from)} -> ${ids.get(edge.to)} [label="${escape(describeUse(edge))}"${style}];`;
  });
  return [
    'digraph lineage {',
    `  graph [rankdir=${flow === 'right' ? 'LR' : 'TB'}, fontname="Helvetica", style=rounded, color=gray];`,
    '  node [shape=box, style=rounded, fontname="Helvetica", fontsize=11];',
    '  edge [fontname="Helvetica", fontsize=9, color=gray40];',
    ...graph.roots.flatMap((card) => declare(card, '  ')),
    ...edges,
    '}',
    '',
  ].join('\n');
}

/** Graphviz reads backslash escapes and HTML entities in a quoted label. */
function escape(text: string): string {
  return oneLine(text.replace(/\p{Cc}/gu, ' '))
    .replace(/["\\]/g, '\\$&')
    .replaceAll('&', '&amp;');
}
