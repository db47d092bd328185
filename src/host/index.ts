export { decodeText } from './decode';
export { resolveBaseline } from './git';
export { openProject, type DiskProject, type ProjectOptions } from './project';
export { WATCHED_GLOB } from './walk';
