export type FailureKind =
  /** The profile or URL is wrong or incomplete. */
  | 'configuration'
  /** The credentials are wrong or have expired. */
  | 'sign-in'
  | 'cancelled'
  | 'unreachable'
  | 'throttled'
  | 'timeout'
  | 'denied'
  /** The object does not exist or, where the warehouse does not tell these apart, is hidden. */
  | 'missing'
  /** This edition or server lacks the feature. */
  | 'unavailable'
  | 'failed';

/** A failure whose message names the cause, and holds no secret. */
export class WarehouseError extends Error {
  override readonly name = 'WarehouseError';

  constructor(
    readonly kind: FailureKind,
    message: string,
    /** How long the server asked us to wait. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export function cancelled(): WarehouseError {
  return new WarehouseError('cancelled', 'Cancelled. The warehouse snapshot is unchanged.');
}

export function throwIfCancelled(signal: AbortSignal): void {
  if (signal.aborted) throw cancelled();
}

export function failedWith(error: unknown, ...kinds: FailureKind[]): error is WarehouseError {
  return error instanceof WarehouseError && kinds.includes(error.kind);
}

/** A failure of one source, after which the others are still worth reading. */
export function isRecoverable(error: unknown): error is WarehouseError {
  return failedWith(error, 'throttled', 'timeout', 'denied', 'missing', 'unavailable', 'failed');
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system or driver error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
