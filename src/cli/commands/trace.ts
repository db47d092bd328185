import type { Direction } from '../../protocol';
import type { Command, Invocation } from '../command';
import { FORMAT_OPTION, printReport } from '../output';
import { openIndexed, PROJECT_OPTIONS, READ_ONCE } from '../project';
import { carriesValue, traceText } from '../text/trace-text';

export const trace: Command = {
  name: 'trace',
  operands: 'ASSET[.COLUMN]',
  summary: 'Every hop upstream and downstream of a table, model or column',
  examples: ['trace orders.amount --upstream --values', 'trace raw.customers.email --downstream --depth 2'],
  options: {
    upstream: { help: 'Only what it comes from' },
    downstream: { help: 'Only what uses it' },
    depth: { value: 'N', help: 'At most this many hops (default: no limit)' },
    values: { help: 'For a column, only where its values go or come from: no filters, joins or tests' },
    ...FORMAT_OPTION,
    ...PROJECT_OPTIONS,
  },
  run(invocation) {
    const [subject = ''] = invocation.operands;
    const direction = directionOf(invocation);
    const depth = invocation.count('depth');
    const all = openIndexed(invocation, READ_ONCE).service.trace({ subject, direction, depth });
    const onlyValues = invocation.flag('values') && all.subject.column !== null;
    const report = onlyValues ? { ...all, hops: all.hops.filter(carriesValue) } : all;
    return printReport(invocation, report, () =>
      traceText(report, direction ? [direction] : ['upstream', 'downstream']),
    );
  },
};

function directionOf({ flag }: Invocation): Direction | undefined {
  if (flag('upstream') === flag('downstream')) return undefined;
  return flag('upstream') ? 'upstream' : 'downstream';
}
