import { displayPath } from '../../base/paths';
import { clip, counted, oneLine, withThousands } from '../../base/text';
import { isoSeconds } from '../../base/time';
import { isOwnCall } from '../../health/health';
import { cleaned } from '../../record/clean';
import { effectiveOperations, type Run } from '../../record/runs';
import type { RunningCall, Session, SessionRecord, UserWords } from '../../record/session';
import { code, field, inQuotes, pasted, quoted, withField } from '../../rules/handoff-entries';
import type { Entry, EntryKind } from '../../rules/handoff-labels';
import { mapParts, type Parts, type WorkspaceIdentity } from '../model';
import { inGroups, standingParts, type Standing } from './anchor';
import { doubtfulChecks, milestones, sentinelCheck, unbackedClaim, verifiedChecks } from './evidence';
import { inheritedFrom, type Inherited } from './inherited';
import { communicationEntries } from './language';
import { nextAction } from './next-action';
import { GAP } from './passages';
import { accountOf, readableReplies, repliesGap } from './replies';
import { criteriaEntries, requestEntries, taskLine } from './request';
import { transferParts } from './workspace';

/** What the user adds to a draft. */
export interface Additions {
  note?: string;
  exitReason?: string;
  nextAction?: string;
}

export interface DraftInput {
  session: SessionRecord;
  /** The latest run of each check, held against the files on disk. */
  runs: Run[];
  transcript: string;
  standing: Standing;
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
  const { session, standing, runs } = input;
  const { words, inherited } = separateInherited(session.userWords);
  const replies = readableReplies(session.replies);
  const account = accountOf(replies, session.turns);
  const openItems = ['in-progress', 'pending'].flatMap((wanted) =>
    standing.openItems.filter(({ status }) => status === wanted),
  );
  const [latestFiles, ...earlierFiles] = editedFiles(session);
  const chosenNext = standing.notes.findLast(({ kind }) => kind === 'next-action')?.text;
  const outlook = { session, words, lastReply: replies.at(-1), runs, openItems: openItems.map(({ text }) => text) };
  const drafted: Partial<Parts> = {
    info: infoEntries(input, inherited?.task ?? taskLine(words) ?? session.title ?? 'No request was recorded'),
    request: requestEntries(words, replies, inherited !== undefined),
    completed: [
      ...(latestFiles ? [latestFiles] : []),
      ...verifiedChecks(runs),
      ...milestones(effectiveOperations(session)),
      ...earlierFiles,
    ],
    inProgress: [...runningEntries(session), ...account.lastReply],
    plan: otherPlans(session, standing),
    drift: driftEntries(input),
    scope: account.outOfScope,
    next: [chosenNext ? quoted('recorded-next', chosenNext) : nextAction(outlook)],
    criteria: criteriaEntries(words),
    open: [...doubtfulChecks(runs), ...unbackedClaim(replies, runs), ...account.claims],
    failures: account.deadEnds,
    rest: account.rest,
    ...transferParts(input.identity, sentinelCheck(runs), cleaned(input.transcript)),
  };
  const carried = inherited && stillHolding(inherited.parts, input);
  if (carried?.next.length && !chosenNext && words.length === 0 && effectiveOperations(session).length === 0)
    drafted.next = carried.next;
  const sources = [{ ...carried, next: [] }, standingParts(standing), drafted];
  return {
    ...mapParts((name) => sources.flatMap((source) => source?.[name] ?? [])),
    communication: communicationEntries(words, session.chosenModel, inherited?.parts.communication ?? []),
  };
}

/** A packet's rules become the session's own, which lists those that the user has not lifted since. */
function stillHolding(parts: Parts, { session, standing }: DraftInput): Parts {
  const known = new Set([...session.rules, ...standing.rules].map(({ text }) => text));
  const isKnown = ({ kind, text }: Entry): boolean => kind === 'rule' && known.has(text);
  return {
    ...parts,
    constraints: parts.constraints.filter((entry) => !isKnown(entry)),
    plan: standing.plan ? [] : parts.plan,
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
    const { text } = said;
    const packet = !inherited && said.turn <= 2 ? inheritedFrom(text) : undefined;
    inherited ??= packet;
    const own = (packet?.ownWords ?? text).replace(CANARY_CONTRACT, '');
    return own.trim() ? [{ ...said, text: own }] : [];
  });
  return { words: withinLimit(words), inherited };
}

/** Plans that a later one replaced still hold decisions that the user approved. */
function otherPlans({ plans }: SessionRecord, { plan: current }: Standing): Entry[] {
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
  return inGroups(names, FILES_A_LINE).map((group, index) =>
    field(index === 0 ? 'files-edited' : 'files-edited-earlier', group.join(', ')),
  );
}

function runningEntries({ running }: Session): Entry[] {
  const name = (call: RunningCall): string => `${code(clip(describeCall(call), 160))} (turn ${call.turn})`;
  const list = (kind: EntryKind, calls: RunningCall[]): Entry[] =>
    calls.length > 0 ? [field(kind, calls.slice(-5).map(name).join(', '), { status: 'unverified' })] : [];
  return [
    ...list(
      'running',
      running.filter((call) => !call.background && !isOwnCall(call)),
    ),
    ...list(
      'background',
      running.filter(({ background }) => background),
    ),
  ];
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

/** At three bytes a character, and with the rest of a draft, this stays under the size of file that we read. */
const USER_WORDS_LIMIT = 3_000_000;

/** The messages, with the middle of the longest ones left out where all of them together pass the limit. */
export function withinLimit<Said extends { text: string }>(words: Said[], limit = USER_WORDS_LIMIT): Said[] {
  const lengths = words.map(({ text }) => text.length).sort((one, other) => one - other);
  let left = limit;
  const firstCut = lengths.findIndex((length, index) => {
    if (length * (lengths.length - index) > left) return true;
    left -= length;
    return false;
  });
  if (firstCut === -1) return words;
  const half = Math.floor(left / (lengths.length - firstCut) / 2);
  return words.map((said) => (said.text.length > half * 2 + 1 ? { ...said, text: ends(said.text, half) } : said));
}

function ends(text: string, length: number): string {
  const start = text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
  const end = text.slice(text.length - length).replace(/^[\uDC00-\uDFFF]/, '');
  const cut = withThousands(text.length - start.length - end.length);
  return `${start}\n${GAP} (${cut} characters are only in the transcript)\n${end}`;
}
