import { expect, test } from 'vitest';
import { renderText } from './check';
// Each template with what Jinja 3.1.6 printed for it, in a sandbox with the `do` and loop-control extensions.
import outputs from './jinja-outputs.json';

test.each(outputs)('prints as Jinja does: %s', (template, expected) => {
  const { sql, faults } = renderText(template);
  expect(faults).toEqual([]);
  expect(sql).toBe(expected);
});
