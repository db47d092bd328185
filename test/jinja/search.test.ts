import { expect, test } from 'vitest';
import { hostObject, Unknown, type Value } from '../../src/jinja';
import { renderText } from './check';

const nodes = [...'abcdefghij'].map((name) => hostObject('node', { name, kind: 'model' }));

function search(condition: string, wanted: Value, items: Value[] = nodes) {
  const macros = `{% macro find(wanted) %}{% for n in items %}.{% if ${condition} %}{{ loop.index }}{% endif %},{% endfor %}{% endmacro %}`;
  const { sql, faults, undecided } = renderText('{{ find(name) }}', { macros, globals: { items, name: wanted } });
  return { sql, faults, undecided };
}

test('a loop that searches prints the text of every turn, and counts them all', () => {
  expect(search("n.kind == 'model' and n.name == wanted", 'c').sql).toBe('.,.,.3,.,.,.,.,.,.,.,');
});

test.each<[string, Value, Value[]]>([
  ['n.name == wanted', new Unknown('Not known.'), nodes],
  ['n.name == wanted', 'c', [...nodes, new Map([['name', 'c']]), new Unknown('Not known.')]],
  ["n.name == wanted or n.name == 'd'", 'c', nodes],
  ['n.absent.x and n.name == wanted', 'c', nodes],
  ['n.name == wanted and n.absent.x', 'c', nodes],
])('skipping turns changes nothing for %s', (condition, wanted, items) => {
  expect(search(condition, wanted, items)).toEqual(search(`true and (${condition})`, wanted, items));
});
