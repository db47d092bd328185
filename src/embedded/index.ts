export { codeKind, findQueries } from './find-queries';
export { findMentions } from './mentions';
export { findEntryPoints } from './next/entry-points';
export { parseModule } from './script/module';
export type { CodeModule } from './script/terms';
export type * from './types';
