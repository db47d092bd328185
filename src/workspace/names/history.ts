import type { AssetId, RelationAddress } from '../../model/asset';
import { compareText } from '../../support/collections';
import { nearness } from '../paths';
import type { State } from '../state';
import { matchNames, NO_MATCH } from './match';
import { definitionsNamed, type Definition } from './name-index';
import { assetOf, keepBest, sharesRealm, type Reader } from './resolve';

/** The files that have shaped a table by the time that a reader runs. */
export interface History {
  /** Files that create it outside any order. Usually one. */
  readonly creators: readonly string[];
  /** Then migrations, in order, and last the other scripts that alter it. */
  readonly steps: readonly Definition[];
}

export function historyOf(state: State, asset: AssetId, address: RelationAddress, reader: Reader): History {
  const shaping = shapersOf(state, asset, address, reader);
  const creators = shaping.filter(({ action }) => action === 'create');
  if (creators.some(({ file, position }) => file === reader.path && !position)) return { creators: [], steps: [] };
  const chosen = nearestCreators(creators, reader.path);
  const steps = shaping.filter((step) => follows(step, creators, chosen)).sort(inOrder);
  return {
    creators: chosen.filter(({ position }) => !position).map(({ file }) => file),
    steps: stepsBefore(steps, reader),
  };
}

/** Whether a later migration creates it anew. */
export function isReplacedLater(state: State, asset: AssetId, address: RelationAddress, reader: Reader): boolean {
  const { position } = reader;
  if (!position) return false;
  return shapersOf(state, asset, address, reader).some(
    (step) =>
      step.action === 'create' && step.position?.sequence === position.sequence && step.position.order > position.order,
  );
}

function shapersOf(state: State, asset: AssetId, address: RelationAddress, reader: Reader): Definition[] {
  const all = definitionsNamed(state, address.name).filter(
    ({ space, action }) => space === 'table' && action !== 'write',
  );
  const creators = all.filter(({ action }) => action === 'create');
  return all.filter((definition) => {
    if (definition.node || !sharesRealm(definition, reader)) return false;
    const target = assetOf(state, definition, creators);
    return target === undefined ? matchNames(definition.address, address) > NO_MATCH : target === asset;
  });
}

/** Two services in one repository may each have a `users`. Migrations outrank a dump of their result. */
function nearestCreators(creators: readonly Definition[], path: string): Definition[] {
  const nearest = keepBest(creators, ({ file }) => nearness(file, path));
  const sequence = nearest.find(({ position }) => position)?.position?.sequence;
  return sequence === undefined ? nearest : creators.filter(({ position }) => position?.sequence === sequence);
}

function follows(step: Definition, creators: readonly Definition[], chosen: readonly Definition[]): boolean {
  // A script that only drops a table tears down or tidies up. It does not say that the table is gone for good.
  if (!step.position && (step.action !== 'alter' || creators.some(({ file }) => file === step.file))) return false;
  if (chosen.length === creators.length) return true;
  return nearestCreators(creators, step.file).some((creator) => chosen.includes(creator));
}

function stepsBefore(steps: readonly Definition[], { path, position }: Reader): readonly Definition[] {
  const own = steps.findIndex(({ file }) => file === path);
  if (own >= 0) return steps.slice(0, own);
  if (!position) return steps;
  return steps.filter(
    (step) => step.position && (step.position.sequence !== position.sequence || step.position.order < position.order),
  );
}

/** Compares as text: the later of two files that shape a table has the greater rank. */
export function rankOf({ file, position, action }: Pick<Definition, 'file' | 'position' | 'action'>): string {
  if (position) return `1${position.sequence}\0${position.order}`;
  return action === 'create' ? '0' : `2${file}`;
}

function inOrder(left: Definition, right: Definition): number {
  return compareText(rankOf(left), rankOf(right));
}
