import { fork } from 'node:child_process';
import { homedir } from 'node:os';
import { CancellationError, env, ProgressLocation, window, workspace, type CancellationToken, type Uri } from 'vscode';
import type { FromWarehouseJob, JobQuestion, ToWarehouseJob, WarehouseJobs } from '../../protocol';
import type { App } from '../app';
import { asPlainText } from '../messages';
import { ConnectionSecrets } from './secrets';

type Outcome = Extract<FromWarehouseJob, { type: 'done' | 'failed' }>;

/** Runs a job in a process of its own. With a title, it shows its progress and can be cancelled. */
export async function runJob<Name extends keyof WarehouseJobs>(
  app: App,
  job: Name,
  params: WarehouseJobs[Name]['params'],
  title?: string,
): Promise<WarehouseJobs[Name]['result']> {
  if (!workspace.isTrusted)
    throw new Error('Headwater reaches no warehouse in Restricted Mode. Trust this folder first.');
  const secrets = new ConnectionSecrets(app.context.secrets, 'connection' in params ? params.connection : '');
  const location = title ? ProgressLocation.Notification : ProgressLocation.Window;
  const outcome = await window.withProgress(
    { location, title: title && asPlainText(title), cancellable: true },
    (progress, token) =>
      converse(app, { type: 'start', job, params }, token, {
        progress: (message) => progress.report({ message }),
        answer: (question) => answer(question, secrets, token),
      }),
  );
  if (outcome.type === 'done') {
    await secrets.keepTyped();
    return outcome.result as WarehouseJobs[Name]['result'];
  }
  if (outcome.kind === 'cancelled') throw new CancellationError();
  // So that the next try asks afresh.
  if (outcome.kind === 'sign-in') await secrets.forget();
  throw new Error(outcome.message);
}

interface Listener {
  progress(message: string): void;
  answer(question: JobQuestion): Promise<string | undefined>;
}

function converse(
  { context }: App,
  start: ToWarehouseJob,
  token: CancellationToken,
  listener: Listener,
): Promise<Outcome> {
  const child = fork(context.asAbsolutePath('dist/warehouse.js'), {
    cwd: homedir(),
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const send = (message: ToWarehouseJob): void => void (child.connected && child.send(message));
  const cancelling = token.onCancellationRequested(() => send({ type: 'cancel' }));
  return new Promise<Outcome>((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', (code, signal) =>
      reject(new Error(`The warehouse process stopped (${signal ?? `exit code ${code}`}).`)),
    );
    child.on('message', (message: FromWarehouseJob) => {
      if (message.type === 'progress') listener.progress(message.message);
      else if (message.type !== 'question') resolve(message);
      else listener.answer(message.question).then((value) => send({ type: 'answer', id: message.id, value }), reject);
    });
    send(start);
  }).finally(() => {
    cancelling.dispose();
    if (child.connected) child.disconnect();
  });
}

async function answer(
  question: JobQuestion,
  secrets: ConnectionSecrets,
  token: CancellationToken,
): Promise<string | undefined> {
  switch (question.type) {
    case 'ask-secret': {
      const secret = await secrets.ask(question.what, token);
      if (secret === undefined) throw new CancellationError();
      return secret;
    }
    case 'get-secret':
      return secrets.get(question.key);
    case 'set-secret':
      await secrets.set({ [question.key]: question.value });
      return undefined;
    case 'open-browser':
      // The editor would re-encode the query of a parsed Uri, and sign-in links are signed. It takes text as it is.
      if (/^https?:\/\//i.test(question.url)) await env.openExternal(question.url as unknown as Uri);
      return undefined;
  }
}
