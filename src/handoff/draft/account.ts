import { withoutCanaryLine } from '../../record/canary';
import type { Reply } from '../../record/session';
import { pasted, quoted, type EntryFields } from '../../rules/handoff-entries';
import { renderLine, type Entry, type EntryKind } from '../../rules/handoff-labels';
import { CORRECTION, DEAD_END, NARRATION, OUT_OF_SCOPE } from '../cues';
import { asExcerpt, joinPassages, splitPassages, type Passage } from '../passages';
import { cueWorth, worthOfClaims, type ClaimSetting } from '../worth';
import { admissionsIn, revisionOf } from './corrections';

/** What the agent said, sorted by what it is to a successor. */
export interface Account {
  lastReply: Entry[];
  claims: Entry[];
  deadEnds: Entry[];
  outOfScope: Entry[];
  /** Every sentence that is in none of the above. */
  rest: Entry[];
}

/** What a successor is asked to read. More would fill its context, and is kept apart for look-up. */
const ACCOUNT_BUDGET = 24_000;
const FIRST_READ = 100_000;
const LATEST_READ = 400_000;
const FINDINGS_READ = 100_000;
/** In mid-turn the agent mostly narrates. Only what reads as a finding is kept from there. */
const MID_TURN_CUE = 10;
const REMARKS_AT_WORK = 10;

/** Some agents link each file that they name to its absolute path, which says nothing more. */
const LINK_TO_FILE = /\[([^[\]\n]{1,200})\]\((?:\/|file:|[A-Z]:\\)[^()\s]{1,400}\)/g;

interface Divided extends Reply {
  passages: Passage[];
  kind: ClaimSetting['kind'];
}

/**
 * The replies to draft from, without canary lines.
 * Of a very long session: the first, the latest, and from between them those that tell of a dead end or a correction.
 */
export function readableReplies(replies: Reply[]): Reply[] {
  const total = replies.reduce((sum, { text }) => sum + text.length, 0);
  let before = 0;
  let findings = 0;
  const isFinding = (text: string): boolean =>
    findings < FINDINGS_READ && (DEAD_END.test(text) || CORRECTION.test(text));
  return replies
    .filter(({ text }) => {
      before += text.length;
      if (before - text.length < FIRST_READ || before > total - LATEST_READ) return true;
      if (!isFinding(text)) return false;
      findings += text.length;
      return true;
    })
    .map((reply) => ({ ...reply, text: withoutCanaryLine(reply.text).replace(LINK_TO_FILE, '$1').trim() }))
    .filter(({ text }) => text !== '');
}

/** What the handoff must say where `readableReplies` leaves some out. */
export function repliesGap(replies: Reply[]): string[] {
  const total = replies.reduce((sum, { text }) => sum + text.length, 0);
  return total > FIRST_READ + LATEST_READ
    ? ['Some replies from the middle of the session are only in its transcript.']
    : [];
}

export function accountOf(replies: Reply[], lastTurn: number): Account {
  const last = replies.at(-1);
  const isAtWork = (reply: Reply, index: number): boolean =>
    !last?.isFinal && reply.turn === last?.turn && index >= replies.length - REMARKS_AT_WORK;
  const divided = replies.map((reply, index): Divided => ({
    ...reply,
    passages: splitPassages(reply.text),
    kind: reply.isFinal ? 'final' : isAtWork(reply, index) ? 'at-work' : 'mid-turn',
  }));
  const admissions = admissionsIn(divided);
  const earlier = divided.slice(0, -1);
  const kept = choosePassages(earlier, lastTurn);
  const account: Account = { lastReply: [], claims: [], deadEnds: [], outOfScope: [], rest: [] };
  for (const [order, reply] of earlier.entries()) {
    const chosen = kept.get(reply) ?? new Set();
    addRest(account.rest, reply, chosen);
    const labelOf = (indexes: Iterable<number>): EntryFields => {
      const claims = [...indexes].map((index) => reply.passages[index]?.text ?? '');
      const via = reply.kind === 'final' ? undefined : reply.kind;
      return { turn: reply.turn, via, ...revisionOf(claims, { ...reply, order }, admissions) };
    };
    const move = (pattern: RegExp, entries: Entry[], kind: EntryKind): void => {
      const moved = paragraphsThat(pattern, reply, chosen);
      if (moved.length > 0) entries.push(quoted(kind, excerpt(reply, new Set(moved)), labelOf(moved)));
      for (const index of moved) chosen.delete(index);
    };
    move(DEAD_END, account.deadEnds, 'reply');
    move(OUT_OF_SCOPE, account.outOfScope, 'off-scope-reply');
    if (chosen.size > 0)
      append(
        account.claims,
        quoted('reply', excerpt(reply, chosen), { status: 'unverified', ...labelOf(chosen) }),
        '\n',
      );
  }
  if (last)
    account.lastReply.push(
      quoted('last-reply', last.text, {
        status: 'unverified',
        turn: last.turn,
        via: last.isFinal ? undefined : 'stopped',
      }),
    );
  return account;
}

