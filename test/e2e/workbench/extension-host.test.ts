import { fileURLToPath } from 'node:url';
import { test } from 'vitest';
import { hasExtensionHost, runInExtensionHost } from '../../support/workbench/extension-host';
import { DBT_PROJECT, SQL_FOLDER } from '../projects';

const files = {
  ...SQL_FOLDER,
  'reads_view.sql': 'select width from wide\n',
  ...Object.fromEntries(Object.entries(DBT_PROJECT).map(([path, text]) => [`dbt/${path}`, text])),
};

test.skipIf(!hasExtensionHost)('the extension-host suite passes', () =>
  runInExtensionHost(fileURLToPath(new URL('../extension-host/suite.ts', import.meta.url)), { files }),
);
