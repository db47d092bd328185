import { setTimeout as delay } from 'node:timers/promises';
import { cancelled, failedWith, throwIfCancelled, WarehouseError } from './errors';

export interface RetryPolicy {
  readonly attempts: number;
  readonly firstDelayMs: number;
  readonly longestDelayMs: number;
}

export const DEFAULT_RETRY: RetryPolicy = { attempts: 5, firstDelayMs: 500, longestDelayMs: 30_000 };

/** Tries again while the server is throttling or out of reach, waiting as long as it asks or else twice as long each time. */
export async function withRetries<T>(work: () => Promise<T>, signal: AbortSignal, policy = DEFAULT_RETRY): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    throwIfCancelled(signal);
    try {
      return await work();
    } catch (error) {
      if (!failedWith(error, 'throttled', 'unreachable')) throw error;
      if (attempt >= policy.attempts) {
        throw new WarehouseError(error.kind, `${error.message} Gave up after ${attempt} tries.`);
      }
      const backOff = policy.firstDelayMs * 2 ** (attempt - 1) * (0.75 + Math.random() / 2);
      await pause(Math.min(error.retryAfterMs ?? backOff, policy.longestDelayMs), signal);
    }
  }
}

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await delay(milliseconds, undefined, { signal }).catch(() => Promise.reject(cancelled()));
}
