import { hostObject, table } from '../host';
import type { HostObject } from '../value';
import { datetimeModule, pytzModule } from './datetime';
import { itertoolsModule } from './itertools';
import { reModule } from './re';

const BUILDERS = table({ re: reModule, datetime: datetimeModule, pytz: pytzModule, itertools: itertoolsModule });
const built = new Map<string, HostObject | undefined>();

/** dbt's `modules`. Each is built when first used. */
export const pythonModules = hostObject('modules', (name) => {
  const build = BUILDERS.get(name);
  if (build && !built.has(name)) built.set(name, build());
  return built.get(name);
});
