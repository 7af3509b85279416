// Drafts a handoff's parts from a session's record, with no I/O and no model.

import { displayPath } from '../../base/paths';
import { clip, counted, oneLine } from '../../base/text';
import { isoSeconds } from '../../base/time';
import { isOwnCall } from '../../health/health';
import { cleaned } from '../../record/clean';
import { effectiveOperations, type Run } from '../../record/runs';
import {
  lacks,
  recallCommand,
  type RunningCall,
  type Session,
  type SessionRecord,
  type UserWords,
} from '../../record/session';
import { jobAmong, requestsIn, statementsIn, type Said } from '../../record/task';
import { REQUIREMENT } from '../../rules/cues';
import { changed, code, field, inQuotes, isKind, quoted, withField } from '../../rules/handoff-entries';
import type { Entry, EntryKind } from '../../rules/handoff-labels';
import { accepts, requestLine, withoutOurWords } from '../../rules/requests';
import { handoffIdIn } from '../../rules/sentences';
import { permissionFor } from '../../rules/suggest';
import { mapParts, PACKET_LIMIT, type Parts, type WorkspaceIdentity } from '../model';
import { packetSize } from '../render';
import { anchorParts, chunked, type DraftAnchor } from './anchor';
import { communicationEntries } from './communication';
import { dialogueParts, questionAnswered, readableReplies, withinReach, type Dialogue } from './dialogue';
import { doubtfulChecks, lastCommands, milestones, sentinelCheck, unbackedClaim, verifiedChecks } from './evidence';
import { fitted } from './fit';
import { inheritedFrom, passedOn, type Inherited } from './inherited';
import { isAnswered, nextAction } from './next-action';
import { openingEntries, stateLine, withNext } from './opening';
import { withoutOwnCommands } from './own-commands';
import { typedSentences } from './pasted';
import { earlierPlans, withLivePlan } from './plans';
import { WORTH_ITS_ROOM } from './rank';
import {
  reviewedLimit,
  messagesOf,
  stillSaid,
  withoutWithdrawn,
  withReview,
  type Message,
  type Review,
} from './reviewed';
import { withoutSettled } from './unsettled';
import { transferParts } from './workspace';

/** What the user adds to a draft. */
export interface Additions {
  task?: string;
  note?: string;
  exitReason?: string;
  nextAction?: string;
}

interface DraftInput {
  session: SessionRecord;
  /** The id by which the session is named on the command line. */
  id: string;
  chosenTask?: Said;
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
  review?: Review;
}

const FILES_A_LINE = 12;
const CRITERIA = 4;
const NO_TASK = 'No request was recorded';

/** These are excerpts anyway. All else stands whole in the file, and is cut only in a packet that overflows. */
const isExcerpt = (entry: Entry): boolean =>
  (entry.speaker !== undefined && entry.via !== 'note') ||
  isKind('output', 'command', 'plan-reasons', 'earlier-decision', 'user-criterion')(entry);

/** The parts, with as much of the dialogue as is worth its room in a packet of `size`. */
export function draftParts(input: DraftInput, additions: Additions = {}, size = PACKET_LIMIT): Parts {
  const chosen = additions.task?.trim() && { turn: input.session.turns, text: cleaned(additions.task) };
  const { session, next } = withoutOwnCommands(input.session);
  const { review } = input;
  const record = review ? withoutWithdrawn(session, review) : session;
  const all = withAdditions(allParts({ ...input, session: record, ...(chosen && { chosenTask: chosen }) }), {
    ...additions,
    task: undefined,
    nextAction: additions.nextAction ?? next,
  });
  const limit = { size, sizeOf: packetSize, leastScore: WORTH_ITS_ROOM };
  const plain = fitted(all, limit, (entry) => !isExcerpt(entry));
  if (!review) return plain;
  const entries = stillSaid(review.entries, spokenIn(input.session));
  // Turns that the model has not read need their usual room.
  return withReview(plain, { ...review, entries }, review.turn < session.turns ? limit : reviewedLimit(plain));
}

/** All that a model may read and quote. */
export function spokenIn(record: SessionRecord): Message[] {
  const { session } = withoutOwnCommands(record);
  return messagesOf(session, separateInherited(session.userWords).words);
}

