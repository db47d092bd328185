import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path in the optional folder of reference data that sits beside the checkout. */
export function sharedPath(relative: string): string {
  return fileURLToPath(new URL(`../../../shared/${relative}`, import.meta.url));
}

export const hasShared = existsSync(sharedPath('cases'));

/** A test's title, which says why it is skipped when the data is absent. */
export function needsShared(title: string): string {
  return hasShared ? title : `${title} (skipped: ../shared is not there)`;
}
