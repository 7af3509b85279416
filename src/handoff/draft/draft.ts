// Drafts a handoff's parts from a session's record, with no I/O and no model.

import { displayPath } from '../../base/paths';
import { clip, counted, oneLine } from '../../base/text';
import { isoSeconds } from '../../base/time';
import { isOwnCall } from '../../health/health';
import { cleaned } from '../../record/clean';
import { effectiveOperations, type Run } from '../../record/runs';
import type { RunningCall, Session, SessionRecord, UserWords } from '../../record/session';
import { code, field, inQuotes, pasted, quoted, withField } from '../../rules/handoff-entries';
import type { Entry, EntryKind } from '../../rules/handoff-labels';
import { mapParts, type Parts, type WorkspaceIdentity } from '../model';
import { anchorParts, chunked, type DraftAnchor } from './anchor';
import { doubtfulChecks, milestones, sentinelCheck, unbackedClaim, verifiedChecks } from './evidence';
import { inheritedFrom, type Inherited } from './inherited';
import { nextAction } from './next-action';
import { readableReplies, repliesGap, sortReplies } from './replies';
import { communicationEntries, criteriaEntries, requestEntries, taskLine, withinLimit } from './user-words';
import { transferParts } from './workspace';

/** What the user adds to a draft. */
export interface Additions {
  note?: string;
  exitReason?: string;
  nextAction?: string;
}

interface DraftInput {
  session: SessionRecord;
  /** The latest run of each check, held against the files on disk. */
  runs: Run[];
  transcript: string;
  anchor: DraftAnchor;
  identity: WorkspaceIdentity;
  /** Why the session's health is not `ok`. */
  healthReasons: string[];
  exitReason: string;
  /** What the reading of the transcript had to leave out. */
  gaps?: string[];
}

const FILES_A_LINE = 12;
const OTHER_PLANS = 5;
/** It bound the source session. The destination gets its own, with the next generation. */
const CANARY_CONTRACT = /^Context canary\. [^]{0,900}?"CANARY TRIPPED"\.\s*/m;

export function draftParts(input: DraftInput): Parts {
  const { session, anchor, runs } = input;
  const { words, inherited } = separateInherited(session.userWords);
  const replies = readableReplies(session.replies);
  const sorted = sortReplies(replies, session.turns);
  const openItems = ['in-progress', 'pending'].flatMap((wanted) =>
    anchor.openItems.filter(({ status }) => status === wanted),
  );
  const files = editedFiles(session);
  const operations = effectiveOperations(session);
  const chosenNext = anchor.notes.findLast(({ kind }) => kind === 'next-action')?.text;
  const outlook = { session, words, lastReply: replies.at(-1), runs, openItems: openItems.map(({ text }) => text) };
  const drafted: Partial<Parts> = {
    info: infoEntries(input, inherited?.task ?? taskLine(words) ?? session.title ?? 'No request was recorded'),
    request: requestEntries(words, replies, inherited !== undefined),
    completed: [...files.slice(0, 1), ...verifiedChecks(runs), ...milestones(operations), ...files.slice(1)],
    inProgress: [...runningEntries(session), ...sorted.lastReply],
    plan: otherPlans(session, anchor),
    drift: driftEntries(input),
    scope: sorted.outOfScope,
    next: [chosenNext ? quoted('recorded-next', chosenNext) : nextAction(outlook)],
    criteria: criteriaEntries(words),
    open: [...doubtfulChecks(runs), ...unbackedClaim(replies, runs), ...sorted.claims],
    failures: sorted.deadEnds,
    rest: sorted.rest,
    ...transferParts(input.identity, sentinelCheck(runs), cleaned(input.transcript)),
  };
  const carried = inherited && stillHolding(inherited.parts, input);
  if (carried?.next.length && !chosenNext && words.length === 0 && operations.length === 0) drafted.next = carried.next;
  const sources = [{ ...carried, next: [] }, anchorParts(anchor), drafted];
  return {
    ...mapParts((name) => sources.flatMap((source) => source?.[name] ?? [])),
    communication: communicationEntries(words, session.chosenModel, inherited?.parts.communication ?? []),
  };
}

