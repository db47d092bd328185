import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { exportHtml } from '../../src/export/page';
import type { Card, View } from '../../src/protocol';
import { temporaryFolder } from '../support/temporary';
import { manyCtes, Project } from './project';
import { HOSTILE, HOSTILE_NAMES, PIPELINE, REVENUE } from './samples';
import { describePanel } from './support';

const inPipeline = { request: { kind: 'pipeline' } } as const;

function amendCards(view: View, changes: Record<string, (card: Card) => Partial<Card>>): View {
  return { ...view, cards: view.cards.map((card) => ({ ...card, ...changes[card.name]?.(card) })) };
}

describePanel('working with the panel', (suite) => {
  const { open } = suite;

  test('the cursor selects a column or card, and a click reveals its text', async () => {
    const panel = await open(REVENUE);
    await panel.putCursor('as am|ount');
    expect(await panel.column('paid', 'amount').getAttribute('aria-selected')).toBe('true');
    await panel.putCursor('o.sta|tus');
    expect(await panel.column('shop.orders', 'status').getAttribute('aria-selected')).toBe('true');
    await panel.putCursor('select dist|inct');
    expect(await panel.names('.card.selected')).toEqual(['regions']);
    expect(panel.last('reveal')).toBeUndefined();

    await panel.selectCard('paid');
    expect(panel.revealed()).toBe('paid');
    await panel.click(panel.card('paid').locator('.input').last());
    expect(panel.revealed()).toContain('p.order_id = o.id');
    await panel.click(panel.card('paid').locator('.clause').first());
    expect(panel.revealed()).toContain("o.status = 'paid'");
    await panel.search('customer');
    expect(panel.revealed()).toBe('paid.customer_id as customer');
  });

  test.each([700, 1400])('typing keeps zoom, selection, folds and positions at %i pixels', async (width) => {
    const panel = await open(REVENUE, { width });
    await panel.click(panel.action('fold', panel.card('from shop.staff')), 'zoom-out');
    await panel.selectCard('regions');
    const [zoom, positions, layouts] = [await panel.zoom(), await panel.positions(), await panel.layouts()];

    await panel.type("'paid'", "'paid in full, after a very long time indeed'");
    expect(await panel.card('paid').textContent()).toContain('paid in full');
    expect(await panel.positions()).toEqual(positions);
    expect(await panel.layouts()).toBe(layouts);

    await panel.type('order by place', 'join shop.targets t on t.region = r.region order by place');
    const { 'shop.targets': added, ...rest } = await panel.positions();
    expect(added).toBeDefined();
    expect(rest).toEqual(positions);
    expect([await panel.layouts(), await panel.layouts('page')]).toEqual([layouts + 1, 0]);
    expect(await panel.zoom()).toBe(zoom);
    expect(await panel.names('.card.selected')).toEqual(['regions']);
    expect(await panel.card('from shop.staff').locator('.clause').count()).toBe(0);
  });

  test('broken text keeps the last good picture, marked stale', async () => {
    const panel = await open(REVENUE);
    const positions = await panel.positions();
    await panel.type('regions as (select', 'regions as ((select');
    expect(await panel.page.locator('.stale').textContent()).toContain('Stale');
    expect(await panel.positions()).toEqual(positions);
    await panel.type('((select', '(select');
    expect(await panel.page.locator('.stale').count()).toBe(0);
  });

  test('a reload, or a visit to another file, keeps pin, zoom, selection and columns', async () => {
    const panel = await open(REVENUE);
    const { project } = panel;
    await panel.click('pin', 'zoom-out', panel.action('columns', panel.card('regions')));
    await panel.selectCard('paid');
    expect(panel.last('pin')).toEqual({ type: 'pin', pinned: true });
    const look = async () => [await panel.positions(), await panel.zoom(), await panel.names('.selected, .column')];
    const before = await look();
    await panel.turnTo(new Project('--- other.sql\nselect x from y'));
    expect(await look()).not.toEqual(before);
    await panel.turnTo(project);
    expect(await look()).toEqual(before);
    await panel.page.reload();
    await panel.settle();
    expect(panel.last('ready')).toMatchObject({ pinned: true, request: { kind: 'query' } });
    expect(await look()).toEqual(before);
  });

  test('drag, wheel, minimap and fit move the picture', async () => {
    const panel = await open(manyCtes(40));
    const { mouse, keyboard } = panel.page;
    const at = async () => (await panel.positions()).Result!.split(',').map(Number) as [number, number];
    const [x, y] = await at();
    await mouse.move(600, 50);
    await mouse.down();
    await mouse.move(640, 80);
    await mouse.up();
    await mouse.wheel(0, 100);
    await expect.poll(at).toEqual([x + 40, y - 70]);
    const zoom = await panel.zoom();
    await keyboard.down('Control');
    await mouse.wheel(0, -100);
    await keyboard.up('Control');
    await expect.poll(() => panel.zoom()).toBeGreaterThan(zoom);
    await panel.page.locator('.minimap').click({ position: { x: 4, y: 18 } });
    expect((await at())[0]).toBeGreaterThan(x + 2000);
    await panel.click('fit');
    expect(await panel.page.locator('.minimap').isVisible()).toBe(false);
    expect(await panel.page.locator('.nameplate', { hasText: 'step_39' }).isVisible()).toBe(true);
  });

  test('everything works by keyboard, and says what is selected', async () => {
    const panel = await open(REVENUE);
    const spoken = () =>
      panel.page.evaluate(
        () => document.getElementById(document.activeElement!.getAttribute('aria-activedescendant')!)?.ariaLabel,
      );
    await panel.page.locator('button[data-action="pin"]').focus();
    await panel.press('Tab', 'ArrowDown');
    expect(await spoken()).toMatch(
      /^Result, result, 4 columns\. Reads paid\. Reads regions as r, inner join on .*LIMIT 10/,
    );
    await panel.press(' ', 'ArrowDown', 'ArrowLeft');
    expect(await spoken()).toBe('region, computed, in regions');
    await panel.press('Enter');
    expect(panel.revealed()).toBe('upper(region) as region');
    await panel.press('ArrowRight');
    expect(await spoken()).toBe('region, copied, in Result');
    await panel.press('Escape', 'e');
    expect(await panel.names('.column')).toContain('cents');
    await panel.press('c', 'c');
    expect(await panel.page.locator('.column, .nested .clause').count()).toBe(0);
    await panel.press('/', ...'from', 'Enter', 'f');
    expect(await panel.page.locator('.nested .clause').count()).toBe(1);
    await panel.press('?');
    expect(await panel.page.getByRole('dialog', { name: 'Legend' }).textContent()).toContain(
      'anti: rows so far that have no match',
    );
    await panel.press('Escape', '0', '-');
    expect(await panel.zoom()).toBeLessThanOrEqual(80);
    await panel.action('options').focus();
    await panel.press('Enter', 'ArrowDown', 'ArrowUp', 'Enter');
    expect(await panel.card('orders').count()).toBe(1);
    expect(await panel.page.locator('button:not([aria-label]):not(:has(span))').allTextContents()).not.toContain('');
  });

  test('a CTE offers the query up to it', async () => {
    const panel = await open(REVENUE);
    await panel.selectCard('paid');
    await panel.click('copy-query');
    expect(panel.last('copyQuery')).toMatchObject({ uri: panel.request.uri, position: { line: 1, character: 0 } });
  });

  test('the pipeline expands hop by hop, re-anchors, steps into a query and goes back', async () => {
    const panel = await open(PIPELINE);
    await panel.click('view-pipeline');
    await panel.action('depth').selectOption('1 hop');
    await expect.poll(() => panel.names('.card')).toEqual(['payments', 'report', 'revenue']);
    await panel.click(panel.action('more-upstream', panel.card('payments')));
    expect(await panel.names('.card')).toContain('charges');
    await panel.selectCard('charges');
    expect(await panel.page.locator('.details dl').textContent()).toMatch(
      /1 upstream, 3 downstream.*Depth1.*Impact score\d/,
    );
    await panel.click('anchor');
    expect(await panel.names('.card')).toEqual(['charges', 'payments', 'raw.charges']);
    await panel.selectCard('payments');
    await panel.click('step-in');
    expect(await panel.card('payments').textContent()).toContain("status = 'paid'");
    await panel.click('back');
    expect(await panel.names('.card.anchor')).toEqual(['charges']);
  });

  test('a column is followed across models, past the neighbourhood, and an edge shows its SQL', async () => {
    const panel = await open(PIPELINE, inPipeline);
    expect(await panel.card('raw.charges').count()).toBe(0);
    await panel.search('doubled');
    expect(await panel.names('.column.lit:not(.chooser)')).toEqual(['amount', 'cents', 'cents', 'doubled', 'total']);
    expect(await panel.page.locator('.steps .sql').allTextContents()).toEqual([
      'amount * 2',
      'cents / 100',
      'sum(doubled)',
    ]);
    await panel.selectCard('payments');
    await panel.click(panel.page.locator('.neighbours button.quiet').first());
    expect(await panel.page.locator('.details .sql').textContent()).toContain('charges');
  });

  test('a path of many assets is not cut short by grouping', async () => {
    const views = Array.from(
      { length: 90 },
      (_, at) => `--- views/v${at + 1}.sql\ncreate view v${at + 1} as select x from v${at}`,
    );
    const panel = await open(views.join('\n'), inPipeline);
    await panel.search('v1.x');
    expect(await panel.names('.column.lit')).toHaveLength(91);
  });

  test('the pipeline filters by kind and by views, and groups by folder', async () => {
    const panel = await open(PIPELINE, { request: { kind: 'pipeline', whole: true } });
    await panel.click('options', 'kind-table');
    expect(await panel.names('.card')).toEqual(['charges', 'payments', 'report', 'revenue', 'unrelated']);
    await panel.click('options', 'kind-table', 'options', 'viewsOnly');
    expect(await panel.names('.card')).not.toContain('report');
    await panel.click('options', 'viewsOnly', 'options', 'group-folder');
    expect(await panel.names('.card')).toEqual(expect.arrayContaining(['models/marts', 'models/staging', 'revenue']));
    await panel.click(panel.action('open-group', panel.card('models/staging')));
    expect(await panel.names('.card')).toEqual(expect.arrayContaining(['models/marts', 'charges', 'payments']));
    await panel.search('unrelated');
    expect(await panel.names('.card.selected')).toEqual(['unrelated']);
  });

  test('impact mode marks verdicts and fades the rest', async () => {
    const changes = {
      revenue: ({ columns }: Card) => ({
        verdict: 'changed' as const,
        columns: columns.map((column) =>
          column.name === 'doubled' ? { ...column, verdict: 'changed' as const } : column,
        ),
      }),
      report: () => ({ verdict: 'breaks' as const }),
    };
    const panel = await open(PIPELINE, {
      ...inPipeline,
      amend: (view, { impact }) => (impact ? { ...amendCards(view, changes), impact } : view),
    });
    await panel.click('impact');
    expect(await panel.card('report').locator('.verdict text').textContent()).toBe('BREAKS');
    expect(await panel.names('.column.marked')).toEqual(['doubled']);
    expect(await panel.names('.card.faded')).toEqual(['charges', 'payments']);
  });

  test("shows the warehouse's facts, states and notices, and fetches the next hop", async () => {
    const facts = [
      { label: 'Link', value: 'Open', url: 'https://example.com/table' },
      { label: 'Comment', value: 'Run me', url: 'command:workbench.action.quit' },
    ];
    const amend = (view: View): View => ({
      ...amendCards(view, {
        report: () => ({ state: 'masked' }),
        charges: () => ({ state: 'dropped' }),
        payments: () => ({ facts, fetchable: true, badges: [{ text: 'pii' }] }),
      }),
      edges: view.edges.map((edge) => ({
        ...edge,
        origin: 'warehouse',
        facts: [{ label: 'Query id', value: '01ab' }],
      })),
      notices: [{ message: 'History lags by three hours.' }],
    });
    const panel = await open(PIPELINE, { ...inPipeline, amend });
    expect([await panel.names('.masked'), await panel.names('.dropped')]).toEqual([['report'], ['charges']]);
    expect(await panel.page.locator('.notices').textContent()).toContain('lags');
    expect(await panel.card('payments').locator('.badges text').textContent()).toBe('pii');
    await panel.selectCard('payments');
    await panel.click(panel.page.locator('.details dd button'), 'fetch');
    expect(panel.last('openUrl')!.url).toBe('https://example.com/table');
    expect(panel.last('fetch')!.asset).toContain('payments');
    await panel.click(panel.page.locator('.neighbours button.quiet').first());
    expect(await panel.page.locator('.details dl').textContent()).toBe('OriginwarehouseQuery id01ab');
    await panel.send({ type: 'busy', message: 'Fetching…' });
    expect(await panel.page.locator('.busy').textContent()).toBe('Fetching…');
  });

  test('exports each format', async () => {
    const panel = await open(HOSTILE);
    const exported = async (format: string, extension = format) => {
      await panel.click('export', `export-${format}`);
      await expect.poll(() => panel.last('save')?.fileName).toBe(`query.${extension}`);
      return panel.last('save')!.content;
    };
    const parsed = await panel.page.evaluate(
      (svg) => {
        const [picture, names] = [new DOMParser(), '.name, parsererror'];
        return [
          ...picture.parseFromString(svg.replace(/<style>[^]*<\/style>/, ''), 'image/svg+xml').querySelectorAll(names),
        ].map((name) => name.textContent);
      },
      await exported('svg'),
    );
    expect(parsed).toContain(HOSTILE_NAMES[0]);
    const png = Buffer.from(await exported('png'), 'base64');
    expect([png.toString('latin1', 1, 4), png.readUInt32BE(16) > 1000, png.length > 10_000]).toEqual([
      'PNG',
      true,
      true,
    ]);
    expect(await exported('mermaid', 'mmd')).toMatch(/^flowchart LR/);
    expect(await exported('dot')).toMatch(/^digraph/);
    expect(await exported('csv')).toContain("'=1+1");
    await panel.send({ type: 'export', format: 'html' });
    await expect.poll(() => panel.last('saveHtml')?.view.cards).toHaveLength(3);
  });

  test('the exported page is interactive, alone and offline', async () => {
    const file = join(temporaryFolder(), 'lineage.html');
    writeFileSync(file, exportHtml(new Project(HOSTILE).view(), suite.bundle));
    const page = await suite.browser.newPage();
    const events: string[] = [];
    page.on('request', (request) => !request.url().startsWith('blob:') && events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    await page.goto(pathToFileURL(file).href);
    await page.locator('[data-action="expand-all"]').click();
    await page.locator('.card.anchor .column').last().click();
    await expect.poll(() => page.locator('.details h2').textContent()).toBe(HOSTILE_NAMES[3]);
    expect(await page.locator('.column.lit:not(.chooser)').count()).toBe(3);
    expect(await page.evaluate("performance.getEntriesByName('layout in page').length")).toBe(0);
    await page.locator('[data-action="export"]').click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.locator('[data-action="export-csv"]').click(),
    ]);
    expect(download.suggestedFilename()).toBe('query.csv');
    expect(events).toEqual([pathToFileURL(file).href]);
    await page.close();
  });
});
