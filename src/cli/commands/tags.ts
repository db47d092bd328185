import { tagsCsv, tagsText } from '../../export/tags-text';
import type { Command } from '../command';
import { print, printReport } from '../output';
import { openIndexed, PROJECT_OPTIONS, READ_ONCE } from '../project';

export const tags: Command = {
  name: 'tags',
  operands: '[TAG]',
  summary: 'Where a tag is set, and everything that its values reach',
  examples: ['tags', 'tags pii --format csv'],
  options: {
    format: { choices: ['text', 'json', 'csv'], help: 'How to print the result (default: text)' },
    ...PROJECT_OPTIONS,
  },
  run(invocation) {
    const report = openIndexed(invocation, READ_ONCE).service.tags({ tag: invocation.operands[0] });
    return invocation.text('format') === 'csv' ? print(tagsCsv(report)) : printReport(invocation, report, tagsText);
  },
};
