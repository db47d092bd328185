export { exportEvents, type ExportSource } from './export';
export { importRuns, type Identity, type Table } from './import';
export { joinName, locationOf, splitName, UNKNOWN_HOST, type OpenLineageConfig } from './names';
export { readEvents, type EventFile } from './read';
