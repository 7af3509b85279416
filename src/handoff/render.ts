// Writes a handoff as a file, as a packet, or as short notes.

import { unicodeEscape } from '../base/json';
import { clip, countCodePoints, oneLine, withThousands } from '../base/text';
import { REASON } from '../rules/cues';
import {
  bullet,
  changed,
  code,
  field,
  isKind,
  isReply,
  prefixed,
  renderEntries,
  withField,
} from '../rules/handoff-entries';
import { bare, isBullet, renderLine, type Entry, type EntryKind } from '../rules/handoff-labels';
import { redact } from '../secrets/redact';
import { fitted } from './draft/fit';
import { proseSentences } from './draft/passages';
import { turnOf } from './draft/rank';
import {
  FILE_HEADINGS,
  FILE_TITLE,
  FORMAT_VERSION,
  isFileList,
  isVerified,
  mapParts,
  NONE,
  PACKET_HEADINGS,
  PACKET_LIMIT,
  PACKET_TITLE,
  partsWith,
  REST_HEADING,
  type Handoff,
  type HandoffFacts,
  type Heading,
  type Parts,
} from './model';

/** What is known only once a handoff is about to be sent. */
export interface Delivery {
  title?: string;
  /** The handoff file, as the destination would name it. */
  file?: string;
  backupPath?: string;
  goalStatus?: string;
  archivalAuthorization?: string;
  /** In code points, where the way has less room than a packet may take. */
  size?: number;
}

const NOTES_SIZE = 4500;
/** For the lines that a packet gets when it is sent. */
const DELIVERY_LENGTH = 560;

export function renderFile({ facts, parts }: Handoff): string {
  return renderFrontMatter(facts) + renderFileBody(parts);
}

export function renderFileBody(parts: Parts, title = FILE_TITLE): string {
  const sections = FILE_HEADINGS.map((heading) => renderSection(heading, parts[heading.part]));
  const extra = parts.extra.length > 0 ? [`${renderEntries(parts.extra)}\n`] : [];
  const rest = parts.rest.length > 0 ? [renderSection(REST_HEADING, parts.rest)] : [];
  return [`# ${title}\n`, ...sections, ...extra, ...rest].join('\n');
}

/** JSON is YAML. Written so, `0123456` stays a string, and a checkpoint needs no YAML library. */
export function renderFrontMatter(facts: HandoffFacts): string {
  const lines = Object.entries({ surf: FORMAT_VERSION, ...facts }).map(
    ([key, value]) =>
      `${key}: ${JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, unicodeEscape)}`,
  );
  return `---\n${lines.join('\n')}\n---\n`;
}

function renderSection({ title, none }: Pick<Heading, 'title' | 'none'>, entries: Entry[]): string {
  return `## ${title}\n${entries.length > 0 ? renderEntries(entries) : none}\n`;
}

/** The handoff in at most `PACKET_LIMIT` code points. */
export function renderPacket({ facts, parts: given }: Handoff, delivery: Delivery = {}): string {
  const parts = preparedParts(given);
  const whole = packetBody(parts);
  const withCuts = (some: Parts): Parts => {
    const cut = field('cuts', withThousands(Math.max(0, whole.length - packetBody(some).length)));
    return some === parts ? some : { ...some, recovery: [...some.recovery, cut] };
  };
  const sizeOf = (some: Parts): number => countCodePoints(redact(packetBody(withCuts(some), parts)));
  const render = (some: Parts): string =>
    redact(`${packetHead(facts, delivery)}\n${packetBody(delivered(withCuts(some), delivery), parts)}`);
  const frame = partsWith({ lifecycle: parts.lifecycle, recovery: parts.recovery });
  // One of our files leaves the same room for every delivery, so that what is printed and what is sent are cut alike.
  const reserved = facts.source && delivery.size === undefined ? DELIVERY_LENGTH : 0;
  const size = (delivery.size ?? PACKET_LIMIT) - Math.max(countCodePoints(render(frame)) - sizeOf(frame), reserved);
  const fits = whole.length < PACKET_LIMIT * 2 && sizeOf(parts) <= size;
  return render(fits ? parts : fitted(parts, { size, sizeOf }));
}

