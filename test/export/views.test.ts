import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { exportView } from '../../src/export';
import { csvCell } from '../../src/export/csv';
import { exportHtml, panelPage } from '../../src/export/page';
import { Project } from '../panel/project';
import { HOSTILE, HOSTILE_NAMES, REVENUE } from '../panel/samples';

const revenue = new Project(REVENUE).view();
const hostile = new Project(HOSTILE).view();

test('SVG draws the cards with no DOM, and refers to nothing outside itself', () => {
  const svg = exportView(revenue, 'svg', { columns: true, theme: 'dark' });
  for (const text of ['paid', 'LEFT', 'GROUP BY', 'cents']) expect(svg).toContain(`>${text}</text>`);
  expect(svg).toContain('fill="#1f1f1f"');
  const icons = [...svg.matchAll(/href="([^"]*)"/g)].map(([, href]) => href!);
  expect(icons.filter((href) => !svg.includes(`<symbol id="${href.slice(1)}"`))).toEqual([]);
  expect(exportView(revenue, 'svg')).not.toContain('>cents</text>');
});

test('SVG keeps names as text, and leaves out characters that XML forbids', () => {
  const svg = exportView({ ...hostile, title: 'a\u0000b\ud800' }, 'svg', { columns: true });
  expect(svg).not.toMatch(/<(img|b>|\/script|!--)/);
  expect(svg).toContain('&#60;img src=x onerror=alert(1)&#62;');
  expect(svg).toContain('<title>a\ufffdb\ufffd</title>');
});

test('Mermaid nests subqueries, labels joins and dashes filters', () => {
  const mermaid = exportView(revenue, 'mermaid', { direction: 'down' });
  expect(mermaid).toMatch(/^flowchart TD\n/);
  expect(mermaid).toMatch(/subgraph n\d+_all\["paid"\]\n {4}n\d+\["from shop\.staff/);
  expect(mermaid).toContain('-->|"left join on p.order_id = o.id"|');
  expect(mermaid).toContain('-.->|"NOT IN"|');
});

test('Mermaid labels hold nothing that Mermaid would interpret', () => {
  const mermaid = exportView(hostile, 'mermaid', { columns: true });
  const labels = [...mermaid.matchAll(/^ {2}n\d+\["(.*)"\]$/gm)].map(([, label]) => label!.replaceAll('<br/>', ' '));
  expect(labels).toHaveLength(3);
  expect(labels.join('')).not.toMatch(/["<>`%{}[\]&:\\]/);
  const decoded = labels.join('').replace(/#(\d+);/g, (_, code) => String.fromCodePoint(Number(code)));
  for (const name of HOSTILE_NAMES) expect(decoded).toContain(name);
});

test('DOT escapes quotes, backslashes and entities', () => {
  const cards = [{ id: 'a', kind: 'table', name: 'x"]; evil [label="\\N &lt;\n', columns: [] }];
  expect(exportView({ ...revenue, cards }, 'dot')).toContain(
    String.raw`n0 [label="x\"]; evil [label=\"\\N &amp;lt;\l(table)\l"`,
  );
  expect(exportView(revenue, 'dot').match(/ -> /g)).toHaveLength(revenue.edges.length);
});

test('CSV has a row for each hop, with its role and expression', () => {
  const rows: string[][] = parse(exportView(revenue, 'csv'));
  expect(rows).toContainEqual([
    'shop.payments',
    'table',
    'cents',
    'paid',
    'cte',
    'amount',
    'aggregation',
    'sum(p.cents) / 100',
  ]);
  expect(rows).toContainEqual(['orders', 'cte', 'status', 'paid', 'cte', '', 'filter', '']);
  expect(
    parse(exportView(new Project('select count(*) from t').view(), 'csv'))
      .at(-1)!
      .slice(0, 4),
  ).toEqual(['t', 'table', '', 'Result']);
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1', ' =1', '＝1', '=HYPERLINK("a","b")'])(
  'the CSV cell %j is no formula',
  (text) => {
    expect(parse(csvCell(text))).toEqual([[`'${text}`]]);
  },
);

test('the HTML page cannot be broken out of, and names no local path', () => {
  const html = exportHtml(hostile, { script: 'run("</script><!--")', style: '', worker: '"</script>"' });
  expect(html.match(/<\/script/gi)).toHaveLength(2);
  expect(html).not.toMatch(/<!--|<img/);
  expect(JSON.stringify(hostile)).toContain('/home/someone');
  expect(html).not.toContain('/home/someone');
  expect(html).toContain("default-src 'none'");
  expect(html).not.toMatch(/unsafe-|connect-src/);
});

test("the panel's page runs only its own script", () => {
  const html = panelPage({ cspSource: 'https://own', nonce: 'N', scriptUri: 's', styleUri: 'c', workerUri: 'w' });
  expect(/Policy" content="([^"]*)"/.exec(html)![1]).toBe(
    "default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-N'; style-src https://own; connect-src https://own; img-src blob:; worker-src blob:",
  );
});
