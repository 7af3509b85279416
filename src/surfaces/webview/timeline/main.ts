import { asNumber, asObject } from '../../../base/json';
import { TO_TIMELINE, type Timeline } from '../../../timeline/messages';
import { aside, html, update } from '../dom';
import { HOST, listen } from '../host';
import { Chart } from './chart';
import { events, heading, largestResults, legend, turnDetails } from './panels';

const chart = new Chart(select);
const problem = html('p', { class: 'problem', role: 'alert' });
const header = html('header', {}, aside('Reading the session…'));
const details = html('section', { 'aria-label': 'Selected turn' });
const results = html('section', { 'aria-label': 'Largest tool results' });
const happenings = html('section', { 'aria-label': 'Events' });
const columns = html('div', { class: 'columns uneven' }, details, results, happenings);
const body = html('div', { hidden: '' }, chart.element, legend(), columns);

let timeline: Timeline | undefined;
/** Undefined while the selection follows the latest turn. */
let chosen = asNumber(asObject(HOST.getState()).chosen);

function keep(changes: { chosen?: number; sessionKey?: string }): void {
  HOST.setState({ ...asObject(HOST.getState()), ...changes });
}

function show(fresh: Timeline): void {
  timeline = fresh;
  body.hidden = fresh.turns.length === 0;
  update(header, ...heading(fresh), body.hidden && aside('The chart begins with the first prompt.'));
  update(results, ...largestResults(fresh));
  update(happenings, ...events(fresh));
  chart.draw(fresh);
  showSelection();
}

function select(turn: number): void {
  chosen = turn === timeline?.turns.at(-1)?.turn ? undefined : turn;
  keep({ chosen });
  showSelection();
}

function showSelection(): void {
  if (!timeline) return;
  const { turns } = timeline;
  const turn = turns.find((candidate) => candidate.turn >= (chosen ?? Infinity)) ?? turns.at(-1);
  if (!turn) return;
  chart.select(turn);
  update(details, ...turnDetails(turn, timeline));
}

document.body.addEventListener('click', ({ target }) => {
  const { turn, prompt, key } = (target instanceof Element && target.closest('button')?.dataset) || {};
  if (turn) select(Number(turn));
  if (prompt) HOST.postMessage({ type: 'prompt', turn: Number(prompt) });
  if (key === 'handoff') HOST.postMessage({ type: 'handoff' });
});
document.body.append(html('main', {}, problem, header, body));
listen(TO_TIMELINE, (message) => {
  problem.textContent = message.type === 'problem' ? message.text : '';
  if (message.type === 'timeline') {
    keep({ sessionKey: message.sessionKey });
    show(message.timeline);
  } else if (!timeline) update(header);
});
