/** Import this dynamically, so that nothing of it runs until a warehouse is used. */
export type { SecretStore } from './connector';
export { WarehouseError } from './errors';
export { discoverProfiles } from './profiles';
export { publishLineage } from './publish';
export { snowflakeClient } from './snowflake/rest';
export { syncWarehouse, testConnection, type SyncOptions } from './sync';
export { currentUser } from './user-files';