function allParts(input: DraftInput): Parts {
  const { session, runs, chosenTask } = input;
  const { words, inherited } = separateInherited(session.userWords);
  const replies = readableReplies(session);
  const job = jobOf(words, session, inherited);
  const jobTurn = job?.turn ?? 0;
  const handedTask = inherited?.task === undefined ? undefined : { turn: 0, text: inherited.task };
  const task = chosenTask ?? job ?? handedTask;
  const dialogue = { words, replies, job: chosenTask ? undefined : job };
  const said = dialogueParts(dialogue);
  const anchor = withLivePlan(input.anchor, session, jobTurn);
  const operations = effectiveOperations(session);
  const isIdle = words.length === 0 && operations.every(({ action }) => action.type !== 'edit') && session.turns <= 1;
  const carried = inherited && passedOn(inherited.parts, { isIdle, isSameJob: task === handedTask });
  const latestTurn = requestsIn(words).at(-1)?.turn ?? 0;
  const recorded = anchor.notes.findLast(
    ({ kind, turn }) => kind === 'next-action' && turn >= Math.min(jobTurn, latestTurn),
  );
  const openItems = openItemsOf(anchor, session, jobTurn);
  const hasLivePlan = session.plans.some(({ text, turn }) => text === anchor.plan?.text && turn >= session.turns);
  const outlook = { session, words, replies, runs, task, openItems, hasLivePlan };
  const next = recorded
    ? [quoted('recorded-next', recorded.text)]
    : carried?.next.length
      ? carried.next
      : nextAction(outlook);
  const opening = openingEntries({
    task: task?.text ?? session.title ?? NO_TASK,
    latest: latestRequest(dialogue, task),
    state: stateLine(session, input.identity, runs, isAnswered(session, replies)),
    replies,
    next,
  });
  const files = editedFiles(session);
  const drafted: Partial<Parts> = {
    ...said,
    info: [...opening, ...infoEntries(input)],
    request: chosenTask ? [chosenTaskEntry(chosenTask.text)] : said.request,
    completed: [...files.slice(0, 1), ...verifiedChecks(runs), ...milestones(operations), ...files.slice(1)],
    inProgress: [...said.inProgress, ...runningEntries(session), ...lastCommands(session, operations, runs)],
    plan: earlierPlans(session, anchor.plan),
    drift: driftEntries(input),
    next,
    criteria: criteriaEntries(words.filter(({ turn }) => turn >= jobTurn)),
    open: [
      ...doubtfulChecks(runs),
      ...unbackedClaim(replies, runs),
      ...withoutSettled(carried?.open ?? [], session, runs, anchor.plan?.text),
      ...said.open,
    ],
    ...transferParts(input.identity, sentinelCheck(runs), cleaned(input.transcript)),
  };
  const sources = [anchorParts(anchor), carried && { ...stillHolding(carried, input), next: [], open: [] }, drafted];
  return {
    ...mapParts((name) => sources.flatMap((source) => source?.[name] ?? [])),
    communication: communicationEntries(words, replies, session.chosenModel, inherited?.parts.communication ?? []),
  };
}

/** The one of `words` that set the job in hand. Undefined where the job came with a packet. */
function jobOf(words: UserWords[], session: SessionRecord, inherited: Inherited | undefined): UserWords | undefined {
  const job = jobAmong(session.userWords, session);
  if (inherited?.task !== undefined && job === inherited.prompt) return undefined;
  return words.find(({ turn, at, via }) => turn === job?.turn && at === job.at && via === job.via);
}

/** The latest request after the task. Where the last prompt only agrees, that prompt with what it agrees to. */
function latestRequest(
  { words, replies }: Dialogue,
  task: Said | undefined,
): (Said & { answers?: string }) | undefined {
  const later = words.filter((said) => said !== task && said.turn >= (task?.turn ?? 0) && said.text !== task?.text);
  const answered = ({ turn, text, via }: UserWords): string | undefined =>
    via === 'prompt' && accepts(text)
      ? questionAnswered(text, replies.findLast((reply) => reply.turn === turn - 1)?.text ?? '')
      : undefined;
  const requests = requestsIn(later);
  const latest = later.slice(-20).findLast((said) => requests.includes(said) || answered(said));
  return latest && { ...latest, answers: answered(latest) };
}