/** How many code points the packet of these parts would have, uncut. */
export function packetSize(parts: Parts): number {
  return countCodePoints(packetBody(preparedParts(parts))) + DELIVERY_LENGTH;
}

function delivered(parts: Parts, { goalStatus, archivalAuthorization, backupPath }: Delivery): Parts {
  const set = (entries: Entry[], kind: EntryKind, value?: string): Entry[] =>
    value ? withField(entries, kind, oneLine(value)) : entries;
  return {
    ...parts,
    lifecycle: set(set(parts.lifecycle, 'goal-status', goalStatus), 'archival', archivalAuthorization),
    recovery: set(parts.recovery, 'backup', backupPath && `${code(backupPath)} (for recovery only; do not open it)`),
  };
}

/** Each entry as the packet words it, still in the file's parts, by which it is scored. */
function preparedParts(parts: Parts): Parts {
  const relabel = (entries: Entry[], kind: EntryKind): Entry[] =>
    entries.map((entry) => (isBullet(renderLine(entry)) ? prefixed(entry, undefined, kind) : entry));
  const prepared: Partial<Parts> = {
    info: parts.info.filter(({ kind }) => kind !== 'started' && kind !== 'ended'),
    // A plan that is only the todo list says no more than its open items do.
    plan: parts.plan.filter(
      ({ kind, form, text }) =>
        kind === 'plan-file' || form !== 'document' || !text.split('\n').every((line) => line.startsWith('- [')),
    ),
    // A plan's steps are listed once.
    pending: parts.pending
      .filter(
        ({ kind, text }) =>
          kind !== 'plan-step' || !parts.plan.some((plan) => plan.kind === 'plan' && plan.text.includes(text)),
      )
      .map(unverified),
    modifiedContext: relabel(parts.modifiedContext, 'changed-file'),
    activeContext: relabel(parts.activeContext, 'read-afresh'),
    completed: parts.completed.map((entry) => (isVerified(entry) ? entry : unverified(entry))),
    inProgress: parts.inProgress.map((entry) => (entry.speaker ? entry : unverified(entry))),
    scope: parts.scope.map(unverified),
    open: parts.open.map(unverified),
    // What a user types at the end of the file lands among the rest of the replies, and must travel all the same.
    extra: [...parts.extra, ...parts.rest.filter(({ form }) => form !== 'document')].map(unverified),
    rest: [],
  };
  return mapParts((name) => (prepared[name] ?? parts[name]).map(demoteHeading));
}

function unverified(entry: Entry): Entry {
  if (entry.status === 'unverified' || (entry.speaker ?? entry.quotes) === 'user' || renderLine(entry).startsWith('#'))
    return entry;
  return prefixed(entry, 'unverified', isVerified(entry) ? 'claimed' : undefined);
}

/** A heading of the user's must not open a section of the packet. */
function demoteHeading(entry: Entry): Entry {
  const title = entry.kind === 'heading' ? /^#+ (.*)/s.exec(entry.text)?.[1] : undefined;
  return title === undefined ? entry : bullet(title, { written: `**${bare(title)}**` });
}

/** The packet's sections, each with the parts of the file that belong under it. */
function gather(parts: Parts): Parts {
  const isSaid = ({ speaker }: Entry): boolean => speaker !== undefined;
  const isPlanOfChat = isKind('plan', 'inherited-plan', 'earlier-plan', 'plan-reasons');
  // The task's own prompt takes its place among the last turns. A note has no turn, and comes before them.
  const lastTurns = [...parts.request, ...parts.inProgress]
    .filter(isSaid)
    .sort((one, other) => turnOf(one) - turnOf(other));
  return {
    ...parts,
    request: [...parts.info, ...parts.drift, ...parts.request.filter((entry) => !isSaid(entry)), ...lastTurns],
    criteria: [...parts.intent, ...parts.criteria],
    constraints: [
      ...parts.constraints,
      ...parts.modifiedContext,
      ...parts.activeContext,
      ...parts.plan.filter((entry) => !isPlanOfChat(entry)),
    ],
    completed: parts.completed.filter(isVerified),
    open: [
      ...parts.completed.filter((entry) => !isVerified(entry)),
      ...parts.inProgress.filter((entry) => !isSaid(entry)),
      ...parts.pending,
      ...parts.plan.filter(isPlanOfChat).map(unverified),
      ...parts.scope,
      ...parts.extra,
      ...parts.open,
    ],
  };
}

