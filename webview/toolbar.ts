import { lookOf } from '../src/picture/vocabulary';
import type { ViewKind } from '../src/protocol/views';
import { DEFAULT_DEPTH } from '../src/protocol/views-messages';
import * as actions from './actions';
import { button, type Content, element, fill } from './dom';
import { type MenuItem, openMenu } from './menu';
import type { Panel } from './panel';
import { FORMATS, save } from './save';
import { toggled } from './state';

const TABS: Readonly<Record<ViewKind, readonly [text: string, title: string]>> = {
  query: ['Query', 'The steps of one query'],
  script: ['Script', "The file's statements, between their tables"],
  pipeline: ['Pipeline', 'What feeds this file and what it feeds'],
};
const DEPTHS = [1, 2, 3, 5, 10];

export function createToolbar(panel: Panel, openSearch: () => void): HTMLElement {
  const toolbar = element('header', { class: 'toolbar', role: 'toolbar', 'aria-label': 'Lineage' });
  let drawn = '';
  panel.onChange.push(() => {
    const { view, state, flow, history } = panel;
    const { whole, impact, depth } = state.request ?? {};
    // Left alone where possible, so that a redraw does not take a button from under the pointer.
    const statements = view.statements?.map(({ label }) => label);
    const shown = [view.kind, view.title, view.statement, statements, state.pinned, flow, history.length];
    const signature = JSON.stringify([...shown, whole, impact, depth, view.cards.length > 0]);
    if (signature !== drawn)
      fill(toolbar, [...navigation(panel), element('div', { class: 'tools' }, ...tools(panel, openSearch))]);
    drawn = signature;
  });
  return toolbar;
}

function navigation(panel: Panel): Content[] {
  const { view } = panel;
  const title = element('h1', { title: view.title }, view.title);
  if (!panel.host.isEditor) return [title];
  const hasScript = view.kind === 'script' || (view.statements?.length ?? 0) > 1;
  const tabs = (['query', 'script', 'pipeline'] as const)
    .filter((kind) => kind !== 'script' || hasScript)
    .map((kind) =>
      button({ action: `view-${kind}`, text: TABS[kind][0], title: TABS[kind][1], pressed: kind === view.kind }, () => {
        const anchored = view.cards.find((card) => card.id === view.anchor)?.query;
        const subject = view.kind === 'pipeline' && anchored ? anchored : { uri: panel.state.request?.uri };
        if (kind !== view.kind) actions.visit(panel, { kind, ...subject });
      }),
    );
  return [
    panel.history.length > 0 &&
      button({ action: 'back', title: 'Back (Backspace)', icon: 'arrow-left' }, () => actions.goBack(panel)),
    element('div', { class: 'tabs', role: 'group', 'aria-label': 'View' }, ...tabs),
    view.kind === 'query' && hasScript ? statementPicker(panel) : title,
    view.kind === 'pipeline' && element('div', { class: 'tools' }, ...pipelineControls(panel)),
  ];
}

function statementPicker(panel: Panel): HTMLElement {
  const labels = (panel.view.statements ?? []).map(({ label }, index) => `${index + 1}. ${label}`);
  return picker('statement', 'Statement', labels, panel.view.statement ?? 0, (statement) => {
    actions.refine(panel, { statement, position: undefined });
    actions.reveal(panel, panel.view.statements?.[statement]?.location);
  });
}

function pipelineControls(panel: Panel): Content[] {
  const { whole, impact = false, depth } = panel.state.request ?? {};
  const labels = [...DEPTHS.map((hops) => (hops === 1 ? '1 hop' : `${hops} hops`)), 'Whole pipeline'];
  const current = whole ? DEPTHS.length : DEPTHS.findLastIndex((hops) => hops <= (depth ?? DEFAULT_DEPTH));
  return [
    picker('depth', 'How much to show', labels, current, (index) =>
      actions.refine(panel, { depth: DEPTHS[index], whole: index === DEPTHS.length || undefined, expanded: undefined }),
    ),
    button({ action: 'impact', text: 'Impact', title: 'Mark what your changes affect', pressed: impact }, () =>
      actions.refine(panel, { impact: !impact }),
    ),
  ];
}

