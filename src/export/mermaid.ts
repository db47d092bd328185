import type { Card } from '../protocol/views';
import { describeUse } from '../picture/describe';
import type { Flow } from '../picture/display';
import type { Graph } from '../picture/graph';
import { summaryLines } from './summary';

export function exportMermaid(graph: Graph, flow: Flow, withColumns: boolean): string {
  const ids = new Map([...graph.cards.keys()].map((id, index) => [id, `n${index}`]));
  const declare = (card: Card, indent: string): string[] => {
    const node = `${ids.get(card.id)}["${summaryLines(card, withColumns).map(escape).join('<br/>')}"]`;
    const nested = graph.children.get(card.id);
    if (!nested) return [indent + node];
    return [
      `${indent}subgraph ${ids.get(card.id)}_all["${escape(card.name)}"]`,
      ...nested.flatMap((child) => declare(child, `${indent}  `)),
      `${indent}  ${node}`,
      `${indent}end`,
    ];
  };
  const edges = [...graph.edges.values()].map((edge) => {
    const use = describeUse(edge);
    const arrow = (edge.use === 'filter' ? '-.->' : '-->') + (use ? `|"${escape(use)}"|` : '');
    return `  ${ids.get(edge.from)} ${arrow} ${ids.get(edge.to)}`;
  });
  const nodes = graph.roots.flatMap((card) => declare(card, '  '));
  return [`flowchart ${flow === 'right' ? 'LR' : 'TD'}`, ...nodes, ...edges, ''].join('\n');
}

/** Mermaid reads HTML, Markdown, icons and its own directives inside labels, so all but plain characters become entities. */
function escape(text: string): string {
  return text.replace(/[^\p{L}\p{N} _.,=()+/·…-]/gu, (character) => `#${character.codePointAt(0)};`) || ' ';
}
