export { CONFIG_FILES, type Config } from './config/types';
export { isGenerated } from './config/queries';
export { memorySource, textContent } from './files';
export { isOutside, isVirtual } from './paths';
export type { Supposition } from './names/supposition';
export type * from './types';
export { SQL_EXTENSIONS } from './units/scripts';
export { Workspace, type WorkspaceOptions } from './workspace';
