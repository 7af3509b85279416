// Draws what was said and run in a turn.
import { counted } from '../../../base/text';
import type { ShownMessage } from '../../../recall/page-message';
import { html } from '../dom';

export function messageElements(messages: ShownMessage[]): HTMLElement[] {
  const groups: (ShownMessage | ShownMessage[])[] = [];
  for (const message of messages) {
    const last = groups.at(-1);
    if (message.kind !== 'operation') groups.push(message);
    else if (Array.isArray(last)) last.push(message);
    else groups.push([message]);
  }
  return groups.map((group) => (Array.isArray(group) ? runElement(group) : messageElement(group)));
}

function messageElement({ speaker, at, kind, before, marked, after }: ShownMessage): HTMLElement {
  const mark = marked && html('mark', { tabindex: -1 }, marked);
  const words = html('blockquote', {}, before, mark, after);
  return html('article', { class: kind, 'data-at': at ?? '' }, html('h3', {}, speaker), words);
}

/** What was run between two things that were said is folded away, unless it holds the mark. */
function runElement(run: ShownMessage[]): HTMLElement {
  const isOpen = run.some(({ marked }) => marked);
  const at = run[0]?.at ?? '';
  // Some agents record no times, or one for a whole turn.
  const fold = `${at} ${run[0]?.before.slice(0, 80)}`;
  const summary = html('summary', {}, counted(run.length, 'tool call'));
  return html(
    'details',
    { 'data-at': at, 'data-fold': fold, ...(isOpen && { open: '' }) },
    summary,
    ...run.map(messageElement),
  );
}

export function dateAndTime(at: number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
