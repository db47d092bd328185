import type { RunEvent } from '../../protocol';
import type { RestClient } from '../rest-client';

/** What would be sent, worked out without signing in or making a request. */
export interface Plan {
  readonly destination: string | null;
  readonly steps: readonly Step[];
  readonly notes: readonly string[];
  /** What an administrator must grant, where one refusal means that all would be refused. */
  readonly grant?: string;
  connect(): RestClient | Promise<RestClient>;
}

export interface Step {
  readonly title: string;
  /** What was changed or left out to suit the destination. */
  readonly message?: string;
  readonly body?: unknown;
  /** Absent when the step is left out. */
  readonly send?: (client: RestClient) => Promise<unknown>;
}

const INPUTS_SHOWN = 3;

export function titleOf({ inputs, outputs: [output] }: RunEvent): string {
  const names = inputs.slice(0, INPUTS_SHOWN).map(({ name }) => name);
  const more = inputs.length > INPUTS_SHOWN ? ` and ${inputs.length - INPUTS_SHOWN} more` : '';
  return names.length > 0 ? `${output.name} ← ${names.join(', ')}${more}` : output.name;
}
