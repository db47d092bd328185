import { env } from 'vscode';
import { COMMANDS } from '../../protocol';
import type { Command } from '../app';
import { showInformation } from '../messages';
import { subjectOf } from './subject';

export const copyQueryUpToCte: Command = {
  id: COMMANDS.copyQueryUpToCte,
  async run(app, argument) {
    const { uri, position } = subjectOf(app, argument) ?? {};
    const query = uri && position && (await app.server.request('headwater/queryUpToCte', { uri, position }));
    if (!query) return showInformation('Put the cursor in a CTE to copy the query that ends there.');
    await env.clipboard.writeText(query.sql);
    showInformation(`Copied the query up to ${query.name}.`);
  },
};
