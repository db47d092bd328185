/** A request that cannot be met as asked. The message names the cause and the remedy. */
export class UserError extends Error {
  override readonly name = 'UserError';
}
