import type { Selection } from '../../src/picture/display';
import { type Look, VERDICTS } from '../../src/picture/vocabulary';
import type { Card, Fact } from '../../src/protocol/views';
import { choose, clearSelection, reveal } from '../actions';
import { button, type Content, element, glyph } from '../dom';
import type { Panel } from '../panel';

export function heading(panel: Panel, look: Look, name: string, caption: readonly (string | undefined)[]): HTMLElement {
  return element(
    'header',
    {},
    glyph(look.icon, `hue-${look.hue}`),
    element('h2', {}, name),
    element('span', { class: 'quiet' }, caption.filter(Boolean).join(' · ')),
    button({ action: 'close-details', title: 'Close details', icon: 'close' }, () => {
      panel.canvas.svg.focus();
      if (panel.selection?.type === 'column') panel.update({ details: false });
      else clearSelection(panel);
    }),
  );
}

/** Nothing at all when it would be empty. */
export function section(title: string, ...content: Content[]): Content {
  return content.some(Boolean) && element('section', {}, element('h3', {}, title), ...content);
}

export function link(panel: Panel, text: string, selection: Selection): HTMLElement {
  return button({ action: `choose-${selection.id}`, title: text, text, className: 'link' }, () =>
    choose(panel, selection),
  );
}

export function marks({ verdict, badges = [] }: Pick<Card, 'verdict' | 'badges'>): Content {
  const look = verdict && VERDICTS[verdict];
  const lines = [
    look && element('p', {}, glyph(look.icon, `hue-${look.hue}`), element('strong', {}, look.label)),
    ...badges.map(({ text, tooltip }) =>
      element(
        'p',
        {},
        glyph('tag', 'hue-orange'),
        element('span', {}, text, tooltip && element('span', { class: 'quiet' }, ` ${tooltip}`)),
      ),
    ),
  ];
  return lines.some(Boolean) && element('div', { class: 'marks' }, ...lines);
}

export function factList(panel: Panel, facts: readonly Fact[] = []): Content {
  const rows = facts.flatMap((fact, index) => [
    element('dt', {}, fact.label),
    element('dd', {}, factValue(panel, fact, index)),
  ]);
  return facts.length > 0 && element('dl', {}, ...rows);
}

function factValue(panel: Panel, { value, url, location }: Fact, index: number): Content {
  const options = { action: `fact-${index}`, text: value, className: 'link' };
  if (url && /^https?:\/\//i.test(url)) {
    return button({ ...options, title: url }, () => panel.host.post({ type: 'openUrl', url }));
  }
  if (location && panel.host.isEditor)
    return button({ ...options, title: 'Show the source' }, () => reveal(panel, location));
  return value;
}
