import { HostFunction, TemplateError, type Value } from '../value';

/** Thrown by a `return()` inside a larger expression. One that is a statement of its own needs no exception. */
export class Return extends TemplateError {
  constructor(readonly value: Value) {
    super('return() only works inside a macro.');
  }
}

export const returnFunction = new HostFunction('return', ([value = null]) => {
  throw new Return(value);
});
