import { element, glyph } from './dom';

export interface MenuItem {
  readonly action: string;
  readonly text: string;
  /** Present on a switch, or on one of several choices. */
  readonly checked?: boolean;
  readonly isChoice?: boolean;
  readonly run: () => void;
}

/** Opens a menu under its button. A string is a heading. */
export function openMenu(opener: HTMLElement, items: readonly (MenuItem | string)[]): void {
  const menu = element('div', { class: 'menu', role: 'menu', popover: 'auto', 'aria-label': opener.title });
  const close = (): void => {
    menu.remove();
    document.querySelector<HTMLElement>(`button[data-action="${opener.dataset.action}"]`)?.focus();
  };
  const entries = items.map((item) => {
    if (typeof item === 'string') return element('div', { class: 'heading', role: 'presentation' }, item);
    const role = item.checked === undefined ? 'menuitem' : item.isChoice ? 'menuitemradio' : 'menuitemcheckbox';
    const attributes = { role, 'aria-checked': item.checked, 'data-action': item.action, tabindex: -1 };
    const entry = element('button', attributes, glyph('check'), item.text);
    entry.addEventListener('click', () => {
      close();
      item.run();
    });
    return entry;
  });
  menu.append(...entries);
  const buttons = [...menu.querySelectorAll('button')];
  menu.addEventListener('toggle', () => menu.matches(':popover-open') || menu.remove());
  menu.addEventListener('keydown', (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const current = buttons.findIndex((entry) => entry === document.activeElement);
    if (by) buttons.at((current + by) % buttons.length)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    event.preventDefault();
  });
  const { bottom, right } = opener.getBoundingClientRect();
  menu.style.top = `${bottom + 4}px`;
  menu.style.right = `${Math.max(4, innerWidth - right)}px`;
  document.body.append(menu);
  menu.showPopover();
  buttons[0]?.focus();
}
