// Writes a handoff as a file, as a packet, or as short notes.

import { unicodeEscape } from '../base/json';
import { clip, countCodePoints, oneLine, withThousands } from '../base/text';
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
import { fitter, type Cuts } from './draft/fit';
import { proseSentences } from './draft/passages';
import { DECISION } from './draft/score';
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
}

const NOTES_BUDGET = 4500;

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
export function renderPacket(handoff: Handoff, delivery: Delivery = {}): string {
  const parts = preparedParts(handoff.parts, delivery);
  const render = (some: Parts, cuts?: Cuts): string => redact(compose(handoff, some, delivery, cuts));
  const whole = compose(handoff, parts, delivery).length < PACKET_LIMIT * 2 ? render(parts) : undefined;
  if (whole && countCodePoints(whole) <= PACKET_LIMIT) return whole;
  const fit = fitter(parts);
  // Costs are estimates, so close in on the budget whose rendering comes nearest to the limit.
  let best: string | undefined;
  let budget = PACKET_LIMIT - 800;
  for (let round = 0; budget > 0 && (round < 5 || best === undefined); round++) {
    const fitted = fit(budget);
    const text = render(fitted.parts, fitted.cuts);
    const room = PACKET_LIMIT - countCodePoints(text);
    if (room >= 0 && text.length > (best?.length ?? 0)) best = text;
    if (room >= 0 && room < 40) break;
    budget += room - 15 * (round + 1);
  }
  return best ?? render(fit(0).parts, fit(0).cuts);
}

/** Each entry as the packet words it, still in the file's parts, by which it is scored. */
function preparedParts(parts: Parts, delivery: Delivery): Parts {
  const { goalStatus, archivalAuthorization, backupPath } = delivery;
  const set = (entries: Entry[], kind: EntryKind, value?: string): Entry[] =>
    value ? withField(entries, kind, oneLine(value)) : entries;
  const relabel = (entries: Entry[], kind: EntryKind): Entry[] =>
    entries.map((entry) => (isBullet(renderLine(entry)) ? prefixed(entry, undefined, kind) : entry));
  const prepared: Partial<Parts> = {
    info: parts.info.filter(({ kind }) => kind !== 'started' && kind !== 'ended'),
    // A plan that is only the todo list says no more than its open items do.
    plan: parts.plan.filter(
      ({ kind, form, text }) =>
        kind === 'plan-file' || form !== 'document' || !text.split('\n').every((line) => line.startsWith('- [')),
    ),
    modifiedContext: relabel(parts.modifiedContext, 'changed-file'),
    activeContext: relabel(parts.activeContext, 'read-afresh'),
    completed: parts.completed.map((entry) => (isVerified(entry) ? entry : unverified(entry))),
    inProgress: parts.inProgress.map(unverified),
    pending: parts.pending.map(unverified),
    scope: parts.scope.map(unverified),
    open: parts.open.map(unverified),
    // What a user types at the end of the file lands among the rest of the replies, and must travel all the same.
    extra: [...parts.extra, ...parts.rest.filter(({ form }) => form !== 'document')].map(unverified),
    rest: [],
    lifecycle: set(set(parts.lifecycle, 'goal-status', goalStatus), 'archival', archivalAuthorization),
    recovery: set(parts.recovery, 'backup', backupPath && `${code(backupPath)} (for recovery only; do not open it)`),
  };
  return mapParts((name) => (prepared[name] ?? parts[name]).map(demoteHeading));
}

function unverified(entry: Entry): Entry {
  if (entry.status === 'unverified' || renderLine(entry).startsWith('#')) return entry;
  return prefixed(entry, 'unverified', isVerified(entry) ? 'claimed' : undefined);
}

/** A heading of the user's must not open a section of the packet. */
function demoteHeading(entry: Entry): Entry {
  const title = entry.kind === 'heading' ? /^#+ (.*)/s.exec(entry.text)?.[1] : undefined;
  return title === undefined ? entry : bullet(title, { written: `**${bare(title)}**` });
}

/** The packet's sections, each with the parts of the file that belong under it. */
function gather(parts: Parts): Parts {
  return {
    ...parts,
    request: [...parts.info, ...parts.drift, ...parts.request],
    criteria: [...parts.intent, ...parts.criteria],
    constraints: [...parts.constraints, ...parts.modifiedContext, ...parts.activeContext, ...parts.plan],
    completed: parts.completed.filter(isVerified),
    open: [
      ...parts.completed.filter((entry) => !isVerified(entry)),
      ...parts.pending,
      ...parts.scope,
      ...parts.extra,
      ...parts.open,
      ...parts.inProgress,
    ],
  };
}

function compose({ facts, parts: uncut }: Handoff, parts: Parts, delivery: Delivery, cuts?: Cuts): string {
  const gathered = gather({ ...parts, recovery: [...parts.recovery, ...(cuts ? [describeCuts(cuts)] : [])] });
  const before = gather(uncut);
  const lookUp = uncut.rest.length > 0 ? ' (its last section is for look-up only)' : '';
  const short = (text: string | null | undefined): string => clip(oneLine(text ?? 'unknown'), 200);
  const head = [
    `# ${delivery.title ?? PACKET_TITLE}`,
    `Created: ${short(facts.created)}`,
    `Source thread: ${short(facts.source?.sessionId)}`,
    `Source host: ${facts.host ? `${short(facts.host)} (host name)` : 'unknown'}`,
    `Handoff id: ${short(facts.id)}`,
    ...(delivery.file ? [`Handoff file, to be read in full: ${code(clip(delivery.file, 600))}${lookUp}`] : []),
  ];
  const sections = PACKET_HEADINGS.map((heading) => {
    const wasCut = cuts && heading.part !== 'criteria' && before[heading.part].length > 0;
    return renderSection(wasCut ? { ...heading, none: 'None in this packet.' } : heading, gathered[heading.part]);
  });
  return [`${head.join('\n')}\n`, ...sections].join('\n');
}

function describeCuts({ logs, agent, other, user }: Cuts): Entry {
  const amounts: [number, string][] = [
    [logs, 'pasted logs and code'],
    [agent, "the agent's account"],
    [other, 'documents and lists'],
    [user, "the user's words"],
  ];
  const named = amounts.filter(([count]) => count > 0).map(([count, what]) => `${withThousands(count)} of ${what}`);
  return field('cuts', named.join(', ') || 'none');
}

/** A short note in the manner of a `HANDOFF.md`. */
export function renderNotes({ facts, parts: all }: Handoff): string {
  const { parts } = fitter(
    partsWith({
      info: all.info.filter(isKind('task')),
      request: all.request.filter(({ form, request }) => form !== 'quote' || request),
      constraints: all.constraints,
      open: all.open.flatMap(decisionsIn),
      completed: all.completed,
      inProgress: [...all.open.filter(isAboutACheck), ...all.inProgress],
      pending: all.pending,
      next: all.next,
    }),
  )(NOTES_BUDGET);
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
  if (!isReply(entry) || entry.via === 'mid-turn') return [];
  const sentences = proseSentences(entry.text).filter((sentence) => DECISION.test(sentence));
  return sentences.length > 0 ? [changed(entry, { status: undefined, text: sentences.join('\n') })] : [];
}
