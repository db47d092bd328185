/**
 * Wraps `work` so that it never runs twice at once: calls made meanwhile become one more run, which sees the latest
 * state. So a slow server gets no queue of stale requests, and answers cannot arrive out of order.
 */
export function coalesced(work: () => Promise<void>, onError: (error: unknown) => void): () => void {
  let isRunning = false;
  let isWanted = false;
  const drain = async (): Promise<void> => {
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work().catch(onError);
    }
    isRunning = false;
  };
  return () => {
    isWanted = true;
    if (!isRunning) void drain();
  };
}
