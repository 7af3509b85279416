// Builds DOM and SVG elements, and the parts that the pages share.
/** A string becomes a text node. Nothing in a page is ever parsed as HTML. */
type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number>;

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

/** What each element was last given, before the reader unfolded any of it. */
const GIVEN = new WeakMap<Element, Node[]>();

/** Replaces the content where it differs. A `data-fold` that was open stays so, and the focus stays with its `data-key`. */
export function update(parent: Element, ...children: Child[]): void {
  const fresh = children.filter(isShown).map((child) => (typeof child === 'string' ? new Text(child) : child));
  const old = GIVEN.get(parent) ?? [...parent.childNodes];
  if (fresh.length === old.length && fresh.every((node, index) => node.isEqualNode(old[index] ?? null))) return;
  GIVEN.set(
    parent,
    fresh.map((node) => node.cloneNode(true)),
  );
  const focused = parent.contains(document.activeElement) ? document.activeElement?.getAttribute('data-key') : null;
  const unfolded = new Set(
    [...parent.querySelectorAll<HTMLElement>('details[open]')].map(({ dataset }) => dataset.fold),
  );
  parent.replaceChildren(...fresh);
  for (const fold of parent.querySelectorAll<HTMLDetailsElement>('details[data-fold]'))
    fold.open ||= unfolded.has(fold.dataset.fold);
  if (!focused) return;
  const keyed = [...parent.querySelectorAll<HTMLElement>('[data-key]')];
  keyed.find(({ dataset }) => dataset.key === focused)?.focus({ preventScroll: true });
}

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  setAttributes(element, attributes);
  element.append(...children.filter(isShown));
  return element;
}

function isShown(child: Child): child is Node | string {
  return Boolean(child);
}

/** A bar beside a figure that says the same, so screen readers skip it. */
export function bar(fraction: number, tone = ''): HTMLElement {
  const filled = html('span', { class: tone });
  // The policy forbids a style attribute, but not this.
  filled.style.width = `${100 * fraction}%`;
  return html('span', { class: 'bar', 'aria-hidden': 'true' }, filled);
}

export function section(title: string, ...content: Node[]): HTMLElement {
  return html('section', { 'aria-label': title }, html('h2', {}, title), ...content);
}

export function aside(text: string): HTMLElement {
  return html('p', { class: 'quiet' }, text);
}
