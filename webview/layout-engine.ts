import { layOut } from '../src/picture/layout';
import type { Layout, LayoutInput } from '../src/picture/layout/types';

/** Runs layouts in a worker, one at a time. Where no worker can start, it runs them here rather than show nothing. */
export class LayoutEngine {
  private worker: Promise<Worker | undefined>;

  constructor(script: Promise<string>) {
    // A webview may not start a worker from the extension's own address, only from a blob.
    this.worker = script
      .then((text) => new Worker(URL.createObjectURL(new Blob([text], { type: 'text/javascript' }))))
      .then((worker) => {
        worker.addEventListener('error', () => {
          this.worker = Promise.resolve(undefined);
        });
        return worker;
      })
      .catch(() => undefined);
  }

  async layOut(input: LayoutInput): Promise<Layout> {
    const worker = await this.worker;
    const start = performance.now();
    const answer = worker && (await ask(worker, input));
    const layout = answer ?? layOut(input);
    performance.measure(answer ? 'layout in worker' : 'layout in page', { start });
    return layout;
  }
}

function ask(worker: Worker, input: LayoutInput): Promise<Layout | undefined> {
  return new Promise((resolve) => {
    worker.onmessage = (event: MessageEvent<Layout>) => resolve(event.data);
    worker.onerror = () => resolve(undefined);
    worker.postMessage(input);
  });
}
