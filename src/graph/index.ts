export { Graph } from './graph';
export { completeness, findCycles, metricsOf } from './metrics';
export type * from './types';
export { pathOf, walkAssets, walkColumns } from './walk';
