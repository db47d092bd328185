import { window } from 'vscode';
import { tagsCsv, tagsText } from '../../export/tags-text';
import type { TagsParams, TagsReport } from '../../protocol';
import type { App, Command } from '../app';
import { showInformation } from '../messages';
import { saveWithDialog } from '../save';
import { tagReportUri } from '../views/tag-report';
import { subjectOf } from './subject';

const FORMATS: readonly { label: string; extension: string; write: (report: TagsReport) => string }[] = [
  { label: 'CSV', extension: 'csv', write: tagsCsv },
  { label: 'JSON', extension: 'json', write: (report) => `${JSON.stringify(report, null, 2)}\n` },
  { label: 'Text', extension: 'txt', write: tagsText },
];

export const showTag: Command = {
  id: 'headwater.showTag',
  async run(app, argument) {
    const params = await pickTag(app, argument, 'Where Does This Tag Go?');
    const options = { viewColumn: app.editors.current?.viewColumn, preview: false };
    if (params) await window.showTextDocument(tagReportUri(params), options);
  },
};

export const exportTag: Command = {
  id: 'headwater.exportTag',
  async run(app, argument) {
    const title = 'Export Where a Tag Goes';
    const params = await pickTag(app, argument, title);
    const format = params && (await window.showQuickPick(FORMATS, { title, placeHolder: 'Choose a format' }));
    if (!params || !format) return;
    const text = format.write(await app.server.request('headwater/tags', params));
    await saveWithDialog(`${params.tag ?? 'tags'}.${format.extension}`, new TextEncoder().encode(text));
  },
};

async function pickTag(app: App, argument: unknown, title: string): Promise<TagsParams | undefined> {
  const uri = subjectOf(app, argument)?.uri;
  const names = await app.server.request('headwater/tagNames', { uri });
  if (names.length === 0) {
    showInformation('No column has a tag. Set one in dbt, SQL or headwater.yml.');
    return undefined;
  }
  const choice = await window.showQuickPick(
    names.map(({ tag, sensitive }) => ({ label: tag, description: sensitive ? 'sensitive' : undefined })),
    { title, placeHolder: 'Choose a tag' },
  );
  return choice && { uri, tag: choice.label };
}
