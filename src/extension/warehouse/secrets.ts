import { window, type CancellationToken, type SecretStorage } from 'vscode';
import { asPlainText } from '../messages';

type Stored = Record<string, string | undefined>;

/** The key of a password that came inside the connection's URL. */
export const TYPED_AHEAD = 'password';

/** One connection's passwords and tokens, as a single entry of the editor's secret storage. */
export class ConnectionSecrets {
  /** Kept only once they have been accepted. */
  private readonly typed: Stored = {};
  private readonly entry: string;
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly storage: SecretStorage,
    connection: string,
  ) {
    this.entry = `warehouse ${connection}`;
  }

  async get(key: string): Promise<string | undefined> {
    await this.writing;
    return (await this.read())[key];
  }

  set(values: Stored): Promise<void> {
    return (this.writing = this.writing.then(async () =>
      this.storage.store(this.entry, JSON.stringify({ ...(await this.read()), ...values })),
    ));
  }

  /** The stored secret, else the one that the user types. */
  async ask(what: string, token: CancellationToken): Promise<string | undefined> {
    const prompt = "It is kept in the editor's secret storage, and nowhere else.";
    return (
      (await this.get(TYPED_AHEAD)) ??
      (await this.get(what)) ??
      (this.typed[what] = await window.showInputBox(
        { title: asPlainText(what), prompt, password: true, ignoreFocusOut: true },
        token,
      ))
    );
  }

  async keepTyped(): Promise<void> {
    if (Object.keys(this.typed).length > 0) await this.set(this.typed);
  }

  async forget(): Promise<void> {
    await this.writing;
    await this.storage.delete(this.entry);
  }

  private async read(): Promise<Stored> {
    return JSON.parse((await this.storage.get(this.entry)) ?? '{}') as Stored;
  }
}
