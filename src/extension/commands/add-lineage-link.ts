import { Uri, window } from 'vscode';
import { DECLARED_KINDS, type AddLinkParams, type LinkEnd } from '../../protocol';
import type { Command } from '../app';
import { replaceFile } from '../replace-file';
import { subjectOf } from './subject';

type End = AddLinkParams['upstream'];

const TITLE = 'Add Lineage Link';

export const addLineageLink: Command = {
  id: 'headwater.addLineageLink',
  async run(app, argument) {
    const { server } = app;
    const uri = subjectOf(app, argument)?.uri;
    const ends = await server.request('headwater/linkEnds', { uri });
    const upstream = await pickEnd(ends, 'Where does the data come from?');
    if (!upstream) return;
    const others = ends.filter(({ name }) => name !== upstream.name);
    const downstream = await pickEnd(others, `Where does it go from ${upstream.name}?`);
    if (!downstream) return;
    const known = [upstream, downstream].find(({ kind }) => kind === undefined);
    const names = known ? await server.request('headwater/linkColumns', { uri, name: known.name }) : [];
    const placeHolder = 'Which columns pass along the link? Choose none if you do not know';
    const columns =
      names.length > 0 ? await window.showQuickPick(names, { title: TITLE, placeHolder, canPickMany: true }) : [];
    if (!columns) return;
    const file = await server.request('headwater/addLink', { uri, upstream, downstream, columns });
    await replaceFile(file);
    await window.showTextDocument(Uri.parse(file.uri), { viewColumn: app.editors.current?.viewColumn });
  },
};

async function pickEnd(ends: readonly LinkEnd[], placeHolder: string): Promise<End | undefined> {
  const items = ends.map(({ name, kind, here }) => ({ label: name, description: kind, here, isNew: false }));
  const fresh = { label: '$(add) Something new', description: 'A dashboard, file, API or system', isNew: true };
  const choices = [...items.filter(({ here }) => here), fresh, ...items.filter(({ here }) => !here)];
  const choice = await window.showQuickPick(choices, { title: TITLE, placeHolder });
  if (!choice?.isNew) return choice && { name: choice.label };
  const kind = await window.showQuickPick(DECLARED_KINDS, { title: TITLE, placeHolder: 'What is it?' });
  if (kind === undefined) return undefined;
  const isTaken = (text: string): boolean => ends.some(({ name }) => name.toLowerCase() === text.toLowerCase());
  const name = await window.showInputBox({
    title: TITLE,
    prompt: 'What is it called?',
    validateInput: (text) => (!text.trim() ? 'Give a name.' : isTaken(text.trim()) ? 'That name is taken.' : undefined),
  });
  return name === undefined ? undefined : { name: name.trim(), kind };
}