/** A packet's rules become the session's own, which lists those that the user has not lifted since. */
function stillHolding(parts: Parts, { session, anchor }: DraftInput): Parts {
  const known = new Set([...session.rules, ...anchor.rules].map(({ text }) => text));
  const isKnown = ({ kind, text }: Entry): boolean => kind === 'rule' && known.has(text);
  return {
    ...parts,
    constraints: parts.constraints.filter((entry) => !isKnown(entry)),
    plan: anchor.plan ? [] : parts.plan,
  };
}

export function withAdditions(parts: Parts, { note, exitReason, nextAction }: Additions): Parts {
  return {
    ...parts,
    info: exitReason?.trim() ? withField(parts.info, 'exit-reason', inQuotes(cleaned(exitReason))) : parts.info,
    request: note?.trim()
      ? [...parts.request, quoted('user', cleaned(note), { via: 'note', request: 'latest' })]
      : parts.request,
    next: nextAction?.trim() ? [quoted('given-next', cleaned(nextAction))] : parts.next,
  };
}

/** The user's own words, apart from a packet that they pasted at the start. */
function separateInherited(all: UserWords[]): { words: UserWords[]; inherited?: Inherited } {
  let inherited: Inherited | undefined;
  const words = all.flatMap((said) => {
    const packet = !inherited && said.turn <= 2 ? inheritedFrom(said.text) : undefined;
    inherited ??= packet;
    const own = (packet?.ownWords ?? said.text).replace(CANARY_CONTRACT, '');
    return own.trim() ? [{ ...said, text: own }] : [];
  });
  return { words: withinLimit(words), inherited };
}

/** Plans that a later one replaced still hold decisions that the user approved. */
function otherPlans({ plans }: SessionRecord, { plan: current }: DraftAnchor): Entry[] {
  const titleOf = (text: string): string => text.trimStart().split('\n', 1).join('');
  const titles = new Set([titleOf(current?.text ?? '')]);
  return plans
    .slice(-OTHER_PLANS)
    .toReversed()
    .map(({ turn, text }) => ({ turn, text: text.trim() }))
    .filter(({ text }) => !titles.has(titleOf(text)) && titles.add(titleOf(text)))
    .map(({ turn, text }) => pasted('earlier-plan', text, { turn }));
}

function infoEntries({ session, exitReason, gaps: unread = [] }: DraftInput, task: string): Entry[] {
  const gaps = [...unread, ...repliesGap(session.replies)];
  const time = (at: number | null): string => (at === null ? 'unknown' : isoSeconds(at));
  return [
    field('task', inQuotes(task)),
    field('started', time(session.startedAt)),
    field('ended', time(session.lastActivityAt)),
    field('exit-reason', exitReason),
    field(
      'source-session',
      `${counted(session.turns, 'turn')}, ${counted(session.compactionCount, 'compaction')}. Later turns override earlier ones, and the agent's words are claims, in excerpts.${gaps.map((gap) => ` ${oneLine(cleaned(gap))}`).join('')}`,
    ),
  ];
}

function editedFiles({ filesEdited, cwd }: Session): Entry[] {
  const names = filesEdited
    .toReversed()
    .map(({ path, change }) => `${code(displayPath(cwd, path))}${change === 'delete' ? ' (deleted)' : ''}`);
  return chunked(names, FILES_A_LINE).map((group, index) =>
    field(index === 0 ? 'files-edited' : 'files-edited-earlier', group.join(', ')),
  );
}

function runningEntries({ running }: Session): Entry[] {
  const name = (call: RunningCall): string => `${code(clip(describeCall(call), 160))} (turn ${call.turn})`;
  const list = (kind: EntryKind, calls: RunningCall[]): Entry[] =>
    calls.length > 0 ? [field(kind, calls.slice(-5).map(name).join(', '), { status: 'unverified' })] : [];
  const waitedFor = running.filter((call) => !call.background && !isOwnCall(call));
  const detached = running.filter(({ background }) => background);
  return [...list('running', waitedFor), ...list('background', detached)];
}

function describeCall({ action, name }: RunningCall): string {
  if (action.type === 'command') return action.command;
  if (action.type === 'edit') return `${name} ${action.paths.join(', ')}`;
  return action.type === 'subagent' ? `${name}: ${action.task}` : name;
}

function driftEntries({ healthReasons, session }: DraftInput): Entry[] {
  return [
    ...(healthReasons.length > 0 ? [field('drift-gauges', inQuotes(cleaned(healthReasons.join('; '))))] : []),
    ...(session.activity === 'failed' && session.error ? [quoted('drift-error', session.error)] : []),
  ];
}
