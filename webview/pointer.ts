import type { Selection } from '../src/picture/display';
import type { Face, PlacedRow } from '../src/picture/face';
import * as actions from './actions';
import type { Panel } from './panel';

interface Hit {
  readonly face?: Face;
  readonly row?: PlacedRow;
  readonly action?: string;
  readonly selection?: Selection;
}

export function listenToPointer(panel: Panel): void {
  const { svg } = panel.canvas;
  // A click redraws what is under it, so a double click is told by its count and acts on what the first one hit.
  let first: Hit = {};
  svg.addEventListener('click', (event) => {
    svg.focus({ preventScroll: true });
    if (event.detail === 2 && first.selection && !first.action) actions.stepInto(panel, first.selection);
    else click(panel, (first = hitAt(panel, event)));
  });
  svg.addEventListener('mouseover', (event) => panel.canvas.hover(hitAt(panel, event).face?.root));
  svg.addEventListener('mouseleave', () => panel.canvas.hover(undefined));
}

function hitAt(panel: Panel, { target }: MouseEvent): Hit {
  const data = (name: string): string | undefined =>
    (target as Element).closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? undefined;
  const face = panel.picture?.faces.get(data('card') ?? '');
  const type = (['column', 'edge', 'card'] as const).find((name) => data(name) !== undefined);
  const selection = type && { type, id: data(type) ?? '' };
  return { face, row: face?.rows[Number(data('row'))], action: data('action'), selection };
}

function click(panel: Panel, { face, row, action, selection }: Hit): void {
  if (!selection) return actions.clearSelection(panel);
  if (row?.type === 'clause') return actions.choose(panel, selection, row.clause.location);
  if (row?.type === 'gap') return actions.choose(panel, selection, row.gap.location);
  if (row?.type === 'member') return actions.chooseWithinGroups(panel, row.card, { type: 'card', id: row.card.id });
  if (!face || !action) return actions.choose(panel, selection);
  if (action === 'columns') actions.toggleColumns(panel, face.card);
  else if (action === 'fold') actions.toggleFold(panel, face.card);
  else if (action === 'unabridge') actions.toggleUnabridged(panel, face.card);
  else if (action === 'open-group') actions.openGroup(panel, face.card);
  else actions.showMore(panel, face.card, action === 'more-upstream' ? 'upstream' : 'downstream');
}
