// The page that shows a recalled passage in its dialogue.
import { counted } from '../../../base/text';
import { TO_DIALOGUE, type Excerpt, type ShownMessage } from '../../../recall/page-message';
import { aside, html, update } from '../dom';
import { HOST, listen } from '../host';

type ShownTurn = Excerpt['turns'][number];

function messageElement({ speaker, kind, before, marked, after }: ShownMessage): HTMLElement {
  const mark = marked && html('mark', { tabindex: -1 }, marked);
  return html('article', { class: kind }, html('h3', {}, speaker), html('blockquote', {}, before, mark, after));
}

/** What was run between two things that were said is folded away, unless it holds the mark. */
function runElement(run: ShownMessage[]): HTMLElement {
  const isOpen = run.some(({ marked }) => marked);
  const summary = html('summary', {}, counted(run.length, 'tool call'));
  return html('details', isOpen ? { open: '' } : {}, summary, ...run.map(messageElement));
}

function turnElement({ number, at, messages }: ShownTurn): HTMLElement {
  const groups: (ShownMessage | ShownMessage[])[] = [];
  for (const message of messages) {
    const last = groups.at(-1);
    if (message.kind !== 'operation') groups.push(message);
    else if (Array.isArray(last)) last.push(message);
    else groups.push([message]);
  }
  const time = at !== null && new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return html(
    'section',
    { 'aria-label': `Turn ${number}`, id: `turn-${number}` },
    html('h2', {}, `Turn ${number} `, html('span', { class: 'quiet' }, time)),
    ...groups.map((group) => (Array.isArray(group) ? runElement(group) : messageElement(group))),
  );
}

/** The turn to stay at, while more turns are on their way. */
let stayAt: number | undefined;

function moreButton(type: 'earlier' | 'later', title: string, edge: ShownTurn | undefined): HTMLElement {
  const button = html('button', { class: 'action', 'data-key': type }, title);
  button.addEventListener('click', () => {
    stayAt = edge?.number;
    HOST.postMessage({ type });
  });
  return button;
}

const main = document.body.appendChild(html('main', { class: 'dialogue' }));

listen(TO_DIALOGUE, ({ sessionId, title, turns, hasEarlier, hasLater }) => {
  update(
    main,
    html('header', {}, html('h1', {}, title), aside(`Quoted from session ${sessionId}, with secrets removed.`)),
    hasEarlier && moreButton('earlier', 'Show Earlier Turns', turns[0]),
    ...turns.map(turnElement),
    hasLater && moreButton('later', 'Show Later Turns', turns.at(-1)),
  );
  const mark = stayAt === undefined ? main.querySelector('mark') : null;
  (mark ?? document.getElementById(`turn-${stayAt}`))?.scrollIntoView({ block: 'center' });
  mark?.focus({ preventScroll: true });
  stayAt = undefined;
});
