import { TemplateError } from './value';

export const DEFAULT_STEPS = 3_000_000;
export const MAX_DEPTH = 100;
const MAX_TEXT = 8_000_000;
const MAX_ITEMS = 1_000_000;

/** Unlike other faults, this one abandons the whole outermost statement. */
export class LimitError extends TemplateError {}

/** The steps left to the running render. It is shared so that printing, comparing and matching are metered too. */
export const meter = { steps: Infinity };

export function spend(steps: number): void {
  meter.steps -= steps;
  if (meter.steps < 0)
    throw new LimitError(
      'This takes too many steps to render. Look for a very long loop or a slow regular expression.',
    );
}

/** Charges for one pass over a text or a collection. */
export function spendOn(value: unknown): void {
  if (typeof value === 'string') spend(value.length >> 6);
  else if (Array.isArray(value)) spend(value.length >> 2);
  else if (value instanceof Map || value instanceof Set) spend(value.size >> 2);
}

export function checkText(length: number): void {
  if (length > MAX_TEXT) throw new LimitError(`This makes a text of more than ${MAX_TEXT / 1e6} million characters.`);
}

export function checkItems(count: number): void {
  if (count > MAX_ITEMS) throw new LimitError(`This makes a list of more than ${MAX_ITEMS / 1e6} million items.`);
}
