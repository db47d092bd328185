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
    // By number, since `Beside` would pass over the panel's locked group and make a third.
    const viewColumn = (app.editors.current?.viewColumn ?? ViewColumn.One) + 1;
    await window.showTextDocument(renderedSqlUri(uri), { viewColumn, preserveFocus: true });
  },
};