function picker(
  action: string,
  title: string,
  labels: string[],
  current: number,
  pick: (index: number) => void,
): HTMLElement {
  const select = element('select', { 'data-action': action, 'aria-label': title, title });
  for (const label of labels) select.add(new Option(label));
  select.selectedIndex = current;
  select.addEventListener('change', () => pick(select.selectedIndex));
  return select;
}

function tools(panel: Panel, openSearch: () => void): Content[] {
  const { pinned } = panel.state;
  const disabled = panel.view.cards.length === 0;
  const turned = panel.flow === 'right' ? 'top to bottom' : 'left to right';
  const exports = FORMATS.filter(({ format }) => panel.host.isEditor || format !== 'html').map(
    ({ format, text }): MenuItem => ({ action: `export-${format}`, text, run: () => void save(panel, format) }),
  );
  const pinTitle = pinned ? 'Unpin, and follow the active editor' : 'Pin to this file';
  return [
    button({ action: 'search', title: 'Search (/)', icon: 'search', disabled }, openSearch),
    button({ action: 'expand-all', title: 'Expand all (E)', icon: 'expand-all', disabled }, () =>
      actions.expandAll(panel),
    ),
    button({ action: 'collapse-all', title: 'Collapse all (C)', icon: 'collapse-all', disabled }, () =>
      actions.collapseAll(panel),
    ),
    button(
      {
        action: 'direction',
        title: `Flow ${turned} (D)`,
        icon: panel.flow === 'right' ? 'arrow-down' : 'arrow-right',
        disabled,
      },
      () => actions.turn(panel),
    ),
    button({ action: 'options', title: 'What to show', icon: 'settings' }, (opener) =>
      openMenu(opener, options(panel)),
    ),
    button({ action: 'export', title: 'Export', icon: 'desktop-download', disabled }, (opener) =>
      openMenu(opener, exports),
    ),
    panel.host.isEditor &&
      button({ action: 'pin', title: pinTitle, icon: pinned ? 'pinned' : 'pin', pressed: pinned }, () => {
        panel.host.post({ type: 'pin', pinned: !pinned });
        panel.update({ pinned: !pinned });
      }),
  ];
}

function options(panel: Panel): (MenuItem | string)[] {
  const { display, view, state } = panel;
  const toggle = (name: 'foldImports' | 'rowSources' | 'temporaryTables' | 'viewsOnly', text: string): MenuItem => ({
    action: name,
    text,
    checked: display[name],
    run: () => panel.setDisplay({ [name]: !display[name] }),
  });
  const common = [
    toggle('rowSources', 'Filters and joins in column paths'),
    {
      action: 'minimap',
      text: 'Minimap',
      checked: state.minimap,
      run: () => panel.update({ minimap: !state.minimap }),
    },
  ];
  if (view.kind === 'query') return [toggle('foldImports', 'Fold import CTEs into their source'), ...common];
  if (view.kind === 'script') return [toggle('temporaryTables', 'Temporary tables'), ...common];
  return [toggle('viewsOnly', 'View dependencies only'), ...common, ...groupings(panel), ...kindFilters(panel)];
}

function groupings(panel: Panel): (MenuItem | string)[] {
  const choices = { auto: 'Folder, when large', folder: 'Folder', schema: 'Schema', none: 'Nothing' };
  const items = (Object.keys(choices) as (keyof typeof choices)[]).map((groupBy) => ({
    action: `group-${groupBy}`,
    text: choices[groupBy],
    checked: panel.display.groupBy === groupBy,
    isChoice: true,
    run: () => {
      panel.setDisplay({ groupBy, openGroups: [] });
      panel.reframe();
    },
  }));
  return ['Group by', ...items];
}

function kindFilters(panel: Panel): (MenuItem | string)[] {
  const { hiddenKinds } = panel.display;
  const items = [...new Set(panel.view.cards.map((card) => card.kind))].sort().map((kind) => ({
    action: `kind-${kind}`,
    text: lookOf(kind).label,
    checked: !hiddenKinds.includes(kind),
    run: () => panel.setDisplay({ hiddenKinds: toggled(hiddenKinds, kind) }),
  }));
  return items.length > 0 ? ['Kinds', ...items] : [];
}
