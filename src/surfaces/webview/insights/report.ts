import { counted, withThousands } from '../../../base/text';
import type { Insights, Tally } from '../../../timeline/insights';
import { ENDINGS, figuresOf, talliesOf } from '../../../timeline/wording';
import { html } from '../page/dom';
import { aside, bar, figureCards, section } from '../page/parts';

const MOST_ROWS = 15;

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
