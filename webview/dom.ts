import { icon, type IconName } from '../src/picture/icons';
import { type Attributes, type Shape, shape } from '../src/picture/shape';

// Nothing in the panel parses markup, so a name can only ever be text.

export type Content = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...content: Content[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  setAttributes(node, attributes);
  fill(node, content);
  return node;
}

export function toSvg({ tag, attributes, children }: Shape): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  setAttributes(node, attributes);
  for (const child of children) node.append(typeof child === 'string' ? child : toSvg(child));
  return node;
}

/** Replaces an element's content. If the focus was in it, it goes to the new control with the same `data-action`. */
export function fill(node: Element, content: readonly Content[]): void {
  const focused = document.activeElement;
  const action = focused instanceof HTMLElement && node.contains(focused) ? focused.dataset.action : undefined;
  node.replaceChildren(...content.filter((part) => part !== false && part !== undefined));
  if (action) node.querySelector<HTMLElement>(`[data-action="${CSS.escape(action)}"]`)?.focus({ preventScroll: true });
}

export function glyph(name: IconName, className = ''): SVGElement {
  return toSvg(
    shape('svg', { class: `glyph ${className}`, viewBox: '0 0 16 16', 'aria-hidden': true }, icon(name, 0, 0, 16)),
  );
}

interface ButtonOptions {
  readonly action: string;
  readonly title: string;
  readonly icon?: IconName;
  readonly text?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly className?: string;
}

export function button(options: ButtonOptions, onClick: (button: HTMLButtonElement) => void): HTMLButtonElement {
  const { action, title, text, pressed, className } = options;
  const node = element(
    'button',
    { 'data-action': action, title, class: className, 'aria-label': text ? undefined : title, 'aria-pressed': pressed },
    options.icon && glyph(options.icon),
    text && element('span', {}, text),
  );
  node.disabled = options.disabled ?? false;
  node.addEventListener('click', () => onClick(node));
  return node;
}

function setAttributes(node: Element, attributes: Attributes): void {
  for (const name in attributes) if (attributes[name] !== undefined) node.setAttribute(name, String(attributes[name]));
}
