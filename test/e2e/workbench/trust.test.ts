import { expect } from 'vitest';
import { describeWorkbench } from '../../support/workbench/scenarios';
import { DBT_PROJECT } from '../projects';

const options = {
  files: {
    ...DBT_PROJECT,
    'models/region.sql': `select {{ env_var('REGION_COLUMN', 'fallback') }} as place from sites\n`,
  },
  env: { REGION_COLUMN: 'from_environment' },
  restricted: true,
  settings: { 'security.workspace.trust.startupPrompt': 'never' },
};

describeWorkbench('Restricted Mode', options, (scenario) => {
  scenario('hover works, and the environment is not read', async (workbench) => {
    await workbench.openFile('models/region.sql');
    expect(await workbench.hover('place')).toContain('sites.fallback');
  });

  scenario('trusting the folder takes effect at once', async (workbench) => {
    await workbench.command('Workspaces: Manage Workspace Trust');
    await workbench.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust(,|$)/ })
      .first()
      .click();
    await workbench.page.keyboard.press('Escape');
    await workbench.openFile('models/region.sql');
    await workbench.hover('place', { containing: 'sites.from_environment' });
  });
});
