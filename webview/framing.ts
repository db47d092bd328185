import type { Selection } from '../src/picture/display';
import { boundsOf, enclose, type Picture, type Rectangle, rectangleOf } from '../src/picture/plan';
import { groupBy } from '../src/support/collections';
import type { Scene } from './state';
import type { Viewport } from './viewport';
import { cardOf, rectangleAt } from './whereabouts';

/** Returns to where the reader left this view, or else opens it on what it is about. */
export function frame(viewport: Viewport, picture: Picture, { camera, landmark }: Scene, isWhole = false): void {
  const now = landmark?.flow === picture.flow ? picture.layout.places.get(landmark.id) : undefined;
  if (camera && landmark && now) {
    const { x, y, k } = camera;
    return viewport.moveTo({ x: x + (landmark.x - now.x) * k, y: y + (landmark.y - now.y) * k, k });
  }
  const marked = picture.roots.filter((face) => face.card.verdict).map((face) => rectangleOf(picture, face));
  const bounds = marked.length > 0 ? enclose(marked, 24) : boundsOf(picture);
  if (isWhole && !picture.selection) return viewport.fit(boundsOf(picture));
  const changed = picture.roots.find((face) => face.card.verdict === 'changed')?.card.id;
  const subject = picture.selection ?? { type: 'card', id: changed ?? picture.view.anchor ?? '' };
  const start = picture.roots.filter((face) => picture.layout.places.get(face.card.id)?.layer === 0);
  viewport.open(
    bounds,
    rectangleAt(picture, subject) ??
      enclose(
        start.map((face) => rectangleOf(picture, face)),
        0,
      ),
  );
}

/** Brings into sight the selection, its whole path if that fits, and the whole picture if that was in sight before. */
export function showSelection(viewport: Viewport, picture: Picture, wasWhole: boolean): void {
  const path = [...(picture.trace?.values ?? [])].flatMap((id) => rectangleAt(picture, { type: 'column', id }) ?? []);
  const { width, height } = viewport.visible;
  const wishes = [...(wasWhole ? [boundsOf(picture, 0)] : []), ...(path.length > 1 ? [enclose(path, 0)] : [])];
  for (const wish of wishes) if (wish.width < width && wish.height < height) viewport.bringIntoView(wish);
  const own = picture.selection && rectangleAt(picture, picture.selection);
  if (own) viewport.bringIntoView(own);
}

export function landmarkOf(picture: Picture): Scene['landmark'] {
  const id = picture.layout.places.has(picture.view.anchor ?? '') ? picture.view.anchor : picture.roots[0]?.card.id;
  const place = picture.layout.places.get(id ?? '');
  return id !== undefined && place ? { id, x: place.x, y: place.y, flow: picture.flow } : undefined;
}

/** Moves the camera with the layout, so that what the reader is looking at stays where it was on the screen. */
export function holdSteady(viewport: Viewport, before: Picture, after: Picture, hold: Selection | undefined): void {
  const shiftOf = (selection: Selection): [number, number] | undefined => {
    const [from, to] = [rectangleAt(before, selection), rectangleAt(after, selection)];
    return from && to && overlaps(from, viewport.visible) ? [from.x - to.x, from.y - to.y] : undefined;
  };
  const isRowOfBoth = hold && before.columnPorts.has(hold.id) && after.columnPorts.has(hold.id);
  const card = cardOf(after.graph, hold);
  const held = isRowOfBoth ? shiftOf(hold) : card && shiftOf({ type: 'card', id: card.id });
  const shifts = after.roots.map((face) => shiftOf({ type: 'card', id: face.card.id })).filter((shift) => !!shift);
  const [commonest] = [...groupBy(shifts, String).values()].sort((a, b) => b.length - a.length);
  const [dx, dy] = held ?? commonest?.[0] ?? [0, 0];
  const { k } = viewport.camera;
  viewport.pan(dx * k, dy * k);
  const wasInSight = before.roots.some((face) => overlaps(rectangleOf(before, face), viewport.visible));
  const isInSight = after.roots.some((face) => overlaps(rectangleOf(after, face), viewport.visible));
  if (wasInSight && !isInSight) frame(viewport, after, { key: after.view.key, display: after.display });
}

function overlaps(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function showsWhole({ visible }: Viewport, picture: Picture): boolean {
  const { x, y, width, height } = boundsOf(picture, -2);
  const holdsWidth = visible.x <= x && x + width <= visible.x + visible.width;
  return holdsWidth && visible.y <= y && y + height <= visible.y + visible.height;
}
