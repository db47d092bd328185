import { commands, env, window, type QuickPickItem } from 'vscode';
import { COMMANDS, type AcceptParams, type WhatIfParams } from '../../protocol';
import type { Command } from '../app';
import { showInformation } from '../messages';
import { replaceFile } from '../replace-file';
import { IMPACT_VIEW } from '../views/impact';
import { subjectOf } from './subject';

export const showImpact: Command = {
  id: 'headwater.showImpact',
  run: (app, argument) => app.panel.show({ kind: 'pipeline', uri: subjectOf(app, argument)?.uri, impact: true }),
};

export const whatIf: Command = {
  id: 'headwater.whatIf',
  async run(app, argument) {
    const { uri, position } = subjectOf(app, argument) ?? {};
    const name = uri && position && (await app.server.request('headwater/whatIfSubject', { uri, position }));
    if (!name) return showInformation('Put the cursor on a column or table that other files can read.');
    const choices: (QuickPickItem & Pick<WhatIfParams, 'action'>)[] = [
      { label: '$(trash) Drop it', action: 'drop' },
      { label: '$(edit) Rename it', action: 'rename' },
      { label: '$(symbol-number) Change what it holds', action: 'change' },
    ];
    const choice = await window.showQuickPick(choices, {
      title: `What if I change ${name}?`,
      placeHolder: 'Nothing is edited',
    });
    if (!choice) return;
    await app.server.request('headwater/whatIf', { uri, position, action: choice.action });
    await commands.executeCommand(`${IMPACT_VIEW}.focus`);
  },
};

export const endWhatIf: Command = {
  id: 'headwater.endWhatIf',
  async run(app) {
    await app.server.request('headwater/whatIf', { uri: subjectOf(app, undefined)?.uri });
  },
};

export const copyImpactReport: Command = {
  id: 'headwater.copyImpactReport',
  async run(app) {
    const { markdown } = await app.server.request('headwater/impactText', { uri: subjectOf(app, undefined)?.uri });
    await env.clipboard.writeText(markdown);
    showInformation('Copied the impact report as Markdown.');
  },
};

export const copyDbtSelector: Command = {
  id: 'headwater.copyDbtSelector',
  async run(app) {
    const { rebuild } = await app.server.request('headwater/impactText', { uri: subjectOf(app, undefined)?.uri });
    if (rebuild === undefined) return showInformation('No dbt model needs rebuilding.');
    await env.clipboard.writeText(rebuild);
    showInformation('Copied the dbt command that rebuilds only what may differ.');
  },
};

export const acceptBreak: Command = {
  id: COMMANDS.acceptBreak,
  async run({ server }, argument) {
    const params = argument as AcceptParams;
    const reason = await window.showInputBox({
      title: `Accept the break of ${params.asset}${params.column === undefined ? '' : `.${params.column}`}`,
      prompt: 'Why is it intended? The reason is kept in headwater.yml.',
      validateInput: (text) => (text.trim() ? undefined : 'Give a reason.'),
    });
    if (reason !== undefined)
      await replaceFile(await server.request('headwater/acceptBreak', { ...params, reason: reason.trim() }));
  },
};
