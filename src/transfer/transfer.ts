// The stored record of a transfer, and what follows from such records alone.
import * as v from 'valibot';
import type { SessionView } from '../health/session-view';
import type { Session } from '../record/session';

export const VERIFIED = 'HANDOFF VERIFIED';
export const REGRESSION = 'HANDOFF REGRESSION';

/** A later mention of the words is no longer the handshake. */
export const HANDSHAKE_TURNS = 5;

export const GOAL_STATUSES = ['active', 'complete', 'blocked', 'paused', 'none', 'unknown'] as const;
export type GoalStatus = (typeof GOAL_STATUSES)[number];

export const STILL_ACTIVE = 'HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE';
export type Lifecycle =
  'CHECKPOINTED' | 'DESTINATION_VERIFIED' | 'SOURCE_ARCHIVE_READY' | 'SOURCE_ARCHIVED_CONFIRMED' | typeof STILL_ACTIVE;

const WAYS = ['thread', 'terminal', 'chat', 'panel', 'copy', 'hook'] as const;
/** By the hook, a packet goes to a session that the user has opened. The other ways are ours to start. */
export type Way = Exclude<(typeof WAYS)[number], 'hook'>;

/** A destination thread, as its server read it back. */
const THREAD = v.object({
  /** Null in records of 0.1.0 for which no thread could be made. */
  id: v.nullable(v.string()),
  title: v.nullable(v.string()),
  pinned: v.boolean(),
  /** Of the machine that ran the server, which has no host id. */
  hostName: v.string(),
  /** Why its id, title and pin are not all confirmed. */
  doubts: v.array(v.string()),
});

/** One attempt to carry a handoff into a fresh session. A stored format. */
export const TRANSFER = v.object({
  key: v.string(),
  handoffId: v.string(),
  file: v.string(),
  goal: v.string(),
  startedAt: v.number(),
  way: v.picklist(WAYS),
  /** Null while a copied prompt has not turned up anywhere. */
  agent: v.nullable(v.string()),
  /** The id that we gave the destination, where its agent takes one. */
  givenId: v.nullable(v.string()),
  source: v.nullable(
    v.object({
      agent: v.string(),
      sessionId: v.string(),
      transcript: v.string(),
      turn: v.number(),
      hostName: v.nullable(v.string()),
    }),
  ),
  destination: v.nullable(v.object({ key: v.string(), sessionId: v.string(), transcript: v.string() })),
  state: v.picklist(['copied', 'starting', 'started', 'arrived', 'verified', 'regression', 'silent', 'failed']),
  reason: v.nullable(v.string()),
  /** What our own identity check found at launch; null when there was nothing to compare. */
  differences: v.nullable(v.array(v.string())),
  sentinel: v.array(v.string()),
  /** It last passed on earlier code, so that a failure in the destination proves nothing. */
  isSentinelStale: v.optional(v.boolean()),
  sentinelRun: v.nullable(v.picklist(['none', 'ran', 'failed', 'not-run', 'unknown'])),
  editedBeforeVerdict: v.boolean(),
  /** The destination is past the turns in which a verdict counts, so it is not read again. */
  isHandshakeOver: v.optional(v.boolean()),
  /**
   * The process that answers for the start, while it does. `process` tells it from a later one with its `pid`.
   * `terminal` is the process in the editor's terminal, once that has the prompt.
   */
  owner: v.nullable(
    v.object({
      pid: v.number(),
      hostName: v.string(),
      process: v.optional(v.string()),
      terminal: v.optional(v.string()),
    }),
  ),
  /** How the destination's program ended, or why it never began. */
  ending: v.nullable(v.object({ isFault: v.boolean(), cause: v.string() })),
  backup: v.nullable(v.string()),
  goalStatus: v.picklist(GOAL_STATUSES),
  thread: v.nullable(THREAD),
  /** What came of archiving the source, once that was tried. */
  archival: v.nullable(v.object({ lifecycle: v.string(), notes: v.array(v.string()) })),
  /** The first files that the source edited after it was handed off. */
  sourceEdits: v.array(v.string()),
});

export const TRANSFER_CHANGE = v.object({ ...v.partial(TRANSFER).entries, key: v.string() });

export type Transfer = v.InferOutput<typeof TRANSFER>;
export type TransferChange = v.InferOutput<typeof TRANSFER_CHANGE>;
export type TransferState = Transfer['state'];
export type SentinelRun = NonNullable<Transfer['sentinelRun']>;
export type ThreadFacts = NonNullable<Transfer['thread']>;
export type Ending = NonNullable<Transfer['ending']>;

export const CANCELLED = 'The transfer was cancelled.';
export const TERMINAL_CLOSED = 'Its terminal has closed.';

interface ChainedSession {
  key: string;
  agent: string | null;
  sessionId: string;
  /** Of the transfer that began it; null for the first session. */
  state: TransferState | null;
}

/** Transfers by the key of a session. */
type Links = Map<string | undefined, Transfer[]>;
type LinkIndex = Record<'into' | 'outOf', Links>;

/** A view asks for the chain of each transfer in one list, which it does not change. */
const linkIndexes = new WeakMap<Transfer[], LinkIndex>();

/** `exit` is a code or a signal's name, or null when the program's terminal was closed. `words` are its own last. */
export function endingOf(program: string, exit: number | string | null, words = ''): Ending {
  if (exit === null) return { isFault: false, cause: `${program}'s terminal was closed.` };
  const how = exit === 0 ? '' : ` with ${typeof exit === 'number' ? `exit code ${exit}` : exit}`;
  return { isFault: exit !== 0, cause: `${program} ended${how}.${words && ` It said: “${words}”`}` };
}

