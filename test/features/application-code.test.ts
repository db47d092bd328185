import { expect, test } from 'vitest';
import { checkDefinition, checkReferences, hoverText, open } from './support';

const APP = `
--- views.sql
create view paid as select id, cents / 100 as amount from charges
--- app/load.ts
const TABLE = 'paid';
export function load(id: string) {
  return db.query(\`select sum(am$0ount) as total from \${TABLE} where id = $1\`, [id]);
}`;

test('hover and navigation work inside a SQL string', () => {
  expect(hoverText(APP)).toMatch(/^paid\.amount · computed at views\.sql:1\ncents \/ 100\nFrom charges\.cents/);
  checkDefinition(APP, 'views.sql:1 amount');
  checkReferences(APP, 'app/load.ts:3 amount', 'views.sql:1 amount');
});

test('the query view and lenses land on the string, and the outline is left to the language', () => {
  const { service, at, textAt } = open(APP, {}, { commands: true });
  const [table] = service.view({ kind: 'query', ...at }).cards.filter(({ name }) => name === 'paid');
  expect(textAt(table!.location!)).toBe('TABLE');
  expect(service.lenses(at)[0]).toMatchObject({ title: 'Show Lineage', range: { start: { line: 2 } } });
  expect(service.outline(at)).toEqual([]);
});

test('code with no SQL gets no hover, lens or status', () => {
  const { service, at } = open("--- a.ts\nexport const la$0bel = 'Select one from the list';", {}, { commands: true });
  expect([service.hover(at), service.lenses(at), service.fileStatus(at)]).toEqual([null, [], null]);
});
