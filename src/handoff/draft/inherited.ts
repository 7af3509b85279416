import { handoffIdIn, INTENT_LABEL, intentFrameIn } from '../../rules/sentences';
import { fieldValue, hasLabel, isBullet, placeEntries } from '../entries';
import { EARLIER_PLAN, EXIT_REASON, isAgents, isUsers, TASK, unquoted } from '../labels';
import { PACKET_HEADINGS } from '../layout';
import { partsWith, type Entry, type PartName, type Parts } from '../model';
import { ANCHOR_CRITERIA } from './standing';

/** What a session took over from the packet that it began with. */
export interface Inherited {
  task: string | undefined;
  parts: Parts;
  /** What the user typed around the packet and its handshake. */
  ownWords: string;
}

const OUTLASTS = /^- UNVERIFIED — (?:To do|Out of scope|Files edited|Failed|From an earlier session)/;
const END_OF_OUR_HANDSHAKE = /carry on from `Next action`/;
const END_OF_ANY_HANDSHAKE = /HANDOFF (?:VERIFIED|REGRESSION)|CANARY TRIPPED/;

/** Undefined unless the prompt holds a packet. Its identity, sentinel and handshake belong to that transfer, and stay behind. */
export function inheritedFrom(prompt: string): Inherited | undefined {
  if (!/^## Destination sentinel$/im.test(prompt) || !/^## Goal$/im.test(prompt)) return undefined;
  const lines = prompt.split('\n');
  const found = partsWith({});
  let part: PartName | undefined;
  let titleLine: number | undefined;
  for (const { entry, line } of placeEntries(lines)) {
    const title = /^#{1,2} (.*)/.exec(entry.lead)?.[1]?.trim().toLowerCase();
    if (title === undefined) {
      if (part && !/^(?:- )?None\b/.test(entry.lead)) found[part].push(entry);
      continue;
    }
    part = PACKET_HEADINGS.find((heading) => heading.title.toLowerCase() === title)?.part;
    if (part ?? title.endsWith('handoff')) titleLine ??= line;
    if (title === 'goal continuity') part = 'constraints';
  }
  const ownWords = [...lines.slice(0, titleLine), ...linesAfterPacket(lines)].join('\n').trim();
  const isGoal = (entry: Entry): boolean =>
    !hasLabel(entry, TASK) && !hasLabel(entry, EXIT_REASON) && !/^- (?:Drift\b|Source session:)/.test(entry.lead);
  const isOurs = handoffIdIn(prompt) !== undefined;
  const parts = partsWith({
    request: found.request.filter(isGoal).map(earlier),
    criteria: (isOurs ? withoutFrame(found.criteria, intentFrameIn(prompt)) : found.criteria).map(earlier),
    communication: found.communication,
    constraints: found.constraints
      .filter(({ lead }) => !/^- (?:Read afresh|Changed, so read|Plan\b)/.test(lead))
      .map(earlier),
    plan: found.constraints
      .filter(({ lead }) => lead.startsWith('- Plan, from'))
      .map((entry) => ({ ...entry, lead: `- ${EARLIER_PLAN}, from an earlier session:` })),
    open: [
      // Its checks are stale by now, but a commit or a pull request is still worth knowing of.
      ...found.completed
        .filter(({ lead }) => lead.startsWith('- VERIFIED — ') && !lead.includes('check passed'))
        .map((entry) => ({ ...entry, lead: entry.lead.replace('VERIFIED', 'UNVERIFIED').replace(/ in turn \d+/, '') })),
      ...found.open.filter((entry) => !isOurs || isAgents(entry) || isUsers(entry) || OUTLASTS.test(entry.lead)),
    ].map(earlier),
    next: found.next.map(earlier),
    failures: found.failures.map(earlier),
  });
  const task = fieldValue(found.request, TASK) ?? found.request[0]?.lead.replace(/^- /, '');
  return { task: task && unquoted(task), parts, ownWords };
}

/** The frame that was handed over is the session's own from then on, and travels only while the session follows it. */
function withoutFrame(criteria: Entry[], frame: string | undefined): Entry[] {
  if (frame === undefined) return criteria;
  return criteria.flatMap((entry) => {
    if (entry.lead.startsWith(`- ${INTENT_LABEL}`)) return [];
    if (!entry.lead.startsWith(`- ${ANCHOR_CRITERIA}`)) return [entry];
    const fromPlan = (entry.quote ?? '').split('\n').filter((line) => !frame.includes(line));
    return fromPlan.length > 0 ? [{ ...entry, quote: fromPlan.join('\n') }] : [];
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
  const lead = entry.lead
    .replace(/ \((?:latest request|partly revised in turn \d+)\)/, '')
    .replace(/revised in turn \d+:/, 'revised later:')
    .replace("Agent's last reply", 'Agent')
    .replace(/\bin turn \d+/, 'in an earlier session')
    .replace(/\bturn \d+/, 'earlier session');
  const isUnmarked = lead.startsWith('- UNVERIFIED — ') && !lead.includes('earlier session');
  return { ...entry, lead: isUnmarked ? lead.replace('— ', '— From an earlier session: ') : lead };
}
