import {
  argumentsOf,
  fromJson,
  HostFunction,
  HostObject,
  isTrue,
  toJson,
  toText,
  unknownIn,
  type Keywords,
  type Value,
} from '../../jinja';
import type { NodeAddress } from '../host';
import { asObject } from '../json';
import { withQuoting, type PartName, type Parts, type Policy } from '../nodes/identity';
import type { Json, RelationName } from '../types';

export const CTE_PREFIX = '__dbt__cte__';
export const ALL_PARTS: Policy = { database: true, schema: true, identifier: true };
const PART_NAMES: readonly PartName[] = ['database', 'schema', 'identifier'];

interface RelationState {
  readonly parts: Parts;
  readonly quoting: Policy;
  readonly included: Policy;
  readonly quote: string;
  readonly type: string | undefined;
  readonly node?: NodeAddress;
}

/** dbt's Relation: what `ref`, `source` and `this` give. */
export class Relation extends HostObject {
  readonly typeName = 'Relation';
  override readonly isMapping = true;
  private printed: string | undefined = undefined;

  constructor(readonly state: RelationState) {
    super();
  }

  static named(
    { database, schema, identifier }: RelationName,
    { quote, type, node }: Pick<RelationState, 'quote' | 'type' | 'node'>,
  ): Relation {
    const { quoted } = identifier;
    const parts = { database: database?.text, schema: schema?.text, identifier: identifier.text };
    const quoting = { database: database?.quoted ?? quoted, schema: schema?.quoted ?? quoted, identifier: quoted };
    return new Relation({ parts, quoting, included: ALL_PARTS, quote, type, node });
  }

  override text(): string {
    return (this.printed ??= this.print());
  }

  private print(): string {
    const { parts, quoting, included } = this.state;
    let text = '';
    for (const name of PART_NAMES) {
      const part = parts[name];
      if (part && included[name]) text += (text && '.') + (quoting[name] ? this.quoted(part) : part);
    }
    return text;
  }

  override equals(other: Value): boolean {
    return other instanceof Relation && other.text() === this.text();
  }

  get(name: string): Value | undefined {
    const { parts, type, quoting, included, quote } = this.state;
    switch (name) {
      case 'database':
      case 'project':
        return parts.database ?? null;
      case 'schema':
      case 'dataset':
        return parts.schema ?? null;
      case 'identifier':
      case 'name':
      case 'table':
        return parts.identifier ?? null;
      case 'type':
        return type ?? null;
      case 'is_table':
      case 'is_view':
      case 'is_cte':
      case 'is_materialized_view':
      case 'is_dynamic_table':
        return type === name.slice('is_'.length);
      case 'metadata':
        return fromJson({ type: 'Relation' });
      case 'path':
        return fromJson(parts);
      case 'quote_policy':
        return fromJson(quoting);
      case 'include_policy':
        return fromJson(included);
      case 'quote_character':
        return quote;
      default: {
        const method = this.method(name);
        return method && new HostFunction(name, method);
      }
    }
  }

  private method(name: string): ((args: readonly Value[], keywords: Keywords) => Value) | undefined {
    const { parts, quoting, included } = this.state;
    switch (name) {
      case 'render':
      case 'render_limited':
      case 'render_event_time_filtered':
        return () => this.text();
      case 'get':
        return ([key = '', fallback = null]) => this.get(toText(key)) ?? fallback;
      case 'quoted':
        return ([part = '']) => this.quoted(toText(part));
      case 'include':
        return (args, keywords) => this.with({ included: changedPolicy(included, args, keywords) });
      case 'quote':
        return (args, keywords) => this.with({ quoting: changedPolicy(quoting, args, keywords) });
      case 'replace_path':
        return (_, keywords) => this.withPath(keywords);
      case 'incorporate':
        return (_, keywords) => this.incorporate(keywords);
      case 'without_identifier':
        return () => this.with({ parts: { ...parts, identifier: undefined }, node: undefined });
      case 'information_schema':
      case 'information_schema_only':
        return ([view]) =>
          this.with({
            parts: { database: parts.database, schema: 'INFORMATION_SCHEMA', identifier: partText(view) },
            quoting: { ...quoting, schema: false, identifier: false },
            node: undefined,
          });
      case 'matches':
        return (args, keywords) =>
          argumentsOf(PART_NAMES, args, keywords).every((wanted, index) => {
            const part = parts[PART_NAMES[index] ?? 'identifier'];
            return !partText(wanted) || partText(wanted)?.toLowerCase() === part?.toLowerCase();
          });
      default:
        return undefined;
    }
  }

  private quoted(part: string): string {
    return `${this.state.quote}${part}${this.state.quote}`;
  }

  private with(changes: Partial<RelationState>): Relation {
    return new Relation({ ...this.state, ...changes });
  }

  private withPath(path: ReadonlyMap<Value, Value>): Relation {
    const parts = { ...this.state.parts };
    for (const name of PART_NAMES) if (path.has(name)) parts[name] = partText(path.get(name));
    return path.size === 0 ? this : this.with({ parts, node: undefined });
  }

  private incorporate(keywords: Keywords): Relation {
    const path = keywords.get('path');
    const policy = (key: string, base: Policy): Policy =>
      withQuoting(base, asObject(toJson(keywords.get(key) ?? null) as Json));
    return this.withPath(path instanceof Map ? path : new Map()).with({
      type: partText(keywords.get('type')) ?? this.state.type,
      quoting: policy('quote_policy', this.state.quoting),
      included: policy('include_policy', this.state.included),
    });
  }
}

export function partText(value: Value | undefined): string | undefined {
  if (value === undefined) return undefined;
  return unknownIn(value) || isTrue(value) ? toText(value) : undefined;
}

function changedPolicy(policy: Policy, args: readonly Value[], keywords: Keywords): Policy {
  const [database, schema, identifier] = argumentsOf(PART_NAMES, args, keywords).map((value) =>
    value === undefined || value === null ? undefined : isTrue(value),
  );
  return withQuoting(policy, { database, schema, identifier });
}
