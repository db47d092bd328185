import type { Direction } from '../../protocol';
import type { Command, Invocation } from '../command';
import { FORMAT_OPTION, printReport } from '../output';
import { openIndexed, PROJECT_OPTIONS } from '../project';
import { traceText } from '../text/trace-text';

export const trace: Command = {
  name: 'trace',
  operands: 'ASSET[.COLUMN]',
  summary: 'Every hop upstream and downstream of a table, model or column',
  examples: ['trace orders.amount --upstream', 'trace raw.customers.email --downstream --depth 2'],
  options: {
    upstream: { help: 'Only what it comes from' },
    downstream: { help: 'Only what uses it' },
    depth: { value: 'N', help: 'At most this many hops (default: no limit)' },
    ...FORMAT_OPTION,
    ...PROJECT_OPTIONS,
  },
  run(invocation) {
    const [subject = ''] = invocation.operands;
    const direction = directionOf(invocation);
    const depth = invocation.count('depth');
    const report = openIndexed(invocation).service.trace({ subject, direction, depth });
    return printReport(invocation, report, () =>
      traceText(report, direction ? [direction] : ['upstream', 'downstream']),
    );
  },
};

function directionOf({ flag }: Invocation): Direction | undefined {
  if (flag('upstream') === flag('downstream')) return undefined;
  return flag('upstream') ? 'upstream' : 'downstream';
}
