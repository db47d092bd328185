/** Something that the user can mend. The message names the cause and the remedy. */
export class HostError extends Error {
  override readonly name = 'HostError';
}
