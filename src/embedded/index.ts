export { codeKind, findQueries, unreadCode } from './find-queries';
export { findMentions, mentionKey } from './mentions';
export { findEntryPoints } from './next/entry-points';
export { parseModule } from './script/module';
export type * from './types';
