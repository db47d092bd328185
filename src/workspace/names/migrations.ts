import { folderOf } from '../../support/paths';
import { folderConfig } from '../config/queries';
import { baseName } from '../paths';
import type { State } from '../state';
import type { Position } from './name-index';

/** `001_x`, `V1.2__x`, `2024-01-31-x`; a bare number too. */
const NUMBERED = /^[vb]?\d+(?:[._-]\d+)*(?:[._ -]|$)/i;
/** The one file of a migration that is a folder. */
const FOLDER_FILE = /^(?:migration|up|down)\.sql$/i;
const MIGRATIONS_FOLDER = /(?:^|\/)(?:migrations?|migrate)(?:\/|$)/i;
const UNDO = /(?:^|[._-])(?:down|undo|rollback)\.sql$|^u\d[\d._]*__/i;
const UNDO_SECTION = /^--[ \t]*(?:\+goose[ \t]+down|\+migrate[ \t]+down|migrate:down|\/\/@undo)\b/im;

export function migrationPosition(state: State, path: string): Position | undefined {
  const step = FOLDER_FILE.test(baseName(path)) && NUMBERED.test(baseName(folderOf(path))) ? folderOf(path) : path;
  const sequence = folderOf(step);
  const name = baseName(step);
  const numbered = NUMBERED.test(name);
  if (!(folderConfig(state, folderOf(path)).migrations ?? (numbered || MIGRATIONS_FOLDER.test(sequence))))
    return undefined;
  // `V1__b` comes before `V1.1__a`, so the version is compared apart from the words after it.
  const version = /^[vb]?(\d+(?:[._-]\d+)*)/i.exec(name)?.[1]?.replace(/[_-]/g, '.') ?? '~';
  return { sequence, order: `${version} ${name}`.replace(/\d+/g, (digits) => digits.padStart(20, '0')) };
}

/** A file that takes a migration back. It is no part of the schema's history. */
export function isUndoFile(path: string): boolean {
  const name = baseName(path);
  return (
    UNDO.test(name) && (/^u?\d/i.test(name) || NUMBERED.test(baseName(folderOf(path))) || MIGRATIONS_FOLDER.test(path))
  );
}

/** A migration without the section that takes it back. */
export function withoutUndoSection(text: string): string {
  const start = text.search(UNDO_SECTION);
  return start < 0 ? text : text.slice(0, start);
}