/** While one is, its handoff cannot be started again. */
export function isUnderWay({ state }: Transfer): boolean {
  return state === 'starting' || state === 'started' || state === 'arrived';
}

/**
 * The transfers that a journal's records describe, oldest first. A start that follows one still under way is
 * dropped, so every process that reads the same journal agrees on which of two starts won.
 */
export function foldTransfers(records: ({ begun: Transfer } | { change: TransferChange })[]): Transfer[] {
  const transfers = new Map<string, Transfer>();
  const keysByHandoff = new Map<string, string[]>();
  for (const record of records) {
    if ('change' in record) {
      const before = transfers.get(record.change.key);
      if (before) transfers.set(before.key, changed(before, record.change));
      continue;
    }
    const { key, handoffId, state } = record.begun;
    const keys = keysByHandoff.get(handoffId) ?? [];
    const isRival = (other: Transfer | undefined): boolean => other !== undefined && isUnderWay(other);
    if (transfers.has(key) || (state === 'starting' && keys.some((other) => isRival(transfers.get(other))))) continue;
    transfers.set(key, record.begun);
    keysByHandoff.set(handoffId, [...keys, key]);
  }
  return [...transfers.values()];
}

/** A slower process cannot take back a verified arrival. */
function changed(before: Transfer, change: TransferChange): Transfer {
  const kept = before.state === 'verified' ? { state: before.state, reason: before.reason } : {};
  return { ...before, ...change, ...kept };
}

/** The one that says most about a handoff: under way, else verified, else the latest. */
export function leadingTransfer(transfers: Transfer[]): Transfer | undefined {
  return transfers.findLast(isUnderWay) ?? transfers.findLast(({ state }) => state === 'verified') ?? transfers.at(-1);
}

/** The one that a file's row shows. Those of what the file held earlier do not count. */
export function latestTransfer(ofFile: Transfer[], handoffId: string | null): Transfer | undefined {
  const own = ofFile.filter((transfer) => transfer.handoffId === handoffId);
  return own.findLast(isUnderWay) ?? own.at(-1);
}

export function sourceKeyOf({ source }: Transfer): string | undefined {
  return source ? `${source.agent}:${source.sessionId}` : undefined;
}

/** Whether another session has the work, or is about to. */
export function hasLeft(transfer: Transfer): boolean {
  return isUnderWay(transfer) || transfer.state === 'verified';
}

/** The files that the source has edited since its work left. */
export function editsSince(transfer: Transfer, source: Session): string[] {
  const later = source.filesEdited.filter(({ at }) => at !== null && at > transfer.startedAt);
  return hasLeft(transfer) ? later.slice(0, 3).map(({ path }) => path) : [];
}

/** Its agent would refuse a fresh session too. */
export function isAtLimit({ health }: SessionView): boolean {
  return health.limit?.hasReset === false;
}

/** Whether a session is at a safe end of a turn, and ready and authorized to hand off by itself. */
export function isDueForHandoff({ live, session, health }: Pick<SessionView, 'live' | 'session' | 'health'>): boolean {
  // A destination that is thin at once would start an endless chain, with nobody there.
  const isUntouchedDestination = session.resumedHandoffId !== null && session.turns <= 1;
  const isReady = health.state === 'thin' && health.assessment.decision === 'handoff-ready';
  return live && session.activity === 'done' && isReady && !isUntouchedDestination;
}

/** The sessions that one piece of work has passed through, before and after this one. */
export function chainThrough(transfers: Transfer[], sessionKey: string): ChainedSession[] {
  return linksThrough(transfers, sessionKey).flatMap((link, index): ChainedSession[] => {
    const { source, destination, agent, state } = link;
    const first = index === 0 &&
      source && { key: sourceKeyOf(link) ?? '', agent: source.agent, sessionId: source.sessionId, state: null };
    const next = destination && { key: destination.key, agent, sessionId: destination.sessionId, state };
    return [...(first ? [first] : []), ...(next ? [next] : [])];
  });
}

/** The transfers that lead to a session and on from it, in order. */
function linksThrough(transfers: Transfer[], sessionKey: string): Transfer[] {
  const { into, outOf } = linksOf(transfers);
  const seen = new Set<Transfer>();
  const follow = (byStart: Links, to: (link: Transfer) => string | undefined): Transfer[] => {
    const found: Transfer[] = [];
    for (let key: string | undefined = sessionKey; key !== undefined;) {
      const next = leadingTransfer(byStart.get(key)?.filter((link) => !seen.has(link)) ?? []);
      if (!next) break;
      seen.add(next);
      found.push(next);
      key = to(next);
    }
    return found;
  };
  return [...follow(into, sourceKeyOf).reverse(), ...follow(outOf, ({ destination }) => destination?.key)];
}

function linksOf(transfers: Transfer[]): LinkIndex {
  const known = linkIndexes.get(transfers);
  if (known) return known;
  const index: LinkIndex = { into: new Map(), outOf: new Map() };
  const add = (links: Links, key: string | undefined, link: Transfer): unknown =>
    links.get(key)?.push(link) ?? links.set(key, [link]);
  for (const link of transfers.filter(({ destination }) => destination)) {
    add(index.into, link.destination?.key, link);
    add(index.outOf, sourceKeyOf(link), link);
  }
  linkIndexes.set(transfers, index);
  return index;
}
