// Draws what a scan found. A row is a session, or opens to its sessions.
import { counted, withThousands } from '../../../base/text';
import { describeAge } from '../../../base/time';
import { largestFirst, type Insights, type SessionRow } from '../../../timeline/insights';
import {
  compactedOf,
  deedsOf,
  describeShare,
  ENDINGS,
  findingsOf,
  KINDS,
  talliesOf,
  tipOf,
  TITLES,
} from '../../../timeline/insights-wording';
import { shortCount } from '../../../timeline/wording';
import { aside, bar, html, section } from '../dom';
import { HOST } from '../host';

const MOST_SESSIONS = 5;
const MOST_TALLIED = 15;
const EXPLAINED = {
  kinds: "A context is all that the agent has in mind. These are the shares of its tools' results and of the dialogue.",
  compactions:
    'When its context is full, an agent compacts: it swaps the conversation for a summary, and loses details.',
};

interface Group {
  name: string;
  fraction: number;
  amount: string;
  tone?: string;
}

export function report(insights: Insights): Node[] {
  const { sessions, problems } = insights;
  const warnings = problems.map((problem) => html('p', { class: 'problem' }, problem));
  const [findings, deeds, tip] = [findingsOf(insights), deedsOf(insights), tipOf(insights)];
  if (sessions.total + deeds.length === 0)
    return [...warnings, aside('No agent has worked in this workspace yet. Its sessions will be summed up here.')];
  const sections = [
    ...listed(TITLES.kinds, kindRows(insights), EXPLAINED.kinds),
    ...listed(TITLES.compactions, compactionRows(insights), EXPLAINED.compactions),
    ...listed(TITLES.results, resultRows(insights)),
    ...listed(TITLES.endings, endingRows(insights), deeds.join(' ')),
    ...tallies(insights),
  ];
  const lead = (findings.length > 0 ? findings : deeds).map((sentence) => html('p', {}, html('b', {}, sentence)));
  return [
    ...warnings,
    ...(lead.length > 0 ? [html('div', { class: 'findings' }, ...lead, tip && html('p', {}, tip))] : []),
    html('div', { class: 'sections' }, ...sections),
  ];
}

/** Nothing, without rows. */
function listed(title: string, rows: Node[], explained = ''): Node[] {
  return rows.length === 0 ? [] : [section(title, ...(explained ? [aside(explained)] : []), ...rows)];
}

function kindRows({ contexts, bySession }: Insights): Node[] {
  return contexts.kinds.map(({ kind, characters }) => {
    const [fraction, amount] = [characters / contexts.characters, describeShare(characters, contexts.characters)];
    const largest = bySession
      .flatMap((session) => session.kinds.filter((part) => part.kind === kind).map((part) => ({ ...part, session })))
      .sort(largestFirst);
    return group({ name: KINDS[kind].label, fraction, amount }, () =>
      firstFew(largest, (part) => sessionRow(part.session, `${shortCount(part.characters)} characters`)),
    );
  });
}

function compactionRows(insights: Insights): Node[] {
  return firstFew(compactedOf(insights), (session) =>
    sessionRow(session, ['once', 'twice'][session.compactions - 1] ?? `${session.compactions} times`),
  );
}

function resultRows({ contexts, bySession }: Insights): Node[] {
  return contexts.largestResults.flatMap(({ session: key, tool, target, turn, characters }) => {
    const session = bySession.find((each) => each.key === key);
    if (!session) return [];
    const names = {
      name: target || tool,
      detail: `${target ? `${tool}, in turn` : 'In turn'} ${turn} of “${session.title}”`,
    };
    return sessionRow(session, `${shortCount(characters)} characters`, names);
  });
}

function endingRows({ sessions, bySession }: Insights): Node[] {
  return ENDINGS.filter(({ ending }) => sessions[ending] > 0).map(({ ending, label }) =>
    group({ ...outOf(label, sessions[ending], sessions.total), tone: ending }, () =>
      bySession.filter((session) => session.ending === ending).map((session) => sessionRow(session)),
    ),
  );
}

function tallies(insights: Insights): Node[] {
  return talliesOf(insights).flatMap(({ title, rows }) => {
    const row = ({ name, count }: (typeof rows)[number]): Node =>
      group(outOf(name, count, insights.handoffs.recorded), () => {
        const sessions = insights.bySession.filter(({ behindHandoffs }) => behindHandoffs.includes(name));
        return sessions.length > 0 ? sessions.map((each) => sessionRow(each)) : [aside('The transcripts are gone.')];
      });
    return listed(title, firstFew(rows, row, MOST_TALLIED));
  });
}

function outOf(name: string, count: number, total: number): Group {
  return { name, fraction: count / total, amount: `${withThousands(count)} of ${withThousands(total)}` };
}

function firstFew<Item>(items: Item[], row: (item: Item) => Node, most = MOST_SESSIONS): Node[] {
  const rest = items.slice(most);
  const more = html('summary', { class: 'row quiet' }, counted(rest.length, 'more', 'more'));
  return [...items.slice(0, most).map(row), ...(rest.length > 0 ? [folded(more, () => rest.map(row))] : [])];
}

function group({ name, fraction, amount, tone }: Group, rows: () => Node[]): Node {
  const what = html('span', { class: 'what', title: name }, name);
  return folded(
    html('summary', { class: 'row' }, what, bar(fraction, tone), html('span', { class: 'amount' }, amount)),
    rows,
  );
}

/** The rows are made when they are first shown, as there can be thousands. */
function folded(summary: HTMLElement, rows: () => Node[]): Node {
  const details = html('details', {}, summary);
  details.addEventListener('toggle', () => details.append(html('div', {}, ...rows())), { once: true });
  return details;
}

function sessionRow(
  { key, title, agentName, lastActiveAt }: SessionRow,
  amount = '',
  { name, detail } = { name: title, detail: `${agentName} · ${describeAge(lastActiveAt, Date.now())}` },
): Node {
  const row = html(
    'button',
    { class: 'row session', title: `Show the session “${title}”` },
    html(
      'span',
      { class: 'names' },
      html('span', { class: 'what' }, name),
      html('span', { class: 'what quiet' }, detail),
    ),
    html('span', { class: 'amount' }, amount),
  );
  row.addEventListener('click', () => HOST.postMessage({ type: 'session', key }));
  return row;
}
