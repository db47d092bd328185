import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { WorkspaceSettings } from '../workspace';
import { DiskFile } from './disk-file';

export interface EnvironmentOptions {
  /** False for a folder that the user has not trusted. True when absent. */
  readonly trusted?: boolean;
  /** The folder of profiles.yml, absolute or relative to the project. */
  readonly profilesDir?: string;
  /** Values for `env_var`, over those of the process. */
  readonly env?: WorkspaceSettings['env'];
}

/** What templates may know of this machine. An untrusted folder gets none of it. */
export function environmentOf(root: string, options: EnvironmentOptions): Pick<WorkspaceSettings, 'env' | 'profiles'> {
  if (options.trusted === false) return { env: options.env };
  const env = { ...process.env, ...options.env };
  const folder = options.profilesDir || env.DBT_PROFILES_DIR || '~/.dbt';
  const file = DiskFile.at(join(resolve(root, folder.replace(/^~(?=[/\\]|$)/, homedir())), 'profiles.yml'));
  try {
    return { env, profiles: file?.text() };
  } catch {
    // A profile only improves names, and the target says that it has none.
    return { env };
  }
}
