// Reads what a session's page shows. Reading changes nothing.
import { commandOffer, type CommandOffer } from '../../../actions/report';
import { faultsOf, type Anchor } from '../../../anchor/anchor';
import { whatWasLost, type LostReport } from '../../../anchor/lost';
import { planProgress } from '../../../anchor/messages';
import { readAnchor } from '../../../anchor/read-anchor';
import { journalPath, sessionJournal } from '../../../base/journal';
import { settingsFor } from '../../../base/settings';
import { clip, oneLine, plainText, shortList } from '../../../base/text';
import { adviceOn, HAND_OFF, OPEN_TRANSCRIPT } from '../../../health/advice';
import { openRuleBook } from '../../../health/pinned-rules';
import type { SessionView } from '../../../health/session-view';
import { activeAt } from '../../../health/status';
import { namedSession, turnsOf } from '../../../recall/dialogue';
import { excerptOf, type Mark } from '../../../recall/excerpt';
import type { ShownTurn } from '../../../recall/page-message';
import { recordOf } from '../../../record/stored-record';
import { requestLine } from '../../../rules/requests';
import type { RuleInForce } from '../../../rules/rule';
import { sessionTimeline } from '../../../timeline/timeline';
import type { Row, SessionPage } from '../../webview/session/messages';
import { pathOf, takeMessage, type MakeButton } from './recovery-path';

const LONGEST_TASK = 400;
const MOST_LOST = 8;

interface DrawnPage {
  page: SessionPage;
  /** What each button does, by its id. These stay in the editor. */
  offers: [id: string, offer: CommandOffer][];
  /** Files besides the transcript whose change would change the page. */
  watch: string[];
}

export const PAGE_JOBS = {
  'page.draw': drawPage,
  'page.dialogue': dialogueOf,
  'recovery.takeMessage': takeMessage,
};

function drawPage(view: SessionView): DrawnPage {
  const offers: DrawnPage['offers'] = [];
  const button: MakeButton = (title, command, ...args) => {
    const id = [title, command, ...args].join(' ');
    offers.push([id, commandOffer(title, command, view.key, ...args)]);
    return { id, title };
  };
  const { session, health } = view;
  const { action, ...advice } = adviceOn(view);
  const anchor = readAnchor(view);
  const lost = whatWasLost(view);
  const path = pathOf(view, action, button);
  const primary = action && !path?.leads ? button(action.title, action.command) : null;
  const more = [
    button(HAND_OFF.title, HAND_OFF.command),
    button('Report a Warning Sign', 'reportDrift'),
    button('Is the Work Finished?', 'finishSession'),
    button(OPEN_TRANSCRIPT.title, OPEN_TRANSCRIPT.command),
  ];
  const page: SessionPage = {
    title: view.title,
    subject: `${view.agentName} session ${view.id}`,
    activeAt: view.live && session.activity === 'working' ? null : activeAt(view),
    state: health.state,
    ...advice,
    primary,
    notices: view.notices,
    path,
    job: jobOf(anchor, button),
    timeline: sessionTimeline(view, settingsFor(view.root).settings),
    rules: {
      rows: anchor.rules.map((rule) => ruleRow(rule, anchor, lost, button)),
      buttons: [
        ...(anchor.rules.length > 0 ? [button('Copy Them for the Agent', 'copyRecital')] : []),
        button('Add a Rule', 'addRule'),
      ],
    },
    lost: lostOf(lost, button),
    more: more.filter(({ id }) => id !== primary?.id),
  };
  const journals = [sessionJournal(view.key), openRuleBook(view).id].map(journalPath);
  return { page: withPlainText(page), offers, watch: [...anchor.watch, ...journals] };
}

/** Without terminal escapes and marks that turn text around. The timeline, the largest part, has none. */
function withPlainText({ timeline, ...rest }: SessionPage): SessionPage {
  const json = JSON.stringify(rest, (_, value: unknown) => (typeof value === 'string' ? plainText(value) : value));
  return { ...(JSON.parse(json) as typeof rest), timeline };
}

function jobOf(anchor: Anchor, button: MakeButton): SessionPage['job'] {
  const { task, scopeChange, intent, plan, openItems } = anchor;
  const line = (text: string): string => clip(oneLine(text), LONGEST_TASK / 2);
  const details = [
    scopeChange &&
      `Your latest prompt, in turn ${scopeChange.turn}: ${requestLine(scopeChange.text, LONGEST_TASK / 2)}`,
    intent?.fields.outcome && `Goal: ${line(intent.fields.outcome)}`,
    plan?.hasCheckboxes && `Plan: ${planProgress(plan)} (${plan.name})`,
    openItems[0] && `Next: ${line(openItems[0].text)}`,
    ...faultsOf(anchor),
  ];
  return {
    task: task && requestLine(task.text, LONGEST_TASK),
    details: details.flatMap((detail) => detail || []),
    buttons: [button(task ? 'Change the Task' : 'Say What It Is', 'setTask')],
  };
}

function ruleRow(rule: RuleInForce, { handoff }: Anchor, lost: LostReport, button: MakeButton): Row {
  const { id, text, turn, pinned } = rule;
  const origin = turn === null ? 'Added by you' : `Said in turn ${turn}`;
  const notes = [
    handoff?.text.includes(text) ? 'Came with the handoff' : origin,
    pinned && 'pinned',
    lost.rules.includes(text) && 'dropped by the last compaction',
  ];
  return {
    text,
    note: notes.filter(Boolean).join(', '),
    buttons: pinned ? [] : [button('Pin for Later Sessions', 'pinRule', id)],
  };
}

function lostOf(lost: LostReport, button: MakeButton): SessionPage['lost'] {
  if (lost.summary === 'none') return null;
  const compaction = `In turn ${lost.turn} the agent replaced the conversation with a summary, to make room.`;
  if (lost.message === null) {
    const text = `${compaction} That summary mentions every rule, open item and edited file.`;
    return { text, lists: [], buttons: [] };
  }
  const finding =
    lost.summary === 'unreadable'
      ? 'That summary cannot be read, so what it left out is not known. A reminder brings back your task, plan and rules.'
      : 'That summary leaves these out, so the agent may have forgotten them.';
  const lists = [
    { title: 'Rules', items: lost.rules },
    { title: 'What you asked for', items: lost.requests.map(({ turn, text }) => `Turn ${turn}: ${text}`) },
    { title: 'Open items', items: shortList(lost.openItems, MOST_LOST) },
    { title: 'Edited files', items: shortList(lost.files, MOST_LOST) },
  ];
  return {
    text: `${compaction} ${finding}`,
    lists: lists.filter(({ items }) => items.length > 0),
    buttons: [button('Copy a Reminder for the Agent', 'copyWhatWasLost')],
  };
}

/** A turn in which nothing was said or run has no messages. */
async function dialogueOf(view: SessionView, turn: number, passage?: Mark): Promise<ShownTurn> {
  const record = recordOf(view);
  const mark = passage ?? { turn, message: -1, start: 0, end: 0 };
  const excerpt = await excerptOf(turnsOf(record, namedSession(view.key, record)), mark, { before: 0, after: 0 });
  return excerpt?.turns[0] ?? { number: turn, at: null, messages: [] };
}
