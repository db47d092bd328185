/** Runs one warehouse job for the editor, which keeps the secrets and shows the progress. */
import type { FromWarehouseJob, JobQuestion, ToWarehouseJob, WarehouseJobs } from '../protocol';
import { messageOf } from '../support/unknown';
import {
  currentUser,
  discoverProfiles,
  publishLineage,
  syncWarehouse,
  testConnection,
  WarehouseError,
  type SyncOptions,
} from '../warehouse';

type Job<Name extends keyof WarehouseJobs> = (
  params: WarehouseJobs[Name]['params'],
) => Promise<WarehouseJobs[Name]['result']>;

const stop = new AbortController();
const answers: ((value: string | undefined) => void)[] = [];

const options: SyncOptions = {
  user: currentUser(),
  signal: stop.signal,
  progress: (message) => send({ type: 'progress', message }),
  askSecret: (what) => ask({ type: 'ask-secret', what }),
  openBrowser: (url) => void ask({ type: 'open-browser', url }),
  secrets: {
    get: (key) => ask({ type: 'get-secret', key }),
    set: async (key, value) => void (await ask({ type: 'set-secret', key, value })),
  },
};

const JOBS: { readonly [Name in keyof WarehouseJobs]: Job<Name> } = {
  profiles: () => Promise.resolve(discoverProfiles(options.user)),
  test: ({ connection }) => testConnection(connection, options),
  publish: (request) => publishLineage(request, options),
  fetch: ({ project, connection, request }) => syncWarehouse(project, connection, request, options),
};

// A window that closes stops its statements too.
process.on('disconnect', () => stop.abort());
process.on('message', (message: ToWarehouseJob) => {
  if (message.type === 'answer') answers[message.id]?.(message.value);
  else if (message.type === 'cancel') stop.abort();
  else void run(JOBS[message.job], message.params as never);
});

async function run(job: (params: never) => Promise<unknown>, params: never): Promise<void> {
  try {
    send({ type: 'done', result: await job(params) });
  } catch (error) {
    const kind = error instanceof WarehouseError ? error.kind : undefined;
    send({ type: 'failed', kind, message: messageOf(error) });
  }
}

function ask(question: JobQuestion): Promise<string | undefined> {
  return new Promise((resolve) => send({ type: 'question', question, id: answers.push(resolve) - 1 }));
}

function send(message: FromWarehouseJob): void {
  if (process.connected) process.send?.(message);
}
