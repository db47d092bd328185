import { ViewColumn, window } from 'vscode';
import { COMMANDS } from '../../protocol';
import type { Command } from '../app';
import { showInformation } from '../messages';
import { renderedSqlUri } from '../views/rendered-sql';
import { subjectOf } from './subject';

export const showRenderedSql: Command = {
  id: COMMANDS.showRenderedSql,
  async run(app, argument) {
    const uri = subjectOf(app, argument)?.uri;
    if (!uri || (await app.server.request('headwater/renderedSql', { uri })) === null) {
      return showInformation('Open a dbt model to see its SQL after Jinja.');
    }
    await window.showTextDocument(renderedSqlUri(uri), { viewColumn: ViewColumn.Beside, preserveFocus: true });
  },
};
