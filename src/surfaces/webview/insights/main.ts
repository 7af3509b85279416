// The Insights page.
import { counted, withThousands } from '../../../base/text';
import type { Insights, Tally } from '../../../timeline/insights';
import { TO_INSIGHTS } from '../../../timeline/messages';
import { ENDINGS, figuresOf, talliesOf } from '../../../timeline/insights-wording';
import { aside, bar, figureCards, html, section, update } from '../dom';
import { HOST, listen } from '../host';

const MOST_ROWS = 15;
const SUMMED_UP = 'Every session that this workspace has had, summed up on this machine.';

export function report(insights: Insights): Node[] {
  const { sessions, handoffs, problems } = insights;
  const warnings = problems.map((problem) => html('p', { class: 'problem' }, problem));
  if (sessions.total + handoffs.total + insights.output.bytesSaved === 0) {
    return [...warnings, aside('No agent has worked in this workspace yet. Its sessions will be summed up here.')];
  }
  const endings = ENDINGS.filter(({ ending }, index) => index < 2 || sessions[ending] > 0).map(({ ending, label }) =>
    row(label, sessions[ending], sessions.total, ending),
  );
  const tallies = talliesOf(insights).map(({ title, rows }) => section(title, ...tally(rows, handoffs.recorded)));
  return [
    ...warnings,
    figureCards([
      { label: 'Sessions', figure: withThousands(sessions.total), detail: 'whose transcripts remain' },
      ...figuresOf(insights),
    ]),
    html(
      'div',
      { class: 'columns' },
      section('How sessions ended', html('ul', {}, ...endings)),
      ...(handoffs.recorded > 0 ? tallies : []),
    ),
  ];
}

function tally(rows: Tally, total: number): Node[] {
  if (rows.length === 0) return [aside('None.')];
  const list = html('ol', {}, ...rows.slice(0, MOST_ROWS).map(({ name, count }) => row(name, count, total)));
  return rows.length > MOST_ROWS ? [list, aside(`And ${counted(rows.length - MOST_ROWS, 'other')}.`)] : [list];
}

function row(name: string, count: number, total: number, tone?: string): HTMLElement {
  return html(
    'li',
    { class: 'row tally' },
    html('span', { class: 'what', title: name }, name),
    bar(total > 0 ? count / total : 0, tone),
    html('span', { class: 'amount' }, `${withThousands(count)} of ${withThousands(total)}`),
  );
}

const status = html('p', { class: 'quiet', role: 'status' });
const progress = html('progress', { 'aria-label': 'Transcripts read', hidden: '' });
// One button for both, so that the focus stays when a scan ends.
const button = html('button', { class: 'action', hidden: '' });
const content = html('div');
let isScanning = false;

button.addEventListener('click', () => HOST.postMessage({ type: isScanning ? 'cancel' : 'scan' }));
const header = html('header', { class: 'with-action' }, html('div', {}, html('h1', {}, 'Insights'), status), button);
document.body.append(html('main', {}, header, progress, content));

listen(TO_INSIGHTS, (message) => {
  isScanning = message.type === 'scanning';
  button.hidden = false;
  button.textContent = isScanning ? 'Cancel' : 'Scan Again';
  progress.hidden = !isScanning;
  // A screen reader hears how a scan ended, and not each step of it.
  status.ariaBusy = String(isScanning);
  status.textContent = message.type === 'insights' ? SUMMED_UP : message.text;
  if (message.type === 'insights') update(content, ...report(message.insights));
  if (message.type === 'stopped') update(content);
  if (message.type !== 'scanning') return;
  if (message.fraction === null) progress.removeAttribute('value');
  else progress.value = message.fraction;
});
