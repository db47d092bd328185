import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { decodeText } from '../host/decode';
import type { UserEnvironment } from './connector';
import { codeOf, messageOf, WarehouseError } from './errors';

export type Settings = Readonly<Record<string, string | undefined>>;

export function currentUser(): UserEnvironment {
  return { variables: process.env, home: homedir() };
}

/** A relative path starts at the home folder, never at the project, whose files must not choose a host or key. */
export function userPath(path: string, { home }: UserEnvironment): string {
  return /^~([/\\]|$)/.test(path) ? join(home, path.slice(1)) : resolve(home, path);
}

/** Nothing when the file does not exist. */
export function readUserFile(path: string): string | undefined {
  try {
    return decodeText(readFileSync(path)).replace(/\r\n?/g, '\n');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new WarehouseError('configuration', `${path} could not be read: ${messageOf(error)}`);
  }
}

/** A file that a profile names, such as a key or certificate. */
export function readNamedFile(path: string, setting: string, user: UserEnvironment): string {
  const text = readUserFile(userPath(path, user));
  if (text === undefined) throw new WarehouseError('configuration', `${setting} names ${path}, which does not exist.`);
  return text;
}

/**
 * The sections of an INI file as libpq and the Databricks tools read it. INI libraries nest section names at dots and
 * cut values at `#` or `;`, which would lose profiles and corrupt passwords.
 */
export function parseIni(text: string): Map<string, Settings> {
  const sections = new Map<string, Record<string, string>>();
  let section: Record<string, string> = {};
  for (const line of text.split('\n')) {
    const name = /^\s*\[(.*)\]/.exec(line)?.[1]?.trim();
    if (name !== undefined) sections.set(name, (section = sections.get(name) ?? {}));
    const [, key, value] = /^\s*(\w+)\s*[=:](.*)$/.exec(line) ?? [];
    if (key && value !== undefined)
      section[key.toLowerCase()] = value
        .replace(/\s[#;].*/, '')
        .trim()
        .replace(/^"(.*)"$/, '$1');
  }
  return sections;
}

export function unknownProfile(platform: string, name: string, known: Iterable<string>, file: string): WarehouseError {
  const names = [...known];
  const remedy = names.length > 0 ? `It has: ${names.join(', ')}.` : 'Add one there.';
  return new WarehouseError('configuration', `There is no ${platform} connection "${name}" in ${file}. ${remedy}`);
}
