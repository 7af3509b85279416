// The rows of the Handoffs view. Each label begins with how its handoff stands, since a narrow sidebar cuts the rest.
import * as vscode from 'vscode';
import { commandOffer, type CommandOffer } from '../../../actions/report';
import { agentById } from '../../../agents/list';
import { baseName } from '../../../base/paths';
import { counted } from '../../../base/text';
import { describeAge, describeMoment } from '../../../base/time';
import type { StrandedWork } from '../../../handoff/after-crash';
import type { FaultCode } from '../../../handoff/validate';
import { agentName } from '../../../transfer/describe';
import {
  awaitsFirstPrompt,
  canArchive,
  inPlainWords,
  isCancelled,
  laterEditsWarning,
  quotedName,
  resultOf,
  storyOf,
  warningsOf,
} from '../../../transfer/plain-words';
import { hasLeft, isUnderWay, latestTransfer, type Transfer, type TransferState } from '../../../transfer/transfer';
import { asMarkdown, readingsAsMarkdown, type Reading } from '../display';
import type { Host } from '../host';
import type { ListedHandoff } from '../stores';
import { toldApart } from '../told-apart';
import type { TransferMonitor } from '../transfer/monitor';
import { problemRow, type Row } from '../tree';
import { uriOf } from '../workspace';

const PROBLEMS_SHOWN = 5;
/** The newest rows show what to do with them. More would push the others out of sight. */
const OPEN_ROWS = 3;
/** About this much of a task shows behind the longest of the words that lead a row. */
const VISIBLE_TASK = 14;
const START = 'Start a fresh session with it';

const FAULTS: Record<FaultCode, string> = {
  secret: 'Holds a secret',
  placeholder: 'Blanks to fill in',
  'missing-section': 'Section missing',
  'empty-section': 'Empty section',
  'no-boundary': 'Unmarked claims',
  'no-evidence': 'Unproven claim',
  oversize: 'Too long',
  'front-matter': 'Broken header',
  'newer-version': 'Needs an update',
  'empty-file': 'Empty file',
  'no-content': 'Says too little',
  advice: 'Incomplete',
};

type Look = Pick<Row, 'icon' | 'tone'>;

const LOOKS: Record<TransferState, Look> = {
  copied: { icon: 'copy' },
  starting: { icon: 'watch' },
  started: { icon: 'watch' },
  arrived: { icon: 'watch' },
  verified: { icon: 'verified' },
  regression: { icon: 'error', tone: 'error' },
  silent: { icon: 'question', tone: 'warning' },
  failed: { icon: 'error', tone: 'error' },
};

/** How a handoff stands: in a few words, in sentences, and with what can be done about it. */
interface Standing extends Look {
  words: string;
  story: string[];
  steps: Row[];
}

export function handoffRows({ handoffs }: Host, monitor: TransferMonitor, stranded: StrandedWork[]): Row[] {
  const rowsOf = (listed: ListedHandoff[]): Row[] => {
    const titles = titlesOf(listed);
    return listed.map((handoff, index) => ({
      ...handoffRow(handoff, titles[index] ?? handoff.task, monitor.transfersOf(handoff.path)),
      expanded: index < OPEN_ROWS,
    }));
  };
  const inState = (wanted: string): ListedHandoff[] => handoffs.all.filter(({ state }) => state === wanted);
  const replaced = rowsOf(inState('replaced'));
  const group = { id: 'replaced', label: 'Replaced by newer ones', description: `${replaced.length}`, icon: 'history' };
  return [
    ...stranded.map(strandedRow),
    ...rowsOf([...handoffs.pending, ...inState('consumed')]),
    ...[...handoffs.problems, ...monitor.problems].map(inPlainWords).map(problemRow),
    ...(replaced.length > 0 ? [{ ...group, children: replaced }] : []),
  ];
}

/** Handoffs of the same task go by the time of day at which each was written. */
function titlesOf(listed: ListedHandoff[]): string[] {
  const tasks = listed.map(({ task }) => task);
  const sorted = [...new Set(tasks)].sort();
  return listed.map(({ task, createdAt }) => {
    // Of all the others, its neighbours in the alphabet share the most with it.
    const place = sorted.indexOf(task);
    const title = toldApart(task, sorted.slice(Math.max(0, place - 1), place + 2), VISIBLE_TASK);
    const isTwin = tasks.indexOf(task) !== tasks.lastIndexOf(task);
    return isTwin ? `(${describeMoment(createdAt, createdAt).slice(-5)}) ${title}` : title;
  });
}

function handoffRow(handoff: ListedHandoff, title: string, transfers: Transfer[]): Row {
  const { id, path, task, problems, state, writtenHere, worktree } = handoff;
  const transfer = transfers.findLast(isUnderWay) ?? latestTransfer(transfers, id);
  const { words, story, steps, ...look } = standingOf(handoff, transfer);
  const age = describeAge(handoff.createdAt, Date.now());
  const agent = handoff.agentName ?? (writtenHere ? 'no session' : 'another tool');
  const place = worktree ? [`${worktree.isRemoved ? 'removed ' : ''}worktree ${baseName(worktree.path)}`] : [];
  const readings: Reading[] = [
    ...problems.slice(0, PROBLEMS_SHOWN).map((problem): Reading => ['Fault', problem]),
    ['Written', `${age}${writtenHere ? '' : ', not by Context Surf on this machine'}`],
    ['From', [agent, handoff.sessionId].filter(Boolean).join(' · ')],
    ['File', path],
    ...(worktree ? [['Worktree', worktree.path] satisfies Reading] : []),
  ];
  const traits = [
    !handoff.valid && 'faulty',
    transfer && isUnderWay(transfer) && 'underWay',
    transfer && canArchive(transfer) && 'archivable',
    transfers.some(({ backup }) => backup) && 'backedUp',
  ];
  return {
    id: path,
    file: path,
    label: `${words} · ${title}`,
    description: [...place, age, agent].join(' · '),
    tooltip: [`**${asMarkdown(task)}**`, asMarkdown(story.join(' ')), readingsAsMarkdown(readings)].join('\n\n'),
    ...look,
    contextValue: ['handoff', state, writtenHere ? 'ours' : 'foreign', ...traits].filter(Boolean).join(' '),
    command: { title: 'Open', command: 'vscode.open', arguments: [uriOf(path)] },
    children: steps,
  };
}

