import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import type { UserEnvironment } from '../connector';
import { WarehouseError } from '../errors';
import { readNamedFile, readUserFile } from '../user-files';
import type { PostgresSettings } from './profiles';

type Tls = ConnectionOptions | false;

/** The ways to connect that `sslmode` allows, in the order that libpq tries them. */
export function tlsChoices(settings: PostgresSettings, user: UserEnvironment): Tls[] {
  const { sslrootcert, host } = settings;
  const mode = settings.sslmode ?? (sslrootcert === 'system' ? 'verify-full' : 'prefer');
  if (mode === 'disable' || host.startsWith('/')) return [false];
  const file = (setting: string, usual: string): string | undefined => {
    const path = settings[setting];
    return path ? readNamedFile(path, setting, user) : readUserFile(join(user.home, '.postgresql', usual));
  };
  const ca = sslrootcert === 'system' ? undefined : file('sslrootcert', 'root.crt');
  const client = {
    cert: file('sslcert', 'postgresql.crt'),
    key: file('sslkey', 'postgresql.key'),
    passphrase: settings.sslpassword,
  };
  const unverified = { ...client, rejectUnauthorized: false };
  const anyHost = { ...client, ca, rejectUnauthorized: true, checkServerIdentity: (): undefined => undefined };
  switch (mode) {
    case 'allow':
      return [false, unverified];
    case 'prefer':
      return [unverified, false];
    case 'require':
      return [ca ? anyHost : unverified];
    case 'verify-ca':
      if (ca) return [anyHost];
      throw new WarehouseError('configuration', 'sslmode=verify-ca needs sslrootcert to name the authority to trust.');
    case 'verify-full':
      return [{ ...client, ca, host, rejectUnauthorized: true }];
    default:
      throw new WarehouseError(
        'configuration',
        `sslmode is "${mode}". It can be disable, allow, prefer, require, verify-ca or verify-full.`,
      );
  }
}
