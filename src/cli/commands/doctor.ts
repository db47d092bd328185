import { doctorText } from '../../export/doctor-text';
import type { Command } from '../command';
import { FORMAT_OPTION, printReport, style } from '../output';
import { openIndexed, PROJECT_OPTIONS, READ_ONCE } from '../project';

const MOST_ITEMS = 10;

export const doctor: Command = {
  name: 'doctor',
  summary: 'What was found, what was not understood, and how to mend each gap',
  options: {
    all: { help: `List every item, not the first ${MOST_ITEMS} of each kind` },
    ...FORMAT_OPTION,
    ...PROJECT_OPTIONS,
  },
  run(invocation) {
    return printReport(invocation, openIndexed(invocation, READ_ONCE).service.doctor(), (report) =>
      doctorText(report, {
        width: process.stdout.isTTY ? process.stdout.columns : Infinity,
        mostItems: invocation.flag('all') ? undefined : MOST_ITEMS,
        heading: (text, severity) => style.bold(style[severity](text)),
      }),
    );
  },
};
