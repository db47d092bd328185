import { setTimeout as sleep } from 'node:timers/promises';

type Nothing = false | '' | null | undefined;

/** Asks again and again until there is an answer. */
export async function until<T>(
  what: string,
  ask: () => T | Nothing | PromiseLike<T | Nothing>,
  timeout = 90_000,
): Promise<T> {
  for (const end = Date.now() + timeout; Date.now() < end; await sleep(100)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Timed out waiting for ${what}`);
}
