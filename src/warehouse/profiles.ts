import type { ConnectOptions, Connector, Profile, UserEnvironment } from './connector';
import { connectDatabricks } from './databricks/connector';
import { databricksProfiles } from './databricks/profiles';
import { failedWith, WarehouseError } from './errors';
import { connectPostgres } from './postgres/connector';
import { postgresProfiles } from './postgres/profiles';
import { connectSnowflake } from './snowflake/connector';
import { snowflakeProfiles } from './snowflake/profiles';

/** The connections in the vendors' own files and variables. A broken file costs only its own profiles. */
export function discoverProfiles(user: UserEnvironment): { profiles: Profile[]; problems: string[] } {
  const problems: string[] = [];
  const profiles = [snowflakeProfiles, databricksProfiles, postgresProfiles].flatMap((discover) => {
    try {
      return discover(user);
    } catch (error) {
      if (!failedWith(error, 'configuration')) throw error;
      problems.push(error.message);
      return [];
    }
  });
  return { profiles, problems };
}

/** Signs in to `snowflake:NAME`, `databricks:PROFILE`, `postgres:SERVICE` or a `postgres://` URL. No name means the default. */
export async function connect(connection: string, options: ConnectOptions): Promise<Connector> {
  const [, platform, name] = /^([a-z]+)(?::(.*))?$/is.exec(connection.trim()) ?? [];
  switch (platform?.toLowerCase()) {
    case 'snowflake':
      return connectSnowflake(name || undefined, options);
    case 'databricks':
      return connectDatabricks(name || undefined, options);
    case 'postgres':
    case 'postgresql':
      return connectPostgres(name || undefined, options);
    default:
      // The text is not repeated, since it may be a mistyped URL with a password.
      throw new WarehouseError(
        'configuration',
        'A connection is snowflake:NAME, databricks:PROFILE, postgres:SERVICE or a postgres:// URL.',
      );
  }
}
