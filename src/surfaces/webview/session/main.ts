// A session's page: how it is, why, and the one thing to do, with the evidence below.
import { aside, html, update } from '../dom';
import { HOST, keep, kept, listen } from '../host';
import { chartParts, revealTurn, selectPassage, selectPoint, showHistory, turnSection } from './history';
import { TO_SESSION, type Section, type ToSession } from './messages';
import * as panels from './panels';

const region = (name: string, ...content: Node[]): HTMLElement =>
  html('section', { 'aria-label': name, tabindex: -1 }, ...content);

const question = html('input', { type: 'text', 'aria-label': 'Your question', placeholder: 'Why did we choose…' });
const answer = html('div');
const askParts = [
  html('h2', {}, "Ask the session's history"),
  aside('Searches all that was said, also what the agent has forgotten.'),
  html('div', { class: 'field' }, question, html('button', { class: 'action secondary', 'data-ask': '' }, 'Search')),
  answer,
];

const SECTIONS: Record<Section, HTMLElement> = {
  state: region('State'),
  recovery: region('Recovery'),
  job: region('The job in hand'),
  chart: region('Context', ...chartParts),
  rules: region('Your rules'),
  lost: region('What the last compaction dropped'),
  ask: region("Ask the session's history", ...askParts),
};
const guide = html('section', { 'aria-label': 'Demo', class: 'guide', 'aria-live': 'polite' });
const problem = html('p', { class: 'problem', role: 'alert' });
const header = html('header', {}, aside('Reading the session…'));
const notices = html('div');
const [results, happenings, more] = [region('Largest tool results'), region('Events'), region('More')];
const body = html(
  'div',
  { hidden: '' },
  SECTIONS.state,
  notices,
  SECTIONS.recovery,
  html(
    'div',
    { class: 'halves' },
    html('div', {}, SECTIONS.job, SECTIONS.chart, turnSection),
    html('div', {}, SECTIONS.lost, SECTIONS.rules, SECTIONS.ask),
  ),
  html('div', { class: 'halves' }, results, happenings),
  more,
);

let shown: ToSession | undefined;

function show(changes: ToSession): void {
  const before = shown;
  const message = (shown = { ...before, ...changes });
  const { page, dialogue, goTo } = message;
  keep({ sessionKey: message.sessionKey });
  problem.textContent = message.problem ?? '';
  update(guide, ...(message.guide ? panels.guidePanel(message.guide) : []));
  // The demo plays by its caption's buttons alone.
  body.classList.toggle('guided', Boolean(message.guide));
  if (message.guide && !before?.guide) guide.querySelector('button')?.focus();
  if (!page) return void (message.problem && update(header));

  const mayLead = !message.guide?.buttons.length;
  body.hidden = false;
  SECTIONS.state.className = `verdict ${page.state}`;
  update(header, ...panels.heading(page));
  update(SECTIONS.state, ...panels.statePanel(page, mayLead));
  update(notices, ...page.notices.map((notice) => html('p', { class: 'problem' }, notice)));
  update(SECTIONS.recovery, ...(page.path ? panels.pathPanel(page.path, mayLead) : []));
  update(SECTIONS.job, ...panels.jobPanel(page.job));
  update(SECTIONS.rules, ...panels.rulesPanel(page.rules));
  update(SECTIONS.lost, ...(page.lost ? panels.lostPanel(page.lost) : []));
  update(answer, ...(message.answer ? panels.answerPanel(message.answer) : []));
  update(results, ...panels.largestResults(page.timeline));
  update(happenings, ...panels.events(page.timeline));
  update(more, ...panels.morePanel(page));
  showHistory(page.timeline, dialogue);
  if (message.answer && message.answer.question !== before?.answer?.question) question.value = message.answer.question;

  const pointedAt = message.guide?.pointsAt;
  for (const [name, section] of Object.entries(SECTIONS)) section.classList.toggle('pointed', name === pointedAt);
  const isNews = message.guide?.text !== before?.guide?.text || message.answer?.text !== before?.answer?.text;
  if (pointedAt && isNews) {
    window.scrollTo(0, 0);
    SECTIONS[pointedAt].scrollIntoView({ block: 'nearest' });
  }
  if (goTo && goTo.serial !== kept('wentTo')) {
    keep({ wentTo: goTo.serial });
    SECTIONS[goTo.section].querySelector('[data-fold=path]')?.setAttribute('open', '');
    // Where there is nothing to mend or nothing was dropped, the state says so.
    (SECTIONS[goTo.section].hasChildNodes() ? SECTIONS[goTo.section] : SECTIONS.state).focus();
  }
}

function ask(): void {
  if (question.value.trim() !== '') HOST.postMessage({ type: 'ask', question: question.value.trim() });
}

question.addEventListener('keydown', ({ key, isComposing }) => key === 'Enter' && !isComposing && ask());
document.body.addEventListener('click', ({ target, detail }) => {
  const data = (target instanceof Element && target.closest('button')?.dataset) || {};
  // The second click of a double click could land on the next step's button.
  if (data.press && detail < 2) HOST.postMessage({ type: 'press', id: data.press });
  if (data.ask !== undefined) ask();
  if (data.point) {
    selectPoint(Number(data.point));
    revealTurn();
  }
  if (data.passage) {
    const passage = Number(data.passage);
    const turn = shown?.answer?.passages[passage]?.turn ?? null;
    if (turn === null) HOST.postMessage({ type: 'turn', turn: 0, passage });
    else selectPassage(turn, passage);
  }
});
document.body.append(html('main', { class: 'session' }, guide, problem, header, body));
listen(TO_SESSION, show);
