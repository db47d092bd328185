import { type D3ZoomEvent, select, zoom, zoomIdentity, zoomTransform } from 'd3';
import { clamp } from '../src/picture/collections';
import type { Rectangle } from '../src/picture/plan';
import type { Canvas } from './canvas';
import type { Camera } from './state';

/** Below this scale the smallest text is hard to read, so a picture that would need less opens in part. */
const LEGIBLE = 0.72;
const COMFORTABLE = 0.8;
/** Below this scale rows cannot be read at all, and cards show just their names, enlarged. */
const FAR = 0.5;

/** Pans and zooms the canvas. The wheel scrolls, as it does in the editor; with Ctrl or a pinch it zooms. */
export class Viewport {
  private readonly zoom = zoom<SVGSVGElement, unknown>().scaleExtent([0.02, 3]).clickDistance(4);

  constructor(
    private readonly canvas: Canvas,
    onMove: () => void,
  ) {
    this.zoom
      .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : event.button <= 1))
      .wheelDelta((event: WheelEvent) => clamp(-event.deltaY * (event.deltaMode ? 0.2 : 0.01), -0.3, 0.3))
      .on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        canvas.world.setAttribute('transform', transform.toString());
        canvas.svg.classList.toggle('far', transform.k < FAR);
        onMove();
      });
    select(canvas.svg).call(this.zoom).on('dblclick.zoom', null);
    canvas.svg.addEventListener('wheel', (event) => this.scroll(event), { passive: false });
  }

  get camera(): Camera {
    const { x, y, k } = zoomTransform(this.canvas.svg);
    return { x, y, k };
  }

  /** The part of the picture that is in the pane. */
  get visible(): Rectangle {
    const { x, y, k } = this.camera;
    const { clientWidth, clientHeight } = this.canvas.svg;
    return { x: -x / k, y: -y / k, width: clientWidth / k, height: clientHeight / k };
  }

  moveTo({ x, y, k }: Camera): void {
    this.zoom.transform(select(this.canvas.svg), zoomIdentity.translate(x, y).scale(k));
  }

  /** By a distance on the screen. */
  pan(dx: number, dy: number): void {
    const { x, y, k } = this.camera;
    this.moveTo({ x: x + dx, y: y + dy, k });
  }

  scaleBy(factor: number): void {
    this.zoom.scaleBy(select(this.canvas.svg), factor);
  }

  centre(x: number, y: number, k = this.camera.k): void {
    const { clientWidth, clientHeight } = this.canvas.svg;
    this.moveTo({ x: Math.round(clientWidth / 2 - x * k), y: Math.round(clientHeight / 2 - y * k), k });
  }

  fit(bounds: Rectangle): void {
    const k = Math.max(0.02, Math.min(1, ...this.scalesToFit(bounds)));
    this.centre(bounds.x + bounds.width / 2, bounds.y + bounds.height / 2, k);
  }

  /** Shows the whole picture if that is legible; otherwise as much as is, around `focus`. */
  open(bounds: Rectangle, focus: Rectangle): void {
    const scales = this.scalesToFit(bounds);
    const k = Math.min(1, Math.min(...scales.map((scale) => (scale < LEGIBLE ? COMFORTABLE : scale))));
    const within = (start: number, size: number, pane: number, wish: number): number =>
      size * k <= pane + 1 ? start + size / 2 : clamp(wish, start + pane / k / 2, start + size - pane / k / 2);
    const { clientWidth, clientHeight } = this.canvas.svg;
    const top = focus.y + Math.min(focus.height / 2, clientHeight / k / 2 - 48);
    this.centre(
      within(bounds.x, bounds.width, clientWidth, focus.x + focus.width / 2),
      within(bounds.y, bounds.height, clientHeight, top),
      k,
    );
  }

  /** Zooms out to show everything, unless that would be too small to read. */
  shrinkToFit(bounds: Rectangle): void {
    const k = Math.min(...this.scalesToFit(bounds));
    if (k >= LEGIBLE && k < this.camera.k) this.fit(bounds);
  }

  /** Pans no further than it must. Of something too large, it shows the start. */
  bringIntoView(target: Rectangle): void {
    const { visible, camera } = this;
    const margin = 16 / camera.k;
    const shift = (start: number, size: number, paneStart: number, paneSize: number): number =>
      Math.max(paneStart + margin - start, Math.min(0, paneStart + paneSize - margin - start - size));
    this.pan(
      Math.round(shift(target.x, target.width, visible.x, visible.width) * camera.k),
      Math.round(shift(target.y, target.height, visible.y, visible.height) * camera.k),
    );
  }

  private scalesToFit({ width, height }: Rectangle): number[] {
    return [this.canvas.svg.clientWidth / width, this.canvas.svg.clientHeight / height];
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return;
    const step = event.deltaMode ? 16 : 1;
    const isSideways = event.shiftKey && event.deltaX === 0;
    this.pan(-(isSideways ? event.deltaY : event.deltaX) * step, isSideways ? 0 : -event.deltaY * step);
  }
}
