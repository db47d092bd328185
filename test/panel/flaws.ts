/** Runs in the page. It measures what the browser has drawn, and takes nothing from the layout on trust. */
export function findFlaws(withLines: boolean): string[] {
  const flaws: string[] = [];
  const boxOf = (node: SVGGraphicsElement, top: SVGGElement) => {
    const [{ x, y, width, height }, { e, f }] = [node.getBBox(), top.transform.baseVal.getItem(0).matrix];
    return { left: x + e, top: y + f, right: x + e + width, bottom: y + f + height };
  };
  type Box = ReturnType<typeof boxOf>;
  const meets = (a: Box, b: Box, slack = 0) =>
    a.left + slack < b.right && b.left + slack < a.right && a.top + slack < b.bottom && b.top + slack < a.bottom;
  const holds = (a: Box, b: Box) => a.left <= b.left && a.top <= b.top && a.right >= b.right && a.bottom >= b.bottom;

  const cards = [...document.querySelectorAll<SVGGElement>('.card')].map((node) => {
    const top = node.parentNode as SVGGElement;
    return { node, top, id: node.dataset.card, box: boxOf(node.querySelector<SVGRectElement>('.body')!, top) };
  });
  if (cards.length === 0) return ['empty: no cards'];
  cards.forEach((card, index) => {
    for (const other of cards.slice(index + 1)) {
      const isNested = card.top === other.top && holds(card.box, other.box);
      if (meets(card.box, other.box) && !isNested) flaws.push(`overlap: ${card.id} and ${other.id}`);
    }
    const labels = [...card.node.querySelectorAll('text')].map((text) => ({ text, box: boxOf(text, card.top) }));
    labels.forEach(({ text, box }, at) => {
      const hasTooltip = text.closest('g:has(> title)')?.querySelector('title')?.textContent;
      if (text.textContent.endsWith('…') && !hasTooltip) flaws.push(`no tooltip: ${text.textContent}`);
      if (!holds(card.box, box)) flaws.push(`overflow: ${text.textContent}`);
      if (labels.slice(at + 1).some((other) => meets(box, other.box, 1.5)))
        flaws.push(`collision: ${text.textContent}`);
    });
  });

  const tops = cards.filter(({ node }) => !node.classList.contains('nested'));
  for (const edge of withLines ? document.querySelectorAll<SVGGElement>('.edge') : []) {
    const others = tops.filter(({ id }) => id !== edge.dataset.from && id !== edge.dataset.to);
    // Each piece is straight, or a curve that stays within the box of its points.
    let [x, y] = [0, 0];
    for (const [, command, numbers] of edge
      .querySelector('.stroke')!
      .getAttribute('d')!
      .matchAll(/([A-Z])([^A-Z]*)/g)) {
      const values = numbers!.split(' ').map(Number);
      const xs = command === 'V' ? [x] : command === 'H' ? values : values.filter((_, at) => at % 2 === 0);
      const ys = command === 'H' ? [y] : command === 'V' ? values : values.filter((_, at) => at % 2 === 1);
      const piece = {
        left: Math.min(x, ...xs),
        right: Math.max(x, ...xs),
        top: Math.min(y, ...ys),
        bottom: Math.max(y, ...ys),
      };
      const crossed = command === 'M' ? undefined : others.find(({ box }) => meets(piece, box));
      if (crossed) flaws.push(`line through: ${edge.dataset.edge} crosses ${crossed.id}`);
      [x, y] = [xs.at(-1)!, ys.at(-1)!];
    }
  }
  return flaws;
}
