import { clip, countCodePoints, oneLine, withThousands } from '../base/text';
import { redact } from '../secrets/redact';
import { bare, bullet, hasLabel, isBullet, renderSection, withField, withoutBullet } from './entries';
import { fitter, type Cuts } from './fit';
import { code, markOf, READ_AFRESH } from './labels';
import { PACKET_HEADINGS, PACKET_LIMIT, PACKET_TITLE } from './layout';
import { mapParts, type Entry, type Handoff, type Parts } from './model';

/** What is known only once a handoff is about to be sent. */
export interface Delivery {
  title?: string;
  /** The handoff file, as the destination would name it. */
  file?: string;
  backupPath?: string;
  goalStatus?: string;
  archivalAuthorization?: string;
  closureStatus?: string;
}

/** The handoff in at most `PACKET_LIMIT` code points. */
export function renderPacket(handoff: Handoff, delivery: Delivery = {}): string {
  const parts = preparedParts(handoff.parts, delivery);
  const render = (some: Parts, cuts?: Cuts): string => redact(compose(handoff, some, delivery, cuts));
  const whole = compose(handoff, parts, delivery);
  if (whole.length < PACKET_LIMIT * 2 && countCodePoints(render(parts)) <= PACKET_LIMIT) return render(parts);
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

/** Each entry as the packet words it, still in the file's parts, by which it is valued. */
function preparedParts(parts: Parts, delivery: Delivery): Parts {
  const set = (entries: Entry[], fields: Record<string, string | undefined>): Entry[] =>
    Object.entries(fields).reduce(
      (all, [label, value]) => (value ? withField(all, label, oneLine(value)) : all),
      entries,
    );
  const changed: Partial<Parts> = {
    info: parts.info.filter((entry) => !hasLabel(entry, 'Started') && !hasLabel(entry, 'Ended')),
    // A plan that is only the todo list says no more than its open items do.
    plan: parts.plan.filter(
      ({ lead, document }) =>
        lead.includes(READ_AFRESH) || !document?.split('\n').every((line) => line.startsWith('- [')),
    ),
    modifiedContext: parts.modifiedContext.map((entry) => relabel(entry, 'Changed, so read afresh: ')),
    activeContext: parts.activeContext.map((entry) => relabel(entry, 'Read afresh: ')),
    completed: parts.completed.map((entry) => (markOf(entry.lead) === 'VERIFIED' ? entry : unverified(entry))),
    inProgress: parts.inProgress.map(unverified),
    pending: parts.pending.map(unverified),
    scope: parts.scope.map(unverified),
    open: parts.open.map(unverified),
    // What a user types at the end of the file lands among the rest of the replies, and must travel all the same.
    extra: [...parts.extra, ...parts.rest.filter(({ document }) => document === undefined)].map(unverified),
    rest: [],
    lifecycle: set(parts.lifecycle, {
      'Goal status': delivery.goalStatus,
      'Source archival authorization': delivery.archivalAuthorization,
      'Source closure status': delivery.closureStatus,
    }),
    recovery: set(parts.recovery, {
      'Backup packet': delivery.backupPath && `${code(delivery.backupPath)} (for recovery only; do not open it)`,
    }),
  };
  return mapParts((name) => (changed[name] ?? parts[name]).map(demoteHeading));
}

function relabel(entry: Entry, prefix: string): Entry {
  return isBullet(entry.lead) ? { ...entry, lead: `- ${prefix}${withoutBullet(entry.lead)}` } : entry;
}

function unverified(entry: Entry): Entry {
  const mark = markOf(entry.lead);
  if (mark === 'UNVERIFIED' || entry.lead.startsWith('#')) return entry;
  const text = withoutBullet(entry.lead);
  return { ...entry, lead: `- UNVERIFIED — ${mark ? 'Claimed: ' : ''}${text}`.trimEnd() };
}

/** A heading of the user's must not open a section of the packet. */
function demoteHeading(entry: Entry): Entry {
  return /^#{1,6} /.test(entry.lead) ? { ...entry, lead: `**${bare(entry.lead.replace(/^#+/, ''))}**` } : entry;
}

/** The packet's sections, each with the parts of the file that belong under it. */
function gather(parts: Parts): Parts {
  const isVerified = (entry: Entry): boolean => markOf(entry.lead) === 'VERIFIED';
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
  return bullet(`Characters cut to fit, as whole entries or at […]: ${named.join(', ') || 'none'}`);
}
