import type * as tree from '../syntax/tree';
import type { Session } from './session';
import type { Note } from './types';

type Remark = Pick<Note, 'comment' | 'tags' | 'span'> & { readonly column?: tree.Identifier };

/** Keeps a comment or tags given to an object or one of its columns. */
export function addNote(session: Session, object: tree.ObjectKind, parts: tree.QualifiedName, remark: Remark): void {
  const { column, comment, tags, span } = remark;
  if (comment === undefined && !tags?.length) return;
  const level = object === 'schema' || object === 'database' ? object : 'table';
  const name = level === 'table' ? session.namespace.qualify(parts) : session.namespace.qualifyContainer(parts, level);
  session.notes.push({ name, level, column: column && { text: column.text, key: column.key }, comment, tags, span });
}

export function noteDefinition(session: Session, create: tree.Create): void {
  if (create.temporary) return;
  addNote(session, create.object, create.name, create);
  for (const column of create.columns ?? [])
    addNote(session, create.object, create.name, { ...column, column: column.name });
}
