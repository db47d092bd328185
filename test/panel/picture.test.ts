import { expect, test } from 'vitest';
import { needsShared, hasShared } from '../support/shared';
import { findFlaws } from './flaws';
import { manyCtes, Project, tpcdsProjects } from './project';
import { HOSTILE, HOSTILE_NAMES, REVENUE, SCRIPT } from './samples';
import { describePanel } from './support';

describePanel('the picture', ({ open }) => {
  test('opens compact, with a card for each step and its clauses and joins in brief', async () => {
    const panel = await open(REVENUE);
    const texts = (name: string) => panel.card(name).locator('.row text').allTextContents();
    expect(await panel.names('.card:not(.nested)')).toEqual([
      'Result',
      'paid',
      'regions',
      'shop.customers',
      'shop.orders',
      'shop.payments',
      'shop.staff',
    ]);
    expect(await panel.names('.column')).toEqual([]);
    expect(await texts('paid')).toEqual(
      expect.arrayContaining(['LEFT', 'payments', 'order_id = id', 'WHERE', "o.status = 'paid'", 'GROUP BY']),
    );
    expect(await panel.card('paid').locator('use[href="#icon-join-left"]').count()).toBe(1);
    expect(await texts('regions')).toContain('DISTINCT');
    expect(await texts('Result')).toEqual(expect.arrayContaining(['INNER', 'WINDOW', 'LIMIT', '10']));
    const icons = ['shop.orders', 'paid', 'from shop.staff', 'Result'].map((name) =>
      panel.card(name).locator('.header > use').getAttribute('href'),
    );
    expect(new Set(await Promise.all(icons)).size).toBe(4);
  });

  test('flows down in a narrow pane and right in a wide one, with a switch', async () => {
    const panel = await open(REVENUE, { width: 700 });
    const flow = async () => {
      const [from, to] = [await panel.card('paid').boundingBox(), await panel.card('Result').boundingBox()];
      return to!.x >= from!.x + from!.width ? 'right' : to!.y >= from!.y + from!.height ? 'down' : 'neither';
    };
    expect(await flow()).toBe('down');
    await panel.page.setViewportSize({ width: 1400, height: 900 });
    await expect.poll(flow).toBe('right');
    await panel.click('direction');
    expect(await flow()).toBe('down');
  });

  test('a subquery sits in its owner and folds; an import CTE folds into its source', async () => {
    const panel = await open(REVENUE);
    const subquery = panel.card('from shop.staff');
    const [inner, outer] = [(await subquery.boundingBox())!, (await panel.card('paid').boundingBox())!];
    expect([inner.x > outer.x, inner.y > outer.y, inner.y + inner.height < outer.y + outer.height]).toEqual([
      true,
      true,
      true,
    ]);
    expect(await subquery.locator('.clause').count()).toBe(1);
    await panel.click(panel.action('fold', subquery));
    expect(await subquery.locator('.clause').count()).toBe(0);
    await panel.click('options', 'foldImports');
    expect(await panel.card('orders').count()).toBe(1);
  });

  test('columns are marked by how they are made', async () => {
    const panel = await open(
      'select a.id, a.x as y, a.x + 1 as z, sum(a.n) as total, vague from a, b group by 1, 2, 3, 5',
    );
    await panel.click(panel.action('columns', panel.card('Result')));
    const labels = await panel
      .card('Result')
      .locator('.column')
      .evaluateAll((rows) => rows.map((row) => row.ariaLabel));
    expect(labels).toEqual(
      ['id, copied', 'y, renamed', 'z, computed', 'total, aggregated', 'vague, uncertain'].map(
        (label) => `${label}, in Result`,
      ),
    );
  });

  test('a wide table shows the columns in use and a count of the rest', async () => {
    const names = Array.from({ length: 300 }, (_, index) => `c${index}`);
    const panel = await open(
      `--- q.sql\nselect ${names.slice(100, 130).join(', ')} from wide\n--- t.sql\ncreate table wide (${names.join(' int, ')} int)`,
    );
    await panel.click(panel.action('columns', panel.card('wide')));
    expect(await panel.names('.column')).toEqual(names.slice(100, 130));
    await panel.click('fit', panel.card('wide').locator('.more text', { hasText: '270 more' }));
    expect(await panel.names('.column')).toHaveLength(300);
  });

  test('a column lights its path, solid for values and dashed for what chose the rows', async () => {
    const panel = await open(REVENUE);
    await panel.click('expand-all', panel.column('paid', 'amount'));
    expect(await panel.names('.column.lit:not(.chooser)')).toEqual(['amount', 'amount', 'cents', 'place']);
    expect(await panel.names('.column.chooser')).toEqual(expect.arrayContaining(['status', 'order_id', 'active']));
    expect(await panel.names('.card.dimmed')).toEqual(['regions', 'shop.customers']);
    const dashes = () =>
      panel.page
        .locator('.line.lit .stroke')
        .evaluateAll((lines) => [...new Set(lines.map((line) => getComputedStyle(line).strokeDasharray))].sort());
    expect(await dashes()).toEqual(['5px, 4px', 'none']);
    await panel.click('row-sources');
    expect(await dashes()).toEqual(['none']);
    expect(await panel.names('.card.lit')).toEqual(['Result', 'paid', 'shop.payments']);
  });

  test('a path can be drawn alone, and the rest comes back with the selection cleared', async () => {
    const panel = await open(REVENUE, { width: 700 });
    await panel.search('amount');
    await panel.click('path-only');
    expect(await panel.names('.card')).toEqual(['Result', 'paid', 'shop.payments']);
    expect(await panel.card('Result').locator('.input').last().textContent()).toContain('regions');
    await panel.click('row-sources');
    expect(await panel.page.locator('.input, .clause').count()).toBe(0);
    expect(await panel.page.evaluate(findFlaws, true)).toEqual([]);
    await panel.press('Escape', 'Escape');
    expect(await panel.names('.card')).toContain('regions');
  });

  test('the details give each step formatted, and a searchable table with distances', async () => {
    const panel = await open(
      REVENUE.replace('sum(p.cents) / 100', "sum(case when p.kind = 'refund' then -p.cents else p.cents end)"),
    );
    await panel.search('amount');
    expect(await panel.page.locator('.steps .sql').first().textContent()).toMatch(/^sum\(\n {2}case\n {4}when p\.kind/);
    await panel.click('tab-table');
    await panel.action('filter').fill('cents');
    expect(await panel.page.locator('.details tbody td').allTextContents()).toEqual([
      'cents',
      'shop.payments',
      'aggregated',
      '2 up',
    ]);
    await panel.click(panel.page.locator('.details tbody button'));
    expect(await panel.names('.column.selected')).toEqual(['cents']);
  });

  test('a script shows each statement between its tables, and can bridge temporary ones', async () => {
    const panel = await open(SCRIPT);
    await panel.click('view-script');
    const reads = async () =>
      (await panel.page.locator('.edge > title').allTextContents())
        .filter((title) => title.includes('→ INSERT'))
        .map((title) => title.split(' →')[0]);
    expect((await panel.names('.card')).filter((name) => name === 'INSERT')).toHaveLength(2);
    expect(await reads()).toEqual(['recent', 'shop.customers', 'shop.archive']);
    await panel.click('options', 'temporaryTables');
    expect(await panel.card('recent').count()).toBe(0);
    expect(await reads()).toContain('CREATE TABLE');
    await panel.card('INSERT').last().locator('.name').dblclick();
    await expect.poll(() => panel.names('.card')).not.toContain('shop.customers');
    await panel.action('statement').selectOption({ index: 1 });
    await expect.poll(() => panel.names('.card')).toContain('shop.customers');
  });

  test('a gap is drawn where it is, and an empty panel says why', async () => {
    const panel = await open(
      `--- models/a.sql\nselect id, {{ missing_package.pivot('x') }} as y from {{ ref('b') }}\n--- models/b.sql\nselect 1 as id`,
    );
    expect(await panel.card('a').locator('.gap title').textContent()).toContain('missing_package');
    await panel.turnTo(new Project('--- empty.sql\n-- nothing yet'));
    expect(await panel.page.locator('.empty h2').textContent()).toBe(panel.project.view().empty!.message);
  });

  test('names stay text on cards, in details and in search', async () => {
    const panel = await open(HOSTILE);
    await panel.click('expand-all');
    for (const name of HOSTILE_NAMES) {
      await panel.search(name);
      expect(await panel.page.locator('.details h2').textContent()).toContain(name);
    }
    expect(await panel.page.locator('img, a, b, script:not([src])').count()).toBe(0);
  });

  test('takes its colours from the theme, and outlines cards in high contrast', async () => {
    const panel = await open(REVENUE);
    await panel.page.evaluate(() => {
      document.documentElement.style.setProperty('--vscode-editor-foreground', 'rgb(1, 2, 3)');
      document.documentElement.style.setProperty('--vscode-contrastBorder', 'rgb(4, 5, 6)');
      document.body.classList.add('vscode-high-contrast');
    });
    expect(
      await panel
        .card('paid')
        .locator('.name')
        .evaluate((name) => getComputedStyle(name).fill),
    ).toBe('rgb(1, 2, 3)');
    expect(
      await panel
        .card('paid')
        .locator('.outline')
        .evaluate((box) => getComputedStyle(box).stroke),
    ).toBe('rgb(4, 5, 6)');
  });

  test('the checks for flaws find each kind', async () => {
    const panel = await open(REVENUE);
    expect(await panel.page.evaluate(findFlaws, true)).toEqual([]);
    await panel.card('paid').evaluate((card) => {
      card.querySelector('.clause text')!.textContent =
        'a label that is far too long for its card, whatever its font may be';
      card.querySelector('.name')!.textContent = 'cut…';
      card.querySelector('.header > title')!.remove();
      card.querySelector('.body')!.setAttribute('height', '2000');
      card.querySelector('.body')!.setAttribute('x', '-200');
      card.querySelector('.body')!.setAttribute('y', '-1000');
    });
    const kinds = (await panel.page.evaluate(findFlaws, true)).map((flaw) => flaw.split(':')[0]);
    expect(new Set(kinds)).toEqual(new Set(['overlap', 'overflow', 'no tooltip', 'line through', 'collision']));
  });

  test.each([700, 1400])('200 CTEs have no flaw in a pane %i pixels wide', async (width) => {
    const panel = await open(manyCtes(200), { width });
    expect((await panel.names('.card')).length).toBeGreaterThan(200);
    expect(await panel.page.evaluate(findFlaws, true)).toEqual([]);
  });

  test.skipIf(!hasShared).each([700, 1400])(
    needsShared('TPC-DS has no flaw in a pane %i pixels wide, compact or expanded'),
    async (width) => {
      const panel = await open('select 1', { width });
      const projects = tpcdsProjects();
      const flaws: string[] = [];
      await panel.page.locator('.canvas').focus();
      for (const [name, project] of projects) {
        await panel.turnTo(project);
        if ((await panel.zoom()) < 72) flaws.push(`${name} opens too small to read`);
        flaws.push(...(await panel.page.evaluate(findFlaws, true)).map((flaw) => `${name} compact, ${flaw}`));
        await panel.press('e');
        flaws.push(...(await panel.page.evaluate(findFlaws, false)).map((flaw) => `${name} expanded, ${flaw}`));
        if ((await panel.page.locator('.column').count()) === 0) flaws.push(`${name} shows no columns`);
      }
      expect(projects).toHaveLength(99);
      expect(flaws).toEqual([]);
    },
    300_000,
  );
});
