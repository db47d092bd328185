/** Hands out ids built from names, so that they outlast edits. A repeated name is numbered in order. */
export class Ids {
  private readonly counts = new Map<string, number>();

  take(wanted: string): string {
    const seen = this.counts.get(wanted) ?? 0;
    this.counts.set(wanted, seen + 1);
    return seen === 0 ? wanted : this.take(`${wanted}~${seen + 1}`);
  }
}
