import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf } from './errors';
import { pause } from './retry';

/** A lock is held only to merge and write, so one this old was left by a process that hung or ran elsewhere. */
const ABANDONED_AFTER_MS = 120_000;

/**
 * Runs `work` while no other process holds the lock. The lock is a folder with one file, named after its holder. It is
 * taken by a rename and broken by deleting that very file, so two waiters can never both break and take it.
 */
export async function withLock<T>(lock: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const holder = `${process.pid}_${randomUUID()}_${encodeURIComponent(hostname())}`;
  while (!(await take(lock, holder))) {
    await breakIfAbandoned(lock);
    await pause(20 + Math.random() * 60, signal);
  }
  try {
    return await work();
  } finally {
    await release(lock, holder);
  }
}

async function take(lock: string, holder: string): Promise<boolean> {
  const draft = `${lock}.${randomUUID()}`;
  await mkdir(draft);
  try {
    await writeFile(join(draft, holder), '');
    await rename(draft, lock);
    return true;
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

async function breakIfAbandoned(lock: string): Promise<void> {
  const holders = await readdir(lock).catch(() => []);
  if (holders.length === 0) await rmdir(lock).catch(() => undefined);
  for (const holder of holders) {
    const since = (await stat(join(lock, holder)).catch(() => undefined))?.mtimeMs ?? Date.now();
    const isLocal = holder.endsWith(`_${encodeURIComponent(hostname())}`);
    const hasEnded = isLocal && !isRunning(Number.parseInt(holder, 10));
    if (hasEnded || Math.abs(Date.now() - since) > ABANDONED_AFTER_MS) await release(lock, holder);
  }
}

async function release(lock: string, holder: string): Promise<void> {
  await rm(join(lock, holder), { recursive: true, force: true });
  // This fails, as it should, when another process has taken the lock meanwhile.
  await rmdir(lock).catch(() => undefined);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
