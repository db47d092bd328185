import { folderOf } from '../../support/paths';
import type { CodeHost } from '../types';
import { type CodeModule, COMMONJS_EXPORTS, type Term } from './terms';

interface CompilerOptions {
  readonly baseUrl?: string;
  readonly paths?: Readonly<Record<string, unknown>>;
  /** The folder that `paths` is relative to when there is no `baseUrl`. */
  readonly pathsFolder?: string;
}

interface Exported {
  readonly module: CodeModule;
  readonly term: Term;
}

export const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.mts', '.cjs', '.cts'];
const MAX_EXTENDS = 5;

/** Follows imports between the project's own files. It remembers, so make one for each question. */
export class Imports {
  private readonly options = new Map<string, CompilerOptions>();
  private readonly loaded = new Map<string, Map<string, CodeModule | undefined>>();
  /** What the callee of each call turned out to be. */
  readonly callees = new Map<Term, Term>();

  constructor(readonly host: CodeHost) {}

  /** `undefined` for a package, or a file that is not code. */
  load(from: string, source: string): CodeModule | undefined {
    let modules = this.loaded.get(from);
    if (!modules) this.loaded.set(from, (modules = new Map<string, CodeModule | undefined>()));
    if (!modules.has(source)) {
      const path = this.resolve(folderOf(from), source);
      modules.set(source, path === undefined ? undefined : this.host.module(path));
    }
    return modules.get(source);
  }

  exported(module: CodeModule, name: string, seen = new Set<string>()): Exported | undefined {
    const term = module.exports.get(name);
    if (term) return { module, term };
    const whole = module.exports.get('default');
    if (whole?.kind === 'name' && whole.name === COMMONJS_EXPORTS)
      return { module, term: { kind: 'member', start: whole.start, end: whole.end, subject: whole, name } };
    seen.add(module.path);
    for (const source of module.reexports) {
      const other = this.load(module.path, source);
      const found = other && !seen.has(other.path) ? this.exported(other, name, seen) : undefined;
      if (found) return found;
    }
    return undefined;
  }

  private resolve(folder: string, source: string): string | undefined {
    const bases = source.startsWith('.') ? [joined(folder, source)] : this.aliased(folder, source);
    const candidates = bases.flatMap((base) => {
      const bare = base.replace(/\.[cm]?[jt]sx?$/, '');
      return [
        ...(bare === base ? [] : [base]),
        ...EXTENSIONS.map((end) => bare + end),
        ...EXTENSIONS.map((end) => joined(bare, `index${end}`)),
      ];
    });
    return candidates.find((path) => !path.startsWith('..') && this.host.read(path) !== undefined);
  }

  private aliased(folder: string, source: string): string[] {
    const { baseUrl, paths = {}, pathsFolder = '' } = this.optionsFor(folder);
    const patterns = Object.entries(paths).sort(([a], [b]) => b.length - a.length);
    const targets = patterns.flatMap(([pattern, listed]) => {
      const [prefix = '', suffix] = pattern.split('*');
      const matches = suffix === undefined ? source === prefix : source.startsWith(prefix) && source.endsWith(suffix);
      const middle = source.slice(prefix.length, source.length - (suffix?.length ?? 0));
      return matches && Array.isArray(listed)
        ? listed.map((target) =>
            joined(
              baseUrl ?? pathsFolder,
              String(target).replace('*', () => middle),
            ),
          )
        : [];
    });
    return baseUrl === undefined ? targets : [...targets, joined(baseUrl, source)];
  }

  private optionsFor(folder: string): CompilerOptions {
    let options = this.options.get(folder);
    if (!options) {
      options =
        this.readOptions(joined(folder, 'tsconfig.json'), 0) ?? this.readOptions(joined(folder, 'jsconfig.json'), 0);
      options ??= folder === '' ? {} : this.optionsFor(folderOf(folder));
      this.options.set(folder, options);
    }
    return options;
  }

  private readOptions(path: string, depth: number): CompilerOptions | undefined {
    const text = depth > MAX_EXTENDS || path.startsWith('..') ? undefined : this.host.read(path);
    if (text === undefined) return undefined;
    const folder = folderOf(path);
    const config = recordOf(parseJsonWithComments(text));
    const { baseUrl, paths } = recordOf(config.compilerOptions);
    let options: CompilerOptions = {};
    for (const base of [config.extends].flat()) {
      if (typeof base !== 'string' || !base.startsWith('.')) continue;
      options = {
        ...options,
        ...this.readOptions(joined(folder, base.endsWith('.json') ? base : `${base}.json`), depth + 1),
      };
    }
    if (typeof baseUrl === 'string') options = { ...options, baseUrl: joined(folder, baseUrl) };
    return paths === undefined ? options : { ...options, paths: recordOf(paths), pathsFolder: folder };
  }
}

/** Whether an import means a file of the project's own that holds code, so that failing to find it is worth saying. */
export function isOwnCode(source: string): boolean {
  return (
    /^(?:\.|[@~#]\/)/.test(source) &&
    !/\.(?:s?css|less|json|svg|png|jpe?g|webp|avif|gif|ico|mdx?|woff2?|sql)$/i.test(source)
  );
}

export function joined(folder: string, relative: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${relative}`.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

function parseJsonWithComments(text: string): unknown {
  const keepStrings = (token: string): string => (token.startsWith('"') ? token : '');
  try {
    const bare = text.replace(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\/|\uFEFF/g, keepStrings);
    return JSON.parse(bare.replace(/"(?:[^"\\]|\\.)*"|,(?=\s*[\]}])/g, keepStrings));
  } catch {
    return undefined;
  }
}

function recordOf(value: unknown): Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}
