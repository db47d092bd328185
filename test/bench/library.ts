import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Library from '../../src/index';
import { builtFolder } from '../support/build';

/** The bundle that users get. The source, as tsx loads it, has getters on every import and is slower. */
export async function builtLibrary(): Promise<typeof Library> {
  return createRequire(import.meta.url)(join(await builtFolder(), 'index.js'));
}