/** Remarks of one turn share an entry. */
function append(entries: Entry[], entry: Entry, separator: string): void {
  const previous = entries.at(-1);
  if (previous && renderLine(previous) === renderLine(entry)) previous.text += separator + entry.text;
  else entries.push(entry);
}

function addRest(rest: Entry[], { turn, text, passages }: Divided, chosen: Set<number>): void {
  if (chosen.size === passages.length) return;
  const left = joinPassages(text, passages, (index) => !chosen.has(index));
  append(rest, pasted('rest-of-replies', left, { turn }), '\n\n');
}

/** The chosen sentences of each paragraph that matches. An item of a list would mislead away from its list, and stays. */
function paragraphsThat(pattern: RegExp, { text, passages }: Divided, chosen: Set<number>): number[] {
  const paragraphs = new Map<number, number[]>();
  let first = 0;
  passages.forEach(({ start }, index) => {
    if (text[start - 1] === '\n') first = index;
    if (chosen.has(index)) paragraphs.set(first, (paragraphs.get(first) ?? []).concat(index));
  });
  return [...paragraphs].flatMap(([opening, indexes]) => {
    const sentences = indexes.map((index) => passages[index]?.text ?? '');
    const standsAlone =
      passages[opening]?.kind === 'prose' &&
      !/^\s*(?:[-*+|]|\d+[.)]) /.test(passages[opening].text) &&
      !sentences.at(-1)?.endsWith(':');
    return standsAlone && sentences.some((sentence) => pattern.test(sentence)) ? indexes : [];
  });
}

function excerpt({ text, passages }: Divided, chosen: Set<number>): string {
  return asExcerpt(joinPassages(text, passages, (index) => chosen.has(index)));
}

function readsAsFinding(passage: Passage | undefined): boolean {
  if (passage?.kind !== 'prose') return false;
  return cueWorth(passage.text) >= MID_TURN_CUE * (NARRATION.test(passage.text) ? 2 : 1);
}

function choosePassages(replies: Divided[], lastTurn: number): Map<Divided, Set<number>> {
  const ranked = replies.flatMap((reply) => {
    const { turn, passages, kind } = reply;
    const setting = {
      recency: turn / Math.max(1, lastTurn),
      turnsAgo: lastTurn - turn,
      kind,
      isCorrected: false,
    };
    return worthOfClaims(passages, setting)
      .map((worth, index) => ({ reply, index, worth }))
      .filter(({ index }) => kind !== 'mid-turn' || readsAsFinding(passages[index]));
  });
  const kept = new Map<Divided, Set<number>>();
  const said = new Set<string>();
  let left = ACCOUNT_BUDGET;
  for (const { reply, index } of ranked.sort((first, second) => second.worth - first.worth)) {
    if (left <= 0) break;
    const text = reply.passages[index]?.text ?? '';
    if (text.length > 40 && said.has(text)) continue;
    said.add(text);
    const chosen = kept.get(reply) ?? new Set();
    kept.set(reply, chosen);
    for (let at: number | undefined = index; at !== undefined && !chosen.has(at); at = reply.passages[at]?.parent) {
      chosen.add(at);
      left -= reply.passages[at]?.text.length ?? 0;
    }
  }
  return kept;
}
