// What a session that began with a packet passes on from it.

import type { UserWords } from '../../record/session';
import { isDecision } from '../../rules/cues';
import { changed, entryOf, fieldValue, isKind, quoted, splitBlocks, unquoted } from '../../rules/handoff-entries';
import { isBullet, renderLine, withoutBullet, type Entry } from '../../rules/handoff-labels';
import { handoffIdIn, intentFrameIn } from '../../rules/sentences';
import { isVerified, mapParts, PACKET_HEADINGS, partsWith, type PartName, type Parts } from '../model';
import { isCheck } from './evidence';
import { GAP, proseSentences } from './passages';
import { isTodo } from './unsettled';

/** The packet that a session began with. */
export interface Inherited {
  prompt: UserWords;
  task: string | undefined;
  /** By the packet's sections. */
  parts: Parts;
  /** What the user typed around the packet and its handshake. */
  ownWords: string;
}

/** Open work that still matters a session later. */
const outlasts = isKind('reviewed', 'todo', 'todo-started', 'out-of-scope', 'files-edited', 'files-tried');
/** These describe the earlier session, or its workspace at the time. */
const isAboutSession = isKind(
  ...(['task', 'latest-request', 'state', 'last-word', 'next', 'recall', 'exit-reason', 'source-session'] as const),
  ...(['drift', 'drift-gauges', 'drift-error', 'review'] as const),
);
const isAboutFiles = isKind('read-afresh', 'changed-file', 'plan-file');
const isPlan = isKind('plan', 'inherited-plan', 'earlier-plan');
const END_OF_OUR_HANDSHAKE = /carry on from `Next action`/;
const END_OF_ANY_HANDSHAKE = /HANDOFF (?:VERIFIED|REGRESSION)|CANARY TRIPPED/;

