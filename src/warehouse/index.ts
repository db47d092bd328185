/** Import this dynamically, so that nothing of it runs until a warehouse is used. */
export type { ConnectOptions, SecretStore } from './connector';
export { databricksClient } from './databricks/sign-in';
export { WarehouseError } from './errors';
export { discoverProfiles } from './profiles';
export { publishLineage } from './publish';
export { bearer, RestClient, type Authorize } from './rest-client';
export { snowflakeClient } from './snowflake/rest';
export { syncWarehouse, testConnection, type SyncOptions } from './sync';
export { currentUser } from './user-files';
