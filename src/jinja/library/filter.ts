import { type Arguments, argumentsOf } from '../host';
import type { Keywords, Value } from '../value';

export type Filter = (subject: Value, args: readonly Value[], keywords: Keywords) => Value;

/** A filter whose arguments may be passed by position or by name. */
export function named(parameters: readonly string[], apply: (subject: Value, args: Arguments) => Value): Filter {
  return (subject, args, keywords) => apply(subject, argumentsOf(parameters, args, keywords));
}
