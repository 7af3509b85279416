// The parts of a session's page that are words and buttons.
import { counted } from '../../../base/text';
import type { Timeline } from '../../../timeline/messages';
import { shortCount } from '../../../timeline/wording';
import { dateAndTime } from '../dialogue/messages';
import { aside, bar, html } from '../dom';
import { markIcon } from './chart';
import type { Answer, Button, Guide, List, Path, Row, SessionPage, Step } from './messages';

type Look = 'action' | 'action secondary' | 'link';

const EVENTS_LISTED = 30;
const IN_SIGHT = 3;

/** The buttons of one place share keys, so the focus stays there when a step gives way to the next. */
function buttons(all: Button[], look: Look, place: string, isFirstPrimary = false): HTMLElement | false {
  const button = ({ id, title }: Button, index: number): HTMLElement =>
    html(
      'button',
      { class: index === 0 && isFirstPrimary ? 'action' : look, 'data-press': id, 'data-key': index ? id : place },
      title,
    );
  return all.length > 0 && html('div', { class: 'buttons' }, ...all.map(button));
}

function rows(all: Row[]): HTMLElement | false {
  const row = ({ text, note, buttons: own }: Row): HTMLElement =>
    html(
      'li',
      {},
      text && html('p', {}, text),
      html('div', { class: 'buttons' }, aside(note), buttons(own, 'link', `${note} ${text}`)),
    );
  return all.length > 0 && html('ul', { class: 'entries' }, ...all.map(row));
}

/** The rest of the list is folded away, so that what follows it stays in sight. */
function firstFew<Item>(items: Item[], noun: string, draw: (some: Item[]) => HTMLElement | false): (Node | false)[] {
  const rest = items.slice(IN_SIGHT);
  const summary = html('summary', { 'data-key': `more ${noun}` }, counted(rest.length, `more ${noun}`));
  return [
    items.length > 0 && draw(items.slice(0, IN_SIGHT)),
    rest.length > 0 && html('details', { 'data-fold': noun }, summary, draw(rest)),
  ];
}

function lists(all: List[]): HTMLElement[] {
  return all.map(({ title, items }) =>
    html(
      'div',
      {},
      html('h3', {}, title),
      html('ul', { class: 'bullets' }, ...items.map((item) => html('li', {}, item))),
    ),
  );
}

export function guidePanel({ step, of, text, buttons: own }: Guide): (Node | false)[] {
  return [
    html('p', {}, html('strong', {}, `Demo, step ${step} of ${of}. `), text),
    buttons(own, 'action secondary', 'guide', true),
  ];
}

export function heading({ title, subject, activeAt }: SessionPage): Node[] {
  const activity = activeAt === null ? 'working now' : `last active ${dateAndTime(activeAt)}`;
  return [html('h1', { title }, title), aside(`${subject} · ${activity}`)];
}

/** `mayLead` is false while the demo's caption has the primary button. */
export function statePanel({ headline, reasons, todo, primary, path }: SessionPage, mayLead: boolean): Node[] {
  const why = html(
    'ul',
    { class: reasons.length > 1 ? 'bullets' : '' },
    ...reasons.map((reason) => html('li', {}, reason)),
  );
  const next = html(
    'div',
    { class: 'next' },
    buttons(primary ? [primary] : [], 'action secondary', 'primary', mayLead),
    html('p', {}, path?.leads ? 'Follow the numbered steps below.' : todo),
  );
  return [html('h2', {}, headline), why, next];
}

export function pathPanel({ title, leads, isFolded, signs, steps }: Path, mayLead: boolean): (Node | false)[] {
  const first = steps.find(({ status }) => status === 'now');
  const stepItem = (step: Step, index: number): HTMLElement => {
    const { status, text, message } = step;
    const when = status === 'done' ? 'tried or skipped' : status === 'later' && 'only if still needed';
    return html(
      'li',
      { class: status, ...(step === first && { 'aria-current': 'step' }) },
      html('h3', {}, `${index + 1}. ${step.title} `, when && html('small', {}, when)),
      text && html('p', {}, text),
      buttons(
        step.buttons,
        'action secondary',
        step === first ? 'step' : step.title,
        mayLead && leads && step === first,
      ),
      step.lists.length > 0 && html('div', { class: 'columns' }, ...lists(step.lists)),
      message !== null &&
        html(
          'details',
          { 'data-fold': step.title },
          html(
            'summary',
            { 'data-key': `text ${index}` },
            step.byHand.length > 0 ? 'Show the question, or ask it yourself' : 'Show the text',
          ),
          buttons(step.byHand, 'link', 'by hand'),
          html('blockquote', { tabindex: 0 }, message),
        ),
    );
  };
  const content = [rows(signs), steps.length > 0 && html('ol', { class: 'steps' }, ...steps.map(stepItem))];
  if (!isFolded) return [html('h2', {}, title), ...content];
  return [html('details', { 'data-fold': 'path' }, html('summary', { 'data-key': 'path' }, title), ...content)];
}

