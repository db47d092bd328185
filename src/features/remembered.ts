import type { FileSummary } from '../workspace';
import type { Context } from './context';

/**
 * Keeps small results that need a file's trees for as long as that file's summary stands, so that a hover or a view
 * does not analyse closed files again at each keystroke. Results must hold no trees.
 */
export function perFile<Result>(): (context: Context, path: string, key: string, compute: () => Result) => Result {
  const results = new WeakMap<FileSummary, Map<string, Result>>();
  return (context, path, key, compute) => {
    const summary = context.workspace.summary(path);
    if (!summary || context.workspace.openFiles().includes(path)) return compute();
    let known = results.get(summary);
    if (!known) results.set(summary, (known = new Map<string, Result>()));
    const result = known.get(key) ?? compute();
    known.set(key, result);
    return result;
  };
}