/** Undefined unless the prompt holds a packet. Its identity, sentinel and handshake belong to that transfer, and stay behind. */
export function inheritedFrom(said: UserWords): Inherited | undefined {
  const prompt = said.text;
  if (!/^## Destination sentinel$/im.test(prompt) || !/^## Goal$/im.test(prompt)) return undefined;
  const lines = prompt.split('\n');
  const found = partsWith({});
  let part: PartName | undefined;
  let titleLine: number | undefined;
  for (const block of splitBlocks(lines)) {
    const title = /^#{1,2} (.*)/.exec(block.lead)?.[1]?.trim().toLowerCase();
    if (title === undefined) {
      if (part && !/^(?:- )?None\b/.test(block.lead)) found[part].push(entryOf(block));
      continue;
    }
    part = PACKET_HEADINGS.find((heading) => heading.title.toLowerCase() === title)?.part;
    if (part ?? title.endsWith('handoff')) titleLine ??= block.line;
    if (title === 'goal continuity') part = 'constraints';
  }
  const ownWords = [...lines.slice(0, titleLine), ...linesAfterPacket(lines)].join('\n').trim();
  const [first] = found.request;
  const line = fieldValue(found.request, 'task') ?? (first && withoutBullet(renderLine(first)));
  const task = found.request.find(({ request }) => request === 'task')?.text ?? (line && unquoted(line));
  const isOurs = handoffIdIn(prompt) !== undefined;
  const parts = {
    ...found,
    request: found.request.filter((entry) => !isAboutSession(entry)),
    criteria: isOurs ? withoutFrame(found.criteria, intentFrameIn(prompt)) : found.criteria,
    open: found.open.filter(
      (entry) => !isOurs || entry.speaker || outlasts(entry) || isCheck(entry) || isPlan(entry) || isOlder(entry),
    ),
  };
  return { prompt: said, task, parts, ownWords };
}

/**
 * What the session hands on of that packet. Rules, decisions and dead ends go on for good, and the task and its plan
 * while they are the job. So does the task before, which a short follow-up relies on. All else goes on once, so that
 * packets do not grow along a chain. A session that `isIdle` has done nothing, and does not count. Checks and the job's
 * todo items go on until `withoutSettled` ends them.
 */
export function passedOn(parts: Parts, { isIdle, isSameJob }: { isIdle: boolean; isSameJob: boolean }): Parts {
  const isOwed = (entry: Entry): boolean => isCheck(entry) || (isSameJob && isTodo(entry));
  const isFresh = (entry: Entry): boolean => isIdle || !isOlder(entry) || isOwed(entry);
  const isTask = ({ request, speaker }: Entry): boolean => isSameJob && (request === 'task' || speaker === undefined);
  const isFormer = ({ request }: Entry): boolean => request === (isSameJob ? 'former' : 'task');
  const dialogue = [...parts.open, ...parts.request].filter(({ speaker }) => speaker !== undefined);
  // A commit or a pull request is still worth knowing of.
  const published = parts.completed
    .filter((entry) => isVerified(entry) && entry.kind !== 'verified-check')
    .map((entry) => changed(entry, { status: 'unverified', turn: undefined }));
  const passed = parts.completed.filter(isCheck).map((entry) => changed(entry, { status: 'unverified' }));
  const constraints = parts.constraints.filter((entry) => !isAboutFiles(entry) && !isPlan(entry));
  const known = new Set(constraints.map(({ text }) => text));
  const isDecided = ({ topic }: Entry): boolean => topic === 'decision';
  const carried = partsWith({
    request: parts.request.filter(isTask),
    criteria: isSameJob ? parts.criteria : [],
    constraints: [
      ...constraints,
      ...[
        ...parts.open.filter(isDecided).map((entry) => changed(entry, { status: undefined })),
        ...decisionsIn(dialogue),
      ].filter(({ text }) => !known.has(text)),
    ],
    plan: [...parts.constraints, ...parts.open]
      .filter((entry) => isSameJob && isPlan(entry) && entry.kind !== 'earlier-plan')
      .map((entry) => changed(entry, { kind: 'inherited-plan', detail: undefined, status: undefined })),
    open: [
      ...published,
      ...[...parts.open, ...passed, ...parts.request.filter((entry) => !isTask(entry))]
        .filter((entry) => isFormer(entry) || (isFresh(entry) && !isPlan(entry) && !isDecided(entry)))
        .map((entry) => changed(entry, { request: isFormer(entry) ? 'former' : undefined })),
    ],
    next: isIdle ? parts.next : [],
    failures: parts.failures,
  });
  return mapParts((name) => carried[name].map(earlier));
}

/** It was inherited already. */
function isOlder({ turn, origin }: Entry): boolean {
  return turn === 'earlier' || origin === 'earlier-session';
}

/** Choices that come with their reason, and the user's answers to the agent's questions. */
function decisionsIn(dialogue: Entry[]): Entry[] {
  return dialogue.flatMap((entry, index) => {
    const asked = dialogue[index - 1];
    if (isOlder(entry)) return [];
    if (entry.via === 'answer' && asked?.kind === 'question')
      return quoted('earlier-decision', `${asked.text}\n${entry.text}`);
    const sentences = proseSentences(entry.text.replaceAll(GAP, '\n')).filter(isDecision);
    return sentences.map((sentence) => quoted('earlier-decision', withoutBullet(sentence)));
  });
}

/** The frame that was handed over is the session's own from then on, and travels only while the session follows it. */
function withoutFrame(criteria: Entry[], frame: string | undefined): Entry[] {
  if (frame === undefined) return criteria;
  return criteria.flatMap((entry) => {
    if (entry.kind === 'intent') return [];
    if (entry.kind !== 'anchor-criteria') return [entry];
    const fromPlan = entry.text.split('\n').filter((line) => !frame.includes(line));
    return fromPlan.length > 0 ? [{ ...entry, text: fromPlan.join('\n') }] : [];
  });
}

/** What follows the handshake, or without one the bullets of the packet's last section. */
function linesAfterPacket(lines: string[]): string[] {
  const recovery = lines.findLastIndex((line) => /^## Recovery/i.test(line));
  const rest = recovery === -1 ? [] : lines.slice(recovery + 1);
  const ours = rest.findIndex((line) => END_OF_OUR_HANDSHAKE.test(line));
  const handshakeEnd = ours === -1 ? rest.findLastIndex((line) => END_OF_ANY_HANDSHAKE.test(line)) : ours;
  if (handshakeEnd !== -1) return rest.slice(handshakeEnd + 1);
  const opening = rest.findIndex((line) => line.trim() !== '');
  const end = rest.findIndex((line, index) => index >= opening && !isBullet(line));
  return end === -1 ? [] : rest.slice(end);
}

/** Turn numbers start again in each session, so those of an earlier one are dropped. */
function earlier(entry: Entry): Entry {
  const { kind, turn, via, request, revisedIn, correction, detail, form, text, status, origin } = entry;
  const words = { detail: detail && withoutTurns(detail), text: form === 'line' ? withoutTurns(text) : text };
  // A line of a person's own keeps its spelling.
  if (entry.written && !status && turn === undefined && !request)
    return { ...entry, ...words, written: withoutTurns(entry.written) };
  const showsItsAge = turn !== undefined || words.detail !== detail || words.text !== text;
  return changed(entry, {
    ...words,
    kind: kind === 'last-reply' ? 'reply' : kind,
    turn: turn === undefined && via !== 'note' ? undefined : 'earlier',
    request: request === 'task' || request === 'former' ? request : undefined,
    revisedIn: revisedIn !== undefined && correction ? 'later' : undefined,
    correction: correction || undefined,
    origin: status === 'unverified' && !showsItsAge ? 'earlier-session' : origin,
  });
}

/** A sentence of ours, such as the next action, can name a turn too. */
function withoutTurns(sentence: string): string {
  return sentence.replace(/\bin turn \d+/, 'in an earlier session').replace(/\bturn \d+/, 'earlier session');
}
