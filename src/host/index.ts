export { decodeText } from './decode';
export { HostError } from './error';
export { resolveBaseline, type Baseline } from './git';
export { openProject, type DiskProject, type ProjectOptions } from './project';
export { WATCHED_GLOB } from './walk';
