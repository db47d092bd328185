import {
  callSites,
  evaluate,
  macroValue,
  parseTemplate,
  pythonModules,
  render,
  type Template,
  Unknown,
  type Value,
} from '../../src/jinja';
import { replaceHoles } from '../../src/text/fragment';
import outputs from '../jinja/jinja-outputs.json';

type Random = (below: number) => number;

const words = (text: string) => text.split(' ');
const SEEDS = outputs.map(([template]) => template);
const PIECES = words(
  `{{ }} {% %} {# #} {%- -%} ' " ( ) [ ] { } , . | ~ \\ \r\n \0 \uD800 😀 é live none 999999999 -1 ** * % :`,
).concat(words('if else endif endfor endset endcall endmacro raw endraw break').map((word) => `{% ${word} %}`));
const ATOMS = words(
  `0 1 -1 2.5 1.0 1e308 99999999999 none true '' 'a' 'a,b' '%s%5d' '{}{0.a:>{}}' '(a*)*b' '%Y%j' '😀' [] [1,'a'] [[1,2]] {} {'a':1} (1,2) set([1]) live ('a'~live) [live] missing x m loop caller range dict zip namespace() cycler tojson fromjson return modules.re modules.itertools modules.pytz modules.datetime modules.datetime.datetime modules.datetime.date.today() modules.datetime.timedelta(1) ('ab'*9999) range(9999)`,
);
const FILTERS = words(
  'abs attr batch center default dictsort e filesizeformat first float format groupby indent int items join last length list lower map max min pprint reject rejectattr replace reverse round select selectattr slice sort string striptags sum title tojson trim truncate unique urlencode wordcount wordwrap xmlattr as_bool as_native',
);
const METHODS = words(
  'append extend insert pop popitem remove sort index count get update setdefault items add union difference split rsplit join format replace strip zfill center expandtabs partition find startswith sub findall match compile group product chain combinations islice repeat cycle tee accumulate strftime strptime fromtimestamp fromisoformat astimezone isoformat timezone FixedOffset timedelta date combine',
);
const OPERATORS = [...words('+ - * / // % ** ~ == < >= in and or'), 'not in', 'is sameas', 'is divisibleby'];
const MACRO = macroValue(
  parseTemplate('{% macro m(a, b=1) %}{{ caller() if caller }}{{ return([a, varargs, kwargs]) if b }}{% endmacro %}')
    .blocks[0],
);
const GLOBALS = new Map<string, Value>([
  ['live', new Unknown('Not known.')],
  ['modules', pythonModules],
  ['m', MACRO],
]);
const OPTIONS = { globals: (name: string) => GLOBALS.get(name), maxSteps: 100_000 };

/** Renders mutated and generated templates while `more` agrees. The same seed gives the same templates. */
export function fuzz(seed: number, more: (count: number) => boolean) {
  const random = seeded(seed);
  const failures: { text: string; fault: string }[] = [];
  let slowest = { text: '', ms: 0 };
  let count = 0;
  for (; more(count) && failures.length < 20; count++) {
    const text = random(2)
      ? mutate(random, random(2) ? pick(random, SEEDS) : statements(random, 2))
      : statements(random, 3);
    const before = process.cpuUsage().user;
    try {
      check(parseTemplate(text));
    } catch (error) {
      failures.push({ text, fault: error instanceof Error ? (error.stack ?? error.message) : String(error) });
    }
    const ms = (process.cpuUsage().user - before) / 1000;
    if (ms > slowest.ms) slowest = { text, ms };
  }
  return { count, failures, slowest };
}

function check(template: Template) {
  const { text } = template;
  const { fragment, problems, undecided, skipped } = render(template, OPTIONS);
  let end = 0;
  for (const { generated, source, verbatim } of fragment.mappings) {
    if (generated.start !== end) throw new Error('The mappings leave a gap or overlap.');
    end = generated.end;
    if (verbatim && fragment.sql.slice(generated.start, end) !== text.slice(source.start, source.end))
      throw new Error('Verbatim text differs.');
  }
  if (end !== fragment.sql.length) throw new Error('The mappings do not cover the SQL.');
  const plain = replaceHoles(fragment.sql, (index) => (index < fragment.holes.length ? '' : '\uE000'));
  if (/[\uE000-\uE1FF]/.test(plain)) throw new Error('A piece of a hole is left in the SQL.');
  const places = [...problems, ...undecided, ...callSites(template)].map(({ span }) => span);
  for (const span of [...places, ...skipped, ...fragment.mappings.map(({ source }) => source)]) {
    if (!(span.start >= 0 && span.start <= span.end && span.end <= text.length))
      throw new Error('A span lies outside the text.');
  }
  evaluate(text, OPTIONS);
}

function statements(random: Random, depth: number): string {
  const value = () => expression(random, 1 + random(3));
  const body = () => statements(random, depth - 1);
  const simple = [
    () => ' a, ',
    () => `{{ ${value()} }}`,
    () => `{{- ${value()} -}}`,
    () => `{% set x = ${value()} %}`,
    () => `{% do ${value()} %}`,
  ];
  const compound = [
    () => `{% if ${value()} %}${body()}{% else %}${body()}{% endif %}`,
    () => `{% for ${pick(random, ['x', 'x, y'])} in ${value()} recursive %}${body()}{% endfor %}`,
    () => `{% set x %}${body()}{% endset %}`,
    () => `{% filter ${pick(random, FILTERS)} %}${body()}{% endfilter %}`,
    () => `{% macro m(x) %}${body()}{% endmacro %}`,
    () => `{% call m(${value()}) %}${body()}{% endcall %}`,
  ];
  return Array.from({ length: 1 + random(3) }, () => pick(random, depth > 0 && random(2) ? compound : simple)()).join(
    '',
  );
}

function expression(random: Random, depth: number): string {
  if (depth === 0) return pick(random, ATOMS);
  const inner = () => expression(random, random(depth));
  const args = () => Array.from({ length: random(4) }, inner).join(', ');
  return pick(random, [
    () => `(${inner()} ${pick(random, OPERATORS)} ${inner()})`,
    () => `(${inner()} | ${pick(random, FILTERS)}(${args()}))`,
    () => `(${inner()}).${pick(random, METHODS)}(${args()})`,
    () => `(${inner()})(${args()})`,
    () => `(${inner()})[${inner()}${pick(random, ['', ':', '::-1'])}]`,
    () => `(${inner()} if ${inner()} else ${inner()})`,
    () => `[${args()}]`,
  ])();
}

function mutate(random: Random, original: string): string {
  let text = original;
  for (let edits = 1 + random(4); edits > 0; edits--) {
    const at = random(text.length + 1);
    const inserted = pick(random, [
      '',
      pick(random, PIECES),
      pick(random, ATOMS),
      pick(random, SEEDS).slice(random(80)).slice(0, random(60)),
    ]);
    text = text.slice(0, at) + inserted + (random(20) ? text.slice(at + random(6)) : '');
  }
  return text;
}

function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[random(items.length)];
}

function seeded(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % below;
  };
}
