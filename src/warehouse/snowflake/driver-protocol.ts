import type { ConnectionOptions } from 'snowflake-sdk';
import type { Row } from '../values';

/**
 * Without the first, merely importing the driver calls cloud metadata addresses and AWS with any credentials at hand.
 * The others stop a native add-on and telemetry.
 */
export const DRIVER_SWITCHES = {
  SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
  SNOWFLAKE_DISABLE_MINICORE: 'true',
  SF_TELEMETRY_DISABLE_CONNECTION_SHAPE: 'true',
} as const;

export type Bind = string | number | null;

/** Each is answered by one `done` or `error` with its id. */
export type DriverCall =
  | {
      readonly type: 'connect';
      readonly options: ConnectionOptions;
      readonly opensBrowser: boolean;
      readonly keepsSecrets: boolean;
      readonly attempts: number;
    }
  | { readonly type: 'execute'; readonly sql: string; readonly binds: readonly Bind[]; readonly describeOnly: boolean }
  | { readonly type: 'cancel'; readonly statement: number }
  | { readonly type: 'close' };

export type ToDriver =
  (DriverCall & { readonly id: number }) | { readonly type: 'secret'; readonly id: number; readonly value?: string };

export type FromDriver =
  | { readonly type: 'done'; readonly id: number; readonly rows: Row[] }
  | { readonly type: 'error'; readonly id: number; readonly message: string; readonly code?: string }
  /** The server refused or dropped too many requests in a row. The driver itself would try a thousand times. */
  | { readonly type: 'exhausted'; readonly cause: string; readonly isThrottled: boolean }
  | { readonly type: 'open-browser'; readonly url: string }
  | { readonly type: 'read-secret'; readonly id: number; readonly key: string }
  | { readonly type: 'write-secret'; readonly key: string; readonly value?: string };
