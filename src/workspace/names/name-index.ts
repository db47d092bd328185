import type { NodeAddress } from '../../dbt';
import type { AssetId, RelationAddress } from '../../model/asset';
import { deepEqual } from '../memo/equal';
import type { Query, State } from '../state';
import { lower, type Space } from './match';

/** Where a file stands among migrations that apply in order. */
export interface Position {
  readonly sequence: string;
  /** Compares as text. */
  readonly order: string;
}

/** That a file creates, changes or writes a named thing. It holds no span, so typing does not disturb it. */
export interface Definition {
  readonly file: string;
  readonly space: Space;
  readonly action: 'create' | 'alter' | 'drop' | 'write';
  readonly address: RelationAddress;
  /** Its id, unless another platform has a table of this name or a dbt node stands for it. */
  readonly id: AssetId;
  readonly realm: string;
  readonly position?: Position;
  readonly node?: NodeDefinition;
}

export interface NodeDefinition extends NodeAddress {
  readonly source: boolean;
  /** No profile gave the target, so its database and schema were made up, and are left out of `address`. */
  readonly standIn: boolean;
  /** What the node's config adds to the target's schema. */
  readonly customSchema?: string;
}

/** Every file's definitions by name, kept up by difference. */
export class NameIndex {
  private readonly byFile = new Map<string, readonly Definition[]>();
  private readonly byName = new Map<string, Map<string, Definition[]>>();

  /** Replaces a file's definitions, and lists the old and the new unless they are the same. */
  update(file: string, definitions: readonly Definition[]): Definition[] {
    const old = this.byFile.get(file) ?? [];
    if (old === definitions) return [];
    for (const { address } of old) {
      const name = lower(address.name);
      const files = this.byName.get(name);
      if (files?.delete(file) && files.size === 0) this.byName.delete(name);
    }
    for (const definition of definitions) {
      const name = lower(definition.address.name);
      const files = this.byName.get(name) ?? new Map<string, Definition[]>();
      this.byName.set(name, files.set(file, [...(files.get(file) ?? []), definition]));
    }
    if (definitions.length > 0) this.byFile.set(file, definitions);
    else this.byFile.delete(file);
    return [...old, ...definitions];
  }

  /** What files create in one space, in order of path. */
  created(space: string): RelationAddress[] {
    const files = [...this.byFile].sort(([left], [right]) => (left < right ? -1 : 1));
    return files.flatMap(([, all]) =>
      all
        .filter((each) => each.action === 'create' && each.space === space && !each.node)
        .map(({ address }) => address),
    );
  }

  /** In order of path. */
  named(name: string): Definition[] {
    const files = [...(this.byName.get(name) ?? [])].sort(([left], [right]) => (left < right ? -1 : 1));
    return files.flatMap(([, definitions]) => definitions);
  }
}

export const definitionsInput: Query<readonly Definition[]> = {
  compute: ({ names }, name) => names.named(name),
  same: deepEqual,
  input: true,
};

export const createdInput: Query<readonly RelationAddress[]> = {
  compute: ({ names }, space) => names.created(space),
  same: deepEqual,
  input: true,
};

const routineNames: Query<ReadonlySet<string>> = {
  compute: (state) => new Set(createdNames(state, 'routine').map(({ name }) => lower(name))),
  part: (names, name) => (name === '' ? names.size > 0 : names.has(name)),
};

export function createdNames(state: State, space: Space): readonly RelationAddress[] {
  return state.engine.get(createdInput, space);
}

/** The empty name asks whether there is any routine. */
export function isRoutineName(state: State, name: string): boolean {
  return state.engine.part(routineNames, '', lower(name)) === true;
}

export function definitionsNamed(state: State, name: string): readonly Definition[] {
  return state.engine.get(definitionsInput, lower(name));
}
