import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { DiskFile } from './disk-file';

interface Rules {
  readonly matcher: Ignore;
  /** Turns a path in the project into one relative to the rules' own folder. */
  readonly localize: (path: string) => string;
}

/** The .gitignore files that apply in a project: its own, and those above it in the same repository. */
export class GitIgnores {
  private readonly byFolder = new Map<string, readonly Rules[]>();

  constructor(private readonly root: string) {}

  /** For an entry whose folder is not itself ignored. */
  ignoresEntry(path: string, isFolder: boolean): boolean {
    return isIgnored(this.rulesIn(path.slice(0, Math.max(0, path.lastIndexOf('/')))), isFolder ? `${path}/` : path);
  }

  ignoresFile(path: string): boolean {
    const parts = path.split('/');
    return parts.some((_, at) => this.ignoresEntry(parts.slice(0, at + 1).join('/'), at < parts.length - 1));
  }

  /** Nearest first. */
  private rulesIn(folder: string): readonly Rules[] {
    let rules = this.byFolder.get(folder);
    if (rules) return rules;
    const start = folder === '' ? 0 : folder.length + 1;
    const inherited =
      folder === '' ? rulesAbove(this.root) : this.rulesIn(folder.slice(0, Math.max(0, folder.lastIndexOf('/'))));
    rules = [...readRules(join(this.root, folder, '.gitignore'), (path) => path.slice(start)), ...inherited];
    this.byFolder.set(folder, rules);
    return rules;
  }
}

function rulesAbove(root: string): Rules[] {
  const rules: Rules[] = [];
  for (let folder = root; ; folder = dirname(folder)) {
    const prefix = folder === root ? '' : `${relative(folder, root).replaceAll(sep, '/')}/`;
    if (folder !== root) rules.push(...readRules(join(folder, '.gitignore'), (path) => prefix + path));
    if (existsSync(join(folder, '.git'))) {
      rules.push(...readRules(join(folder, '.git', 'info', 'exclude'), (path) => prefix + path));
      // Whoever opens an ignored folder means to see what is in it.
      return folder !== root && isIgnored(rules, '') ? [] : rules;
    }
    if (dirname(folder) === folder) return [];
  }
}

function readRules(file: string, localize: Rules['localize']): Rules[] {
  try {
    const text = DiskFile.at(file)?.text();
    return text ? [{ matcher: ignore({ allowRelativePaths: true }).add(text.split(/\r\n?|\n/)), localize }] : [];
  } catch {
    // Git also passes over an ignore file that it cannot read.
    return [];
  }
}

function isIgnored(rules: readonly Rules[], path: string): boolean {
  for (const { matcher, localize } of rules) {
    const { ignored, unignored } = matcher.test(localize(path));
    if (ignored || unignored) return ignored;
  }
  return false;
}
