import { graphlib, layout as dagreLayout } from '@dagrejs/dagre';
import { defaultDisplay } from '../../src/picture/display';
import { layOut } from '../../src/picture/layout';
import type { LayoutInput } from '../../src/picture/layout/types';
import { layoutInputOf, planPicture } from '../../src/picture/plan';
import { simplify } from '../../src/picture/simplify';
import { estimateWidth } from '../../src/picture/text';
import type { View } from '../../src/protocol';
import { runScript } from '../../scripts/script';
import { PanelDriver, readBundle } from '../panel/driver';
import { manyCtes, Project } from '../panel/project';
import { medianMs, percentile, report, skipped } from '../support/bench';
import { builtFolder } from '../support/build';
import { hasChromium, launchChromium } from '../support/chromium';

const RUNS = 5;

interface Drawing {
  /** From the message to the frame after the picture is painted. */
  readonly total: number;
  /** The longest that the page went without running a timer. */
  readonly stall: number;
  readonly layouts: number;
}

runScript(async () => {
  const project = new Project(manyCtes(200));
  const view = project.view();
  compareLayouts(view);
  if (!hasChromium) return skipped('drawing in a browser', 'put Chromium on PATH, or name it in CHROMIUM');

  project.edit('a.amount > 100 ', 'a.amount > 101 ');
  const edited = project.view();
  const bundle = readBundle(await builtFolder());
  const browser = await launchChromium();
  try {
    const runs: Record<'first' | 'edit' | 'inPage', Drawing>[] = [];
    for (let run = 0; run < RUNS; run++) {
      const panel = await PanelDriver.open(browser, bundle, new Project('--- other.sql\nselect 1'));
      const [first, edit] = [await draw(panel, view), await draw(panel, edited)];
      await panel.page.close();
      const broken = { ...bundle, worker: 'throw new Error("no worker")' };
      const withoutWorker = await PanelDriver.open(browser, broken, new Project('--- other.sql\nselect 1'));
      runs.push({ first, edit, inPage: await draw(withoutWorker, view) });
      await withoutWorker.page.close();
    }
    const median = (name: keyof (typeof runs)[number], figure: keyof Drawing) =>
      percentile(
        runs.map((run) => run[name][figure]),
        50,
      );
    report('Drawing 200 CTEs', { name: 'after an edit to a filter', value: median('edit', 'total') }, [
      { name: 'the first time', value: median('first', 'total') },
    ]);
    console.log(`  layouts: ${median('first', 'layouts')} the first time, ${median('edit', 'layouts')} after the edit`);
    report(
      'Longest stall of the page while it draws them',
      { name: 'layout in the worker', value: median('first', 'stall') },
      [{ name: 'layout in the page', value: median('inPage', 'stall') }],
    );
  } finally {
    await browser.close();
  }
});

function compareLayouts(view: View): void {
  const graph = simplify(view, defaultDisplay);
  const input = layoutInputOf(
    planPicture({ view, graph, display: defaultDisplay, flow: 'right', measure: estimateWidth }),
    1400,
  );
  report(
    `Layout of ${input.boxes.length} cards and ${input.links.length} lines`,
    { name: 'Headwater', value: medianMs(() => layOut(input)) },
    [{ name: '@dagrejs/dagre', value: medianMs(() => withDagre(input), { runs: 3, warmUps: 1 }) }],
  );
}

function withDagre({ boxes, links }: LayoutInput): void {
  const graph = new graphlib.Graph().setGraph({ rankdir: 'LR' });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const { from, to } of links) graph.setEdge(from, to, {});
  dagreLayout(graph);
}

async function draw(panel: PanelDriver, view: View): Promise<Drawing> {
  const before = await panel.layouts();
  await panel.page.evaluate(
    (json) => void Object.assign(window, { json }),
    JSON.stringify({ type: 'view', view, request: panel.request }),
  );
  const timing: Omit<Drawing, 'layouts'> = await panel.page.evaluate(`(async () => {
    const start = performance.now();
    let [last, stall] = [start, 0];
    const tick = async () => {
      await new Promise((resolve) => setTimeout(resolve));
      stall = Math.max(stall, performance.now() - last);
      last = performance.now();
    };
    dispatchEvent(new MessageEvent('message', { data: JSON.parse(json) }));
    do await tick(); while (document.body.dataset.settled !== 'true');
    let isPainted = false;
    requestAnimationFrame(() => (isPainted = true));
    do await tick(); while (!isPainted);
    return { total: last - start, stall };
  })()`);
  return { ...timing, layouts: (await panel.layouts()) - before };
}
