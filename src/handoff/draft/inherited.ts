// What a session that began with a packet passes on from it.

import { changed, entryOf, fieldValue, isKind, isReply, splitBlocks, unquoted } from '../../rules/handoff-entries';
import { isBullet, renderLine, type Entry } from '../../rules/handoff-labels';
import { handoffIdIn, intentFrameIn } from '../../rules/sentences';
import { isVerified, PACKET_HEADINGS, partsWith, type PartName, type Parts } from '../model';

/** What a session took over from the packet that it began with. */
export interface Inherited {
  task: string | undefined;
  parts: Parts;
  /** What the user typed around the packet and its handshake. */
  ownWords: string;
}

/** Open work that still matters a session later. */
const outlasts = isKind(
  'todo',
  'todo-started',
  'out-of-scope',
  'files-edited',
  'files-edited-earlier',
  'failed-check',
  'hidden-failure',
);
/** These describe the earlier session, or its workspace at the time. */
const isAboutSession = isKind('task', 'exit-reason', 'source-session', 'drift', 'drift-gauges', 'drift-error');
const isAboutFiles = isKind('read-afresh', 'changed-file', 'plan', 'plan-file');
const END_OF_OUR_HANDSHAKE = /carry on from `Next action`/;
const END_OF_ANY_HANDSHAKE = /HANDOFF (?:VERIFIED|REGRESSION)|CANARY TRIPPED/;

/** Undefined unless the prompt holds a packet. Its identity, sentinel and handshake belong to that transfer, and stay behind. */
export function inheritedFrom(prompt: string): Inherited | undefined {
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
  const isOurs = handoffIdIn(prompt) !== undefined;
  const parts = partsWith({
    request: found.request.filter((entry) => !isAboutSession(entry)).map(earlier),
    criteria: (isOurs ? withoutFrame(found.criteria, intentFrameIn(prompt)) : found.criteria).map(earlier),
    communication: found.communication,
    constraints: found.constraints.filter((entry) => !isAboutFiles(entry)).map(earlier),
    plan: found.constraints
      .filter(isKind('plan'))
      .map((entry) => changed(entry, { kind: 'inherited-plan', detail: undefined })),
    open: [
      // Its checks are stale by now, but a commit or a pull request is still worth knowing of.
      ...found.completed
        .filter((entry) => isVerified(entry) && entry.kind !== 'verified-check')
        .map((entry) => changed(entry, { status: 'unverified', turn: undefined })),
      ...found.open.filter(
        (entry) => !isOurs || isReply(entry) || outlasts(entry) || entry.origin === 'earlier-session',
      ),
    ].map(earlier),
    next: found.next.map(earlier),
    failures: found.failures.map(earlier),
  });
  const [first] = found.request;
  const task = fieldValue(found.request, 'task') ?? (first && renderLine(first).replace(/^- /, ''));
  return { task: task && unquoted(task), parts, ownWords };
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
  const { kind, turn, request, revisedIn, correction, detail, form, text, status, origin } = entry;
  const words = { detail: detail && withoutTurns(detail), text: form === 'line' ? withoutTurns(text) : text };
  // A line of a person's own keeps its spelling.
  if (entry.written && !status && turn === undefined && !request)
    return { ...entry, ...words, written: withoutTurns(entry.written) };
  const showsItsAge = turn !== undefined || words.detail !== detail || words.text !== text;
  return changed(entry, {
    ...words,
    kind: kind === 'last-reply' ? 'reply' : kind,
    turn: turn === undefined ? undefined : 'earlier',
    request: request === 'first' ? request : undefined,
    revisedIn: revisedIn !== undefined && correction ? 'later' : undefined,
    correction: correction || undefined,
    origin: status === 'unverified' && !showsItsAge ? 'earlier-session' : origin,
  });
}

/** A sentence of ours, such as the next action, can name a turn too. */
function withoutTurns(sentence: string): string {
  return sentence.replace(/\bin turn \d+/, 'in an earlier session').replace(/\bturn \d+/, 'earlier session');
}