/** The one in progress first. A todo list that has not changed since an earlier job says nothing about this one. */
function openItemsOf({ openItems }: DraftAnchor, session: SessionRecord, jobTurn: number): string[] {
  const isLeftBehind = (text: string): boolean =>
    session.todosChangedIn < jobTurn && session.todos.some((todo) => todo.text === text);
  return ['in-progress', 'pending']
    .flatMap((wanted) => openItems.filter(({ status }) => status === wanted))
    .map(({ text }) => text)
    .filter((text) => !isLeftBehind(text));
}

/** A packet's rules become the session's own, which lists those that the user has not lifted since. */
function stillHolding(parts: Parts, { session, anchor }: DraftInput): Parts {
  const known = new Set([...session.rules, ...anchor.rules].map(({ text }) => text));
  const isKnown = ({ kind, topic, text }: Entry): boolean => (kind === 'rule' || topic === 'rule') && known.has(text);
  // One that a model found was never among the session's own.
  const isLifted = ({ topic, text }: Entry): boolean =>
    topic === 'rule' &&
    session.userWords.some((said) => !handoffIdIn(said.text) && permissionFor(text, statementsIn(said)) === 'lifts');
  return {
    ...parts,
    constraints: parts.constraints.filter((entry) => !isKnown(entry) && !isLifted(entry)),
    plan: anchor.plan ? [] : parts.plan,
  };
}

export function withAdditions(parts: Parts, { task, note, exitReason, nextAction }: Additions): Parts {
  let { info, request } = parts;
  if (exitReason?.trim()) info = withField(info, 'exit-reason', inQuotes(cleaned(exitReason)));
  if (task?.trim()) {
    info = withField(info, 'task', inQuotes(requestLine(cleaned(task), 300)));
    request = [chosenTaskEntry(cleaned(task)), ...request.map((entry) => changed(entry, { request: undefined }))];
  }
  if (note?.trim()) request = [...request, quoted('user', cleaned(note), { via: 'note' })];
  const added = { ...parts, info, request };
  return nextAction?.trim() ? withNext(added, [quoted('given-next', cleaned(nextAction))]) : added;
}

function chosenTaskEntry(text: string): Entry {
  return quoted('user', text, { via: 'note', request: 'task' });
}

/** The user's own words, apart from a packet that they pasted at the start. */
export function separateInherited(all: UserWords[]): { words: UserWords[]; inherited?: Inherited } {
  let inherited: Inherited | undefined;
  const words = all.flatMap((said) => {
    const packet = !inherited && said.turn <= 2 ? inheritedFrom(said) : undefined;
    inherited ??= packet;
    const own = withinReach(withoutOurWords(packet?.ownWords ?? said.text));
    return own.trim() ? [{ ...said, text: own }] : [];
  });
  return { words, inherited };
}

/** The latest sentences in which the user says what must hold. */
function criteriaEntries(words: UserWords[]): Entry[] {
  const stated = words.slice(-50).flatMap(({ turn, text }) =>
    typedSentences(text.slice(0, 2500))
      .filter((sentence) => sentence.length < 240 && !/[?:]$/.test(sentence) && REQUIREMENT.test(sentence))
      .map((sentence) => quoted('user-criterion', sentence, { turn })),
  );
  return stated.slice(-CRITERIA);
}

function infoEntries({ session, id, exitReason, gaps = [] }: DraftInput): Entry[] {
  const time = (at: number | null): string => (at === null ? 'unknown' : isoSeconds(at));
  const compactions = lacks(session, 'compactions')
    ? 'compactions unknown'
    : counted(session.compactionCount, 'compaction');
  return [
    field('recall', `${code(recallCommand(id))}, or ${code('--turn N')} for a whole turn`),
    field('started', time(session.startedAt)),
    field('ended', time(session.lastActivityAt)),
    field('exit-reason', exitReason),
    field(
      'source-session',
      `${counted(session.turns, 'turn')}, ${compactions}, in excerpts. Older requests are history, later turns override earlier ones, and the agent's words are claims.${gaps.map((gap) => ` ${oneLine(cleaned(gap))}`).join('')}`,
    ),
  ];
}

function editedFiles(session: Session): Entry[] {
  const { filesEdited, cwd } = session;
  const latest = lacks(session, 'results') ? 'files-tried' : 'files-edited';
  const names = filesEdited
    .toReversed()
    .map(({ path, change }) => `${code(displayPath(cwd, path))}${change === 'delete' ? ' (deleted)' : ''}`);
  return chunked(names, FILES_A_LINE).map((group, index) =>
    field(index === 0 ? latest : 'files-edited-earlier', group.join(', ')),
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