export function jobPanel({ task, details, buttons: own }: SessionPage['job']): (Node | false)[] {
  return [
    html('h2', {}, 'The job in hand'),
    task === null ? aside('No request has named one yet.') : html('p', { class: 'clamped', title: task }, task),
    ...details.map(aside),
    buttons(own, 'link', 'job'),
  ];
}

export function rulesPanel({ rows: rules, buttons: own }: SessionPage['rules']): (Node | false)[] {
  const meaning =
    rules.length > 0
      ? 'What you told the agent always or never to do.'
      : 'What you tell the agent always or never to do is listed here, so that it is not lost.';
  return [
    html('h2', {}, 'Your rules'),
    aside(meaning),
    ...firstFew(rules, 'rule', rows),
    buttons(own, 'link', 'rules'),
  ];
}

export function lostPanel({ text, lists: all, buttons: own }: NonNullable<SessionPage['lost']>): (Node | false)[] {
  return [
    html('h2', {}, 'What the last compaction dropped'),
    aside(text),
    ...lists(all),
    buttons(own, 'action secondary', 'lost'),
  ];
}

export function answerPanel({ text, passages }: Answer): (Node | false)[] {
  const passage = ({ place, text: words }: Answer['passages'][number], index: number): HTMLElement =>
    html(
      'li',
      {},
      html(
        'button',
        { class: 'row passage', 'data-passage': index, 'data-key': `passage ${index}` },
        html('span', { class: 'link' }, place),
        html('span', { class: 'clamped' }, words),
      ),
    );
  const items = passages.map(passage);
  return [
    html('p', { class: 'quiet', role: 'status' }, text),
    ...firstFew(items, 'passage', (some) => html('ol', {}, ...some)),
  ];
}

export function morePanel({ more }: SessionPage): (Node | false)[] {
  return [buttons(more, 'link', 'more')];
}

export function largestResults({ largestResults: results, turns }: Timeline): Node[] {
  const most = results[0]?.size ?? 1;
  const items = results.map(({ turn, tool, target, size }) =>
    pointButton(
      turn,
      turns.find((each) => each.turn >= turn)?.first ?? 0,
      `${tool} ${target}`,
      html('span', { class: 'what' }, html('b', {}, tool), ' ', html('code', {}, target)),
      bar(size / most),
      html('span', { class: 'amount', 'aria-label': counted(size, 'character') }, shortCount(size)),
    ),
  );
  if (items.length === 0) return [];
  return [html('h2', {}, 'Largest tool results ', html('small', {}, 'in characters')), html('ol', {}, ...items)];
}

export function events({ marks }: Timeline): Node[] {
  const items = marks
    .slice(-EVENTS_LISTED)
    .reverse()
    .map((mark) =>
      pointButton(mark.turn, mark.point, mark.text, markIcon(mark), html('span', { class: 'what wraps' }, mark.text)),
    );
  const earlier = marks.length - items.length;
  if (items.length === 0) return [];
  return [
    html('h2', {}, 'Events ', html('small', {}, 'latest first')),
    html('ol', {}, ...items),
    ...(earlier > 0 ? [aside(`The chart also marks ${counted(earlier, 'earlier event')}.`)] : []),
  ];
}

/** A row that selects its point in the chart. */
function pointButton(turn: number, place: number, title: string, ...content: Node[]): HTMLElement {
  const attributes = { class: 'row', title, 'data-point': place, 'data-key': `${place} ${title}` };
  return html('li', {}, html('button', attributes, html('span', { class: 'turn' }, `Turn ${turn}`), ...content));
}
