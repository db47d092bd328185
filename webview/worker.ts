import { layOut } from '../src/picture/layout';
import type { LayoutInput } from '../src/picture/layout/types';

addEventListener('message', (event: MessageEvent<LayoutInput>) => postMessage(layOut(event.data)));
