import type { AssetFacts } from '../model/asset';

/** What has been said of assets, by the last part of their names and of their relations' names. */
export class FactsByName {
  private readonly byLastPart = new Map<string, Set<AssetFacts>>();

  change(facts: AssetFacts, change: 'add' | 'delete'): void {
    for (const key of new Set([facts.name, facts.relation?.name ?? facts.name].map(lastPart))) {
      const namesakes = this.byLastPart.get(key) ?? new Set<AssetFacts>();
      namesakes[change](facts);
      if (namesakes.size > 0) this.byLastPart.set(key, namesakes);
      else this.byLastPart.delete(key);
    }
  }

  endingLike(name: string): AssetFacts[] {
    return [...(this.byLastPart.get(lastPart(name)) ?? [])];
  }
}

function lastPart(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1).toLowerCase();
}
