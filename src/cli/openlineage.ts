import { eventLines } from '../export/openlineage-text';
import { UsageError, type Invocation } from './command';
import { printable } from './output';
import { openIndexed, READ_ONCE } from './project';

export function exportOpenLineage(invocation: Invocation): string {
  const [subject] = invocation.operands;
  if (subject !== undefined)
    throw new UsageError(`The openlineage format covers the whole project. Leave out "${subject}".`);
  const { events, notes } = openIndexed(invocation, READ_ONCE).service.openLineage({});
  for (const note of events.length > 0 ? notes : ['The project has no lineage to export.'])
    process.stderr.write(`${printable(note)}\n`);
  return eventLines(events);
}
