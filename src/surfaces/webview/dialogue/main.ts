// The page that shows a recalled passage in its dialogue.
import { TO_DIALOGUE, type ShownTurn } from '../../../recall/page-message';
import { aside, html, update } from '../dom';
import { HOST, listen } from '../host';
import { dateAndTime, messageElements } from './messages';

function turnElement({ number, at, messages }: ShownTurn): HTMLElement {
  return html(
    'section',
    { 'aria-label': `Turn ${number}`, id: `turn-${number}` },
    html('h2', {}, `Turn ${number} `, html('span', { class: 'quiet' }, at !== null && dateAndTime(at))),
    ...messageElements(messages),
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
