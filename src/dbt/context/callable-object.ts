import { HostObject, type Call, type Keywords, type Value } from '../../jinja';

class CallableObject extends HostObject {
  readonly typeName: string;

  constructor(
    private readonly members: HostObject,
    private readonly body: HostObject,
  ) {
    super();
    this.typeName = members.typeName;
  }

  get(name: string): Value | undefined {
    return this.members.get(name);
  }

  override call(args: readonly Value[], keywords: Keywords, call: Call): Value {
    return this.body.call?.(args, keywords, call) ?? null;
  }
}

/** A function that also has members, as `config` and `var` do. */
export function callableObject(members: HostObject, body: HostObject): HostObject {
  return new CallableObject(members, body);
}
