import type { Selection } from '../src/picture/display';
import { fullName } from '../src/picture/graph';
import { DERIVATIONS, type Look, lookOf } from '../src/picture/vocabulary';
import type { Card } from '../src/protocol/views';
import { chooseWithinGroups } from './actions';
import { element, fill, glyph } from './dom';
import type { Panel } from './panel';

interface Match {
  readonly selection: Selection;
  readonly card: Card;
  readonly name: string;
  readonly place: string;
  readonly look: Look;
  readonly rank: number;
}

const MOST_MATCHES = 50;

/** Finds cards and columns by name or tag, also those that are folded away or in a closed group. */
export function createSearch(panel: Panel): { element: HTMLElement; open(): void } {
  const input = element('input', {
    type: 'text',
    role: 'combobox',
    placeholder: 'Find a table, CTE, column or tag',
    'aria-label': 'Search',
    'aria-controls': 'matches',
    'aria-expanded': true,
    spellcheck: false,
  });
  const list = element('ul', { id: 'matches', role: 'listbox', 'aria-label': 'Matches' });
  const note = element('p', { class: 'quiet', role: 'status' });
  const box = element('div', { class: 'search floating', hidden: '' }, input, list, note);
  let matches: Match[] = [];
  let active = 0;

  const draw = (): void => {
    const options = matches.slice(0, MOST_MATCHES).map((match, index) => {
      const option = element(
        'li',
        {
          id: `match-${index}`,
          role: 'option',
          'aria-selected': index === active,
          title: `${match.name}, ${match.place}`,
        },
        glyph(match.look.icon, `hue-${match.look.hue}`),
        element('span', {}, match.name),
        element('span', { class: 'quiet' }, match.place),
      );
      option.addEventListener('click', () => accept(match));
      return option;
    });
    fill(list, options);
    options[active]?.scrollIntoView({ block: 'nearest' });
    input.setAttribute('aria-activedescendant', options[active]?.id ?? '');
    const left = matches.length - options.length;
    note.textContent = left > 0 ? `${left} more` : input.value.trim() && matches.length === 0 ? 'No match' : '';
  };
  const accept = (match: Match | undefined): void => {
    panel.canvas.svg.focus();
    if (match) chooseWithinGroups(panel, match.card, match.selection);
  };
  const search = (): void => {
    [matches, active] = [findMatches(panel, input.value.trim().toLowerCase()), 0];
    draw();
  };

  input.addEventListener('input', search);
  input.addEventListener('blur', () => (box.hidden = true));
  list.addEventListener('mousedown', (event) => event.preventDefault());
  input.addEventListener('keydown', (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const count = Math.min(matches.length, MOST_MATCHES);
    if (event.key === 'Enter' || event.key === 'Escape') accept(event.key === 'Enter' ? matches[active] : undefined);
    if (!by || count === 0) return;
    event.preventDefault();
    active = (active + by + count) % count;
    draw();
  });
  return {
    element: box,
    open() {
      box.hidden = false;
      input.focus();
      input.select();
      search();
    },
  };
}

function findMatches({ graph, view }: Panel, query: string): Match[] {
  if (query === '') return [];
  const rankOf = (name: string, also: readonly string[]): number => {
    const text = name.toLowerCase();
    if (text.includes(query)) return text === query ? 0 : text.startsWith(query) ? 1 : 2;
    return also.some((other) => other.toLowerCase().includes(query)) ? 3 : Infinity;
  };
  const tagsOf = ({ badges = [] }: Pick<Card, 'badges'>): string[] => badges.map((badge) => badge.text);
  const matches: Match[] = [];
  for (const card of [...graph.cards.values(), ...[...graph.groups.values()].flatMap((group) => group.members)]) {
    const [look, place] = [lookOf(card.kind), fullName(graph, card)];
    const aliases = graph.outputs.get(card.id)?.flatMap((edge) => edge.alias ?? []) ?? [];
    const rank = rankOf(card.name, [...aliases, ...tagsOf(card)]);
    matches.push({ selection: { type: 'card', id: card.id }, card, name: place, place: look.label, look, rank });
    for (const column of card.columns) {
      const { id, name, derivation } = column;
      const also = [...tagsOf(column), ...(query.includes('.') ? [`${card.name}.${name}`] : [])];
      // The reader most often starts from a column of the result.
      const rank = rankOf(name, also) + (card.id === view.anchor ? 0.1 : 0.2);
      matches.push({ selection: { type: 'column', id }, card, name, place, look: DERIVATIONS[derivation], rank });
    }
  }
  return matches.filter((match) => match.rank < Infinity).sort((a, b) => a.rank - b.rank);
}
