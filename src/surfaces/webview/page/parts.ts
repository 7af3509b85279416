import { html } from './dom';

export interface Figure {
  label: string;
  figure: string;
  detail: string;
}

export function figureCards(figures: Figure[]): HTMLElement {
  const card = ({ label, figure, detail }: Figure): HTMLElement =>
    html(
      'div',
      {},
      html('dt', {}, label),
      html('dd', { class: 'figure' }, figure),
      html('dd', { class: 'quiet' }, detail),
    );
  return html('dl', { class: 'cards' }, ...figures.map(card));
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
