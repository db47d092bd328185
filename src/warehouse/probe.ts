import type { Source, SourceReport } from './connector';
import { isRecoverable } from './errors';
import { noticeKindOf } from './findings';

/** Tries one source. `attempt` gives a reason when it had no way to tell. */
export async function probe(source: Source, attempt: () => Promise<unknown>): Promise<SourceReport> {
  try {
    const reason = await attempt();
    return typeof reason === 'string' ? { ...source, state: 'untested', reason } : { ...source, state: 'readable' };
  } catch (error) {
    if (!isRecoverable(error)) throw error;
    const kind = noticeKindOf(error);
    return { ...source, state: kind === 'failed' ? 'untested' : kind, reason: error.message };
  }
}
