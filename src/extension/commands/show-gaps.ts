import { window } from 'vscode';
import type { Command } from '../app';
import { showInformation } from '../messages';
import { statusOf } from './subject';

export const showGaps: Command = {
  id: 'headwater.showGaps',
  async run(app, argument) {
    const file = await statusOf(app, argument);
    if (!file) return showInformation('Open a SQL file to see what could not be analysed in it.');
    if (file.status.gaps.length === 0) return showInformation('All of this file was analysed.');

    const choice = await window.showQuickPick(
      file.status.gaps.map(({ range, message }) => ({ range, label: `Line ${range.start.line + 1}`, detail: message })),
      { title: 'Not Analysed', placeHolder: 'Lineage may be missing at these places', matchOnDetail: true },
    );
    if (choice) await app.editors.reveal({ uri: file.uri, range: choice.range }, { focus: true });
  },
};
