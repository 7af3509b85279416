// The chart with its selected point, and below it that turn's dialogue.
import { asNumber } from '../../../base/json';
import { withThousands } from '../../../base/text';
import type { Timeline } from '../../../timeline/messages';
import { hasFigures } from '../../../timeline/scale';
import { describeContext, describeCost, describeOutlook } from '../../../timeline/wording';
import { dateAndTime, messageElements } from '../dialogue/messages';
import { aside, html, update } from '../dom';
import { HOST, keep, kept } from '../host';
import { Chart, describePoint, legend, turnAt } from './chart';
import type { ToSession } from './messages';

const ROOM_TO_READ = 80;

const chart = new Chart(selectPoint);
const summary = html('p');
const names = html('div', { class: 'legend quiet' });
const key = (name: string): HTMLElement => html('kbd', {}, name);
const hint = html('span');
const keys = html(
  'p',
  { id: 'keys', class: 'quiet' },
  hint,
  html(
    'span',
    { class: 'keys' },
    key('←'),
    key('→'),
    ' request  ',
    key('↓'),
    key('↑'),
    ' turn  ',
    key('P'),
    key('N'),
    ' event',
  ),
);
const facts = html('div');
const request = html('div', { class: 'dialogue scrolls brief', tabindex: 0, role: 'group', 'aria-label': 'Request' });
const replies = html('div', { class: 'dialogue scrolls', tabindex: 0, role: 'group', 'aria-label': 'What followed' });
const plot = html('div', { class: 'plot' }, chart.element, names, keys);

export const chartParts = [html('h2', {}, 'Context ', html('small', {}, "the agent's working memory")), summary, plot];
export const turnSection = html('section', { 'aria-label': 'Selected turn' }, facts, request, replies);

let timeline: Timeline | undefined;
let dialogue: ToSession['dialogue'];
/** The place of the selected point. Undefined while the selection follows the latest one. */
let chosen = asNumber(kept('point'));
/** The turn whose dialogue was last asked for. */
let asked: number | undefined;
/** What the dialogue was last drawn and scrolled for. An update that changes neither leaves the reader's place. */
let [drawn, scrolledTo] = ['', ''];

// Not sooner, or the chart would move away under the pointer.
chart.element.addEventListener('pointerup', revealTurn);
chart.element.addEventListener('keyup', ({ key: name }) => name !== 'Tab' && name !== 'Shift' && revealTurn());

/** Scrolls until both the chart and the start of the selected turn's dialogue are in sight. */
export function revealTurn(): void {
  const isInSight =
    plot.getBoundingClientRect().top >= 0 && replies.getBoundingClientRect().top + ROOM_TO_READ < innerHeight;
  if (!isInSight) plot.scrollIntoView();
}

export function showHistory(fresh: Timeline, freshDialogue: typeof dialogue): void {
  if (fresh !== timeline) drawChart((timeline = fresh));
  dialogue = freshDialogue;
  showSelection();
}

function drawChart(fresh: Timeline): void {
  plot.hidden = turnSection.hidden = fresh.points.length === 0;
  summary.textContent = plot.hidden ? 'The chart begins with the first prompt.' : describeContext(fresh);
  summary.title = describeOutlook(fresh.outlook);
  hint.textContent = hasFigures(fresh)
    ? 'Each point is one request from the agent to its model. Select one to read its turn.'
    : 'Select a turn to read it.';
  update(names, ...legend(fresh));
  chart.draw(fresh);
}

export function selectPoint(place: number): void {
  chosen = place === (timeline?.points.length ?? 0) - 1 ? undefined : place;
  keep({ point: chosen });
  showSelection();
}

/** Selects a passage's turn, and has its dialogue drawn with the passage marked. */
export function selectPassage(turn: number, passage: number): void {
  HOST.postMessage({ type: 'turn', turn: (asked = turn), passage });
  const place = timeline?.turns.find((each) => each.turn === turn)?.first;
  if (place !== undefined) selectPoint(place);
  revealTurn();
}

function showSelection(): void {
  if (!timeline) return;
  const place = Math.min(chosen ?? Infinity, timeline.points.length - 1);
  const turn = turnAt(timeline, place);
  if (!turn) return;
  chart.select(place);
  if (asked !== turn.turn) HOST.postMessage({ type: 'turn', turn: (asked = turn.turn) });
  const own = dialogue?.number === turn.turn ? dialogue : undefined;
  update(
    facts,
    html('h2', {}, `Turn ${withThousands(turn.turn)} `, turn.at !== null && html('small', {}, dateAndTime(turn.at))),
    aside(`${describePoint(timeline, place)}. This turn: ${describeCost(turn)}.`),
    own?.messages.length === 0 && aside(own.problem ?? 'Nothing was said or run in this turn.'),
  );
  // Another turn's words stay, faint, until this one's arrive, so that the page does not jump.
  turnSection.ariaBusy = String(!own);
  if (own)
    showDialogue(own, chosen === undefined || place === turn.first ? null : (timeline.points[place]?.at ?? null));
}

/** The request stays in sight. What followed is scrolled to the marked passage, or to the time `at`. */
function showDialogue({ number, messages }: NonNullable<typeof dialogue>, at: number | null): void {
  const hasChanged = drawn !== (drawn = JSON.stringify(messages));
  if (hasChanged) {
    const lead = messages[0]?.kind === 'request' ? 1 : 0;
    update(request, ...messageElements(messages.slice(0, lead)));
    update(replies, ...messageElements(messages.slice(lead)));
  }
  const mark = turnSection.querySelector('mark');
  if (scrolledTo === (scrolledTo = `${number} ${at} ${mark?.textContent}`)) return;
  const parts = [...replies.querySelectorAll<HTMLElement>(':scope > [data-at]')];
  const target =
    (at === null ? mark : null) ?? parts.findLast(({ dataset }) => at !== null && Number(dataset.at) <= at);
  for (const box of [request, replies]) {
    const isInside = target && box.contains(target);
    box.scrollTop = isInside ? box.scrollTop + target.getBoundingClientRect().top - box.getBoundingClientRect().top : 0;
  }
}
