export function pairKey(from: string, to: string): string {
  return `${from}\n${to}`;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Unlike `Math.max(...values)`, it takes a list of any length. */
export function largest(values: readonly number[], floor = 0): number {
  return values.reduce((most, value) => Math.max(most, value), floor);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}