function packetHead(facts: HandoffFacts, { title = PACKET_TITLE, file }: Delivery): string {
  const short = (text: string | null | undefined): string => clip(oneLine(text ?? 'unknown'), 200);
  return [
    `# ${title}`,
    `Created: ${short(facts.created)}`,
    `Source thread: ${short(facts.source?.sessionId)}`,
    `Source host: ${facts.host ? `${short(facts.host)} (host name)` : 'unknown'}`,
    `Handoff id: ${short(facts.id)}`,
    ...(file ? [`Handoff file: ${code(clip(file, 600))}`] : []),
    '',
  ].join('\n');
}

/** With `uncut`, a section that has lost all its entries says so. */
function packetBody(parts: Parts, uncut?: Parts): string {
  const [gathered, before] = [gather(parts), uncut && gather(uncut)];
  return PACKET_HEADINGS.map((heading) => {
    const wasCut = before && heading.part !== 'criteria' && before[heading.part].length > 0;
    return renderSection(wasCut ? { ...heading, none: 'None in this packet.' } : heading, gathered[heading.part]);
  }).join('\n');
}

/** A short note in the manner of a `HANDOFF.md`. */
export function renderNotes({ facts, parts: all }: Handoff): string {
  const isLastReply = isKind('last-reply');
  const parts = partsWith({
    info: all.info.filter(isKind('task', 'latest-request', 'state')),
    request: all.request,
    constraints: all.constraints,
    open: [...all.open, ...all.inProgress.filter((entry) => !isLastReply(entry))].flatMap(decisionsIn),
    completed: all.completed,
    inProgress: [
      ...all.open.filter(isAboutACheck),
      ...all.inProgress.filter((entry) => isLastReply(entry) || !(entry.speaker ?? isKind('output', 'command')(entry))),
    ],
    pending: all.pending,
    next: all.next,
  });
  return notesOf(facts, fitted(parts, { size: NOTES_SIZE, sizeOf: (some) => countCodePoints(notesOf(facts, some)) }));
}

function notesOf(facts: HandoffFacts, parts: Parts): string {
  const claimed = parts.completed.filter((entry) => !isVerified(entry) && !isFileList(entry));
  const sections: [string, Entry[]][] = [
    ['Goal', [...parts.info, ...parts.request]],
    ['Decisions and why', [...parts.constraints, ...parts.open]],
    ['Files touched', parts.completed.filter(isFileList)],
    ['Verified', parts.completed.filter(isVerified)],
    ['In progress', [...claimed, ...parts.inProgress, ...parts.pending]],
    ['Next step', parts.next],
  ];
  const head = `# Handoff notes\n\nWritten ${facts.created}. What the agent said is its claim, and a later turn overrides an earlier one.\n`;
  return [head, ...sections.map(([title, entries]) => renderSection({ title, none: NONE }, entries))].join('\n');
}

function isAboutACheck(entry: Entry): boolean {
  const isCheck = isKind('passed-check', 'failed-check', 'hidden-failure', 'empty-check', 'unknown-check');
  const isClaim = isKind('unbacked-claim', 'claimed');
  return entry.status === 'unverified' && !entry.origin && (isCheck(entry) || isClaim(entry));
}

function decisionsIn(entry: Entry): Entry[] {
  if (entry.topic === 'decision') return [entry];
  if (!isReply(entry) || entry.via === 'mid-turn') return [];
  const sentences = proseSentences(entry.text).filter((sentence) => REASON.test(sentence));
  return sentences.length > 0 ? [changed(entry, { status: undefined, text: sentences.join('\n') })] : [];
}