function standingOf(handoff: ListedHandoff, transfer: Transfer | undefined): Standing {
  const { state, path, task, valid } = handoff;
  // The user may have marked it since: as used after a failure, or as waiting after an arrival.
  const isCurrent = transfer && (state === 'pending') !== (transfer.state === 'verified');
  if (transfer && (isUnderWay(transfer) || (isCurrent && (valid || state !== 'pending'))))
    return transferStanding(transfer, path, quotedName(task));
  if (state === 'consumed')
    return { words: 'Used', story: ['It is marked as used, so it is no longer offered.'], icon: 'check', steps: [] };
  if (state === 'replaced')
    return { words: 'Replaced', story: ['Its session has written a newer handoff.'], icon: 'history', steps: [] };
  if (!valid) return faultStanding(handoff);
  return {
    words: 'Waiting',
    story: ['This note of the task, the rules and the work so far waits for a fresh session.'],
    icon: 'mail',
    steps: [stepRow('play', commandOffer(START, 'resumeHandoff', path))],
  };
}

function faultStanding({ path, faults, problems }: ListedHandoff): Standing {
  const worst = faults.includes('secret') ? 'secret' : faults[0];
  const title = problems.length === 1 ? 'Show what to fix' : `Show the ${counted(problems.length, 'thing')} to fix`;
  return {
    words: worst ? FAULTS[worst] : 'Cannot be read',
    story: ['Fix this handoff before a fresh session gets it.'],
    icon: 'warning',
    tone: 'warning',
    steps: [stepRow('edit', commandOffer(title, 'validateHandoff', path))],
  };
}

function transferStanding(transfer: Transfer, path: string, name: string): Standing {
  const { state, sourceEdits, archival } = transfer;
  const edits = sourceEdits.length > 0 ? [laterEditsWarning(transfer, name)] : [];
  const editRows = edits.map((warning, index) => ({
    ...problemRow(warning, index),
    label: 'Close the old session: it still edits',
  }));
  return {
    words: resultOf(transfer),
    story: [...storyOf(transfer, name), ...(hasLeft(transfer) && !archival ? warningsOf(transfer) : []), ...edits],
    ...(isCancelled(transfer) ? { icon: 'circle-slash' } : LOOKS[state]),
    steps: [...editRows, ...nextSteps(transfer, path), ...viewRows(transfer)],
  };
}

function nextSteps(transfer: Transfer, path: string): Row[] {
  const { state, destination } = transfer;
  const step = (icon: string, title: string, command: string): Row => stepRow(icon, commandOffer(title, command, path));
  const show = destination
    ? [stepRow('arrow-right', commandOffer('Show the fresh session', 'showTimeline', destination.key))]
    : [];
  const again = step('play', 'Start another fresh session', 'resumeHandoff');
  if (awaitsFirstPrompt(transfer)) return [again];
  if (state === 'copied')
    return [step('copy', 'Copy it again, to paste it', 'copyHandoffPrompt'), step('play', START, 'resumeHandoff')];
  if (isUnderWay(transfer)) return [...show, step('debug-stop', 'Stop waiting for it', 'cancelTransfer')];
  if (state === 'verified')
    return [...show, ...(canArchive(transfer) ? [step('archive', 'Archive the old session', 'archiveSource')] : [])];
  return state === 'regression'
    ? [step('diff', 'Show what differs', 'verifyHandoff'), ...show, again]
    : [...show, again];
}

/** Another extension's view opens only on a click. */
function viewRows({ agent, destination, key }: Transfer): Row[] {
  const view = agentById(agent)?.launch?.threads?.view;
  if (!view || !destination || !vscode.extensions.getExtension(view.extension)) return [];
  const offer = commandOffer(`Open in the ${agentName(agent)} view`, 'showThread', key);
  return [{ ...stepRow('link-external', offer), description: 'once its terminal is closed' }];
}

function stepRow(icon: string, command: CommandOffer): Row {
  return { id: command.title, label: command.title, icon, command };
}

function strandedRow({ key, title, reason, at, transcript, checkpoint }: StrandedWork): Row {
  const offer = (source: string, command: string, argument: string): Row =>
    stepRow('export', commandOffer(`Write a handoff from ${source}`, command, argument));
  return {
    id: `stranded ${key}`,
    sessionKey: key,
    label: `Cut off · ${title}`,
    description: `${reason} · ${describeAge(at, Date.now())}`,
    tooltip: asMarkdown(`The session ${quotedName(title)} ended without a handoff: ${reason}.`),
    icon: 'debug-disconnect',
    tone: 'warning',
    contextValue: 'stranded',
    expanded: true,
    children: [
      ...(transcript === null ? [] : [offer('the session', 'writeHandoff', key)]),
      ...(checkpoint === null ? [] : [offer('its checkpoint', 'handoffFromCheckpoint', checkpoint)]),
    ],
  };
}
