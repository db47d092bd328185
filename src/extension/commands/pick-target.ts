import { commands, window, workspace } from 'vscode';
import { SETTINGS_SECTION } from '../../protocol';
import type { Command } from '../app';
import { asPlainText, showInformation } from '../messages';
import { statusOf } from './subject';

export const pickTarget: Command = {
  id: 'headwater.pickTarget',
  async run(app, argument) {
    const dbt = (await statusOf(app, argument))?.status.dbt;
    if (!dbt) return showInformation('Open a file of a dbt project to choose its target.');
    if (dbt.targets.length === 0) return explainMissingProfile(dbt.project);

    const choice = await window.showQuickPick(
      [
        ...dbt.targets.map((name) => ({ name, label: name, description: name === dbt.target ? 'current' : '' })),
        { name: undefined, label: "The profile's default" },
      ],
      { title: `dbt Target of ${dbt.project}`, placeHolder: 'The target sets the dialect, database and schema' },
    );
    if (choice) await workspace.getConfiguration(SETTINGS_SECTION).update('dbt.target', choice.name);
  },
};

async function explainMissingProfile(project: string): Promise<void> {
  const message = `No profile was found for ${project}, so a default target is in use. Lineage works without one.`;
  if (await window.showInformationMessage(asPlainText(message), 'Set Profiles Folder')) {
    await commands.executeCommand('workbench.action.openSettings', `${SETTINGS_SECTION}.dbt.profilesDir`);
  }
}
