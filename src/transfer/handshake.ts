// What a destination is asked to do first, and what its transcript shows of that.
import type { Emit } from '../agents/events';
import { samePath } from '../base/paths';
import { clip, oneLine } from '../base/text';
import { MINUTE } from '../base/time';
import { checksIn } from '../commands/classify';
import { folderOf, startOf, stepsOf } from '../commands/steps';
import { judge, type RunResult } from '../commands/verdict';
import { isLive } from '../health/health';
import { canaryContract, type ContractRequest } from '../record/canary';
import type { Session } from '../record/session';
import { redactedStart } from '../secrets/redact';
import { listDifferences } from './describe';
import { HANDSHAKE_TURNS, REGRESSION, VERIFIED, type SentinelRun, type Transfer } from './transfer';

// No line begins with a verdict, so a destination that echoes this text has not given one.
// The last line names `Next action`: a later handoff takes what follows it for the user's own words.
const HANDSHAKE = `## Handshake
You are taking this work over from another session. Before you change anything:

1. Read this workspace's instruction files. The packet stands alone: open a file that it names only when the work needs it, and never the backup packet.
2. Answer in the user's language: the packet's \`Reply language\`, or else that of the user's quoted words.
3. Restate the goal, the acceptance criteria, the evidence boundary (what is verified, and what is only claimed) and the next action.
4. Compare the workspace with \`Workspace identity\`: the path, the branch, HEAD and the changed files. What it gives as unknown is no mismatch, nor is a commit of the same work. If it gives a Context Surf hash and \`surf\` is installed, run \`surf handoff verify\` on the handoff file.
5. Run the \`Destination sentinel\`, rather than every earlier check.
6. Give your verdict in English, on a line of its own. Write "${VERIFIED}" if all of it holds, and otherwise "${REGRESSION}" with what differs.

On a mismatch, or at a permission boundary, report the regression and stop. Do not repair the workspace, and do not ask for more access.

Reuse the plan where it is unchanged, and replan only where the handoff records a reason. The sentinel replaces none of the final checks that the task requires: they all still apply. Once verified, carry on from \`Next action\`.`;

/** What a destination's own record shows of the handshake. */
export interface Arrival {
  verdict?: HandshakeVerdict;
  /** By the commands that ran before the verdict; a failure counts until the first edit. */
  sentinelRun: SentinelRun;
  editedBeforeVerdict: boolean;
  /** It has edited or run something since, so the workspace may rightly differ by now. */
  hasMovedOn: boolean;
}

interface Call extends Partial<RunResult> {
  kind: 'edit' | 'command';
  turn: number;
  command: string;
  folder?: string;
}

type HandshakeEvent = Call | { kind: 'verdict'; turn: number; verdict: HandshakeVerdict };

interface HandshakeVerdict {
  verified: boolean;
  /** The rest of the verdict's line, or else the next line. Not redacted. */
  detail: string;
}

const LONGEST_LINE = 4000;
const FENCE = /^\s{0,8}(`{3,}(?!.*`)|~{3,})/;
const QUOTED = /^(?: {0,8}(?:[-*+] )?>| {4}|\t)/;
const WORDS =
  /HANDOFF (VERIFIED|REGRESSION)\b|^(?:handoff (verified|regression)|Handoff ([Vv]erified|[Rr]egression))(?=[.!] |[.!]?$)/;
/** The words stand apart from what leads up to them. */
const CLAUSE_END = /(?:^|[.!:。！：—–→|]| -|ctx \w{2,5}|, so)$/;
const CLAUSE_START = /^(?:$|[.!:,;(。！：，—–|-]|\p{Lu}\p{Ll}|I\b)/u;
/** Talk about a verdict: a promise, a condition, a denial or a report of someone else's. */
const TALK =
  /\b(?:if|unless|until|whether|either|once|when|will|would|shall|should|must|going to|cannot|yet|expect\w*|says?|said|prints?|printed|output|reported|asks?|asked|told|example|options?|one of|previous|earlier|prompt)\b|['’]ll\b|can['’]t\b/i;
const DENIAL = /\b(?:not?|never)\b(?: \w+){0,2}\W{0,3}$/i;
const CONDITION =
  /^\W{0,4}(?:only )?(?:if(?! you(?:'d| would)? (?:want|like|wish|prefer))|unless|once|when|after|or|means|provided|assuming|pending(?! \w+:)|not yet|no$)\b/i;
/** What follows a full stop, or has a main clause of its own, is about something else. */
const NEW_SENTENCE = /^(?:[.!。！](?!\.)|[^,(][^,.]*, (?:I|we|just|let|tell|say)\b)/;

export const ARRIVAL_MINUTES = 10;

type Sighting = { session: Session; arrival: Arrival };
type Judgement = Pick<Transfer, 'state' | 'reason'>;

/** A fresh session's first prompt. `canary` is the source's, which is installed again with the next generation. */
export function firstPrompt(packet: string, canary: ContractRequest | null): string {
  const contract = canary ? [canaryContract({ ...canary, generation: canary.generation + 1 })] : [];
  return [packet.trimEnd(), HANDSHAKE, ...contract].join('\n\n');
}

/** Feed it a destination's events. */
export function followArrival(sentinel: string[]): { apply: Emit; arrival: () => Arrival } {
  let events: HandshakeEvent[] = [];
  const calls = new Map<string, HandshakeEvent>();
  let turn = 0;
  let cwd: string | null = null;
  const apply: Emit = (event) => {
    if (event.kind === 'meta') cwd ??= event.cwd ?? null;
    if (event.kind === 'prompt') turn += 1;
    if (event.kind === 'rewind') {
      turn = Math.min(turn, event.keepTurns);
      events = events.filter((earlier) => earlier.turn <= turn);
    }
    if (turn > HANDSHAKE_TURNS) return;
    if (event.kind === 'reply') {
      const verdict = verdictIn(event.text);
      if (verdict) events.push({ kind: 'verdict', turn, verdict });
    } else if (event.kind === 'tool-start' && (event.action.type === 'command' || event.action.type === 'edit')) {
      const call = { kind: event.action.type, turn, command: '', ...(event.action.type === 'command' && event.action) };
      events.push(call);
      calls.set(event.id, call);
    } else if (event.kind === 'tool-end') {
      const { outcome, exitCode, output } = event;
      Object.assign(calls.get(event.id) ?? {}, { outcome, exitCode, output });
    }
  };
  return { apply, arrival: () => arrivalOf(events, sentinel, cwd) };
}

function arrivalOf(events: HandshakeEvent[], sentinel: string[], cwd: string | null): Arrival {
  const verdicts = events.filter((one) => one.kind === 'verdict');
  // A verdict can be taken back within its turn, and a regression can be put right in a later one.
  const lastOfTurn = verdicts.filter((one, index) => verdicts[index + 1]?.turn !== one.turn);
  const given = lastOfTurn.find((one) => one.verdict.verified) ?? lastOfTurn.at(-1);
  // A closing summary may repeat a verdict that was given before the work began.
  const first = verdicts.find(({ verdict }) => verdict.verified === given?.verdict.verified);
  const position = first ? events.indexOf(first) : events.length;
  const before = events.slice(0, position).filter((one) => one.kind !== 'verdict');
  const calls = events.filter((one) => one.kind !== 'verdict').filter(({ turn }) => turn <= (given?.turn ?? Infinity));
  const firstEdit = calls.findIndex(({ kind }, index) => kind === 'edit' && index >= before.length);
  const asSaid = sentinelRunOf(sentinel, before, cwd);
  const afterwards = sentinelRunOf(sentinel, firstEdit === -1 ? calls : calls.slice(0, firstEdit), cwd);
  return {
    verdict: given && { ...given.verdict, detail: oneLine(redactedStart(given.verdict.detail, 300)) },
    sentinelRun: asSaid === 'not-run' && afterwards === 'failed' ? afterwards : asSaid,
    editedBeforeVerdict: before.some(({ kind, outcome }) => kind === 'edit' && outcome === 'ok'),
    hasMovedOn: events.slice(position).some(({ kind }) => kind !== 'verdict'),
  };
}

function sentinelRunOf(sentinel: string[], calls: Call[], cwd: string | null): SentinelRun {
  if (sentinel.length === 0) return 'none';
  const outcomes = sentinel.map((check) => calls.map((call) => outcomeIn(call, check, cwd)).findLast(Boolean));
  return outcomes.includes('failed')
    ? 'failed'
    : outcomes.includes(undefined)
      ? 'not-run'
      : outcomes.includes('unknown')
        ? 'unknown'
        : 'ran';
}

/** What became of `check`, if this call ran it, however wrapped or piped. Printing or searching for it is no run. */
function outcomeIn(call: Call, check: string, cwd: string | null): 'ran' | 'failed' | 'unknown' | undefined {
  const { command, outcome, output = '' } = call;
  if (outcome !== 'ok' && outcome !== 'failed' && outcome !== 'unknown') return undefined;
  const steps = stepsOf(command);
  if (steps.some(({ text }) => /^surf handoff verify .*--approve/.test(text))) {
    if (outcome === 'unknown') return outcome;
    const said = /^ *Sentinel (passed|failed)/m.exec(output)?.[1];
    return said === undefined ? undefined : said === 'passed' ? 'ran' : 'failed';
  }
  const checks = checksIn(check);
  const wanted =
    checks.length > 0 ? checks.map(({ step }) => step) : stepsOf(check).filter(({ program }) => program !== 'cd');
  const isRun = wanted.every((one) =>
    steps.some((step) => {
      const [here, there] = [folderOf(step, startOf(call, cwd)), folderOf(one, cwd)];
      // Some agents do not record where their shell stands.
      const isUnplaced =
        cwd === null || here === null || there === null || (step.folder === '.' && call.folder === undefined);
      return step.text === one.text && (isUnplaced || samePath(here, there));
    }),
  );
  if (!isRun) return undefined;
  if (outcome === 'unknown') return outcome;
  const { verdict } = judge(command, { ...call, outcome });
  if (verdict === 'nothing ran') return undefined;
  if (verdict !== 'failed') return 'ran';
  // Another check of the same line may be the one that failed.
  const kinds = checks.map(({ kind }) => kind);
  const others = checksIn(command).filter(({ step }) => wanted.every(({ text }) => text !== step.text));
  const isOwn = kinds.includes('test') && others.every(({ kind }) => kind !== 'test') && /\d+ fail|FAIL/.test(output);
  return others.length === 0 || isOwn ? 'failed' : undefined;
}

/** The verdict that a reply gives in its own voice. Of two that contradict each other, the regression counts. */
export function verdictIn(reply: string): HandshakeVerdict | undefined {
  if (!/handoff/i.test(reply)) return undefined;
  const lines = ownLines(reply);
  const verdicts: HandshakeVerdict[] = [];
  let isAnnounced = false;
  for (const [index, { text, isListed }] of lines.entries()) {
    const verdict = isAnnounced ? undefined : verdictOfLine(text);
    if (verdict) verdicts.push({ ...verdict, detail: verdict.detail || (lines[index + 1]?.text ?? '') });
    // "I will answer with:" covers the line after it, or the whole list after it.
    const listGoesOn: boolean = isAnnounced && isListed && lines[index + 1]?.isListed === true;
    isAnnounced = listGoesOn || (text.endsWith(':') && TALK.test(lastSentence(text)));
  }
  return verdicts.find(({ verified }) => !verified) ?? verdicts[0];
}

function verdictOfLine(line: string): HandshakeVerdict | undefined {
  const found = WORDS.exec(line);
  if (!found) return undefined;
  const before = line.slice(0, found.index).trimEnd();
  const after = line.slice(found.index + found[0].length).trim();
  const leadIn = lastSentence(before);
  const isInQuotes = (before.match(/["“”]/g)?.length ?? 0) % 2 === 1;
  if (isInQuotes || !CLAUSE_END.test(before) || !CLAUSE_START.test(after)) return undefined;
  const verified = /verified/i.test(found[0]);
  const isReason = !verified && /^[:：—–-] ?(?!if\b)\w/i.test(after);
  if (CONDITION.test(after) && !NEW_SENTENCE.test(after) && !isReason) return undefined;
  if (TALK.test(leadIn) || (verified && DENIAL.test(leadIn))) return undefined;
  return { verified, detail: after.replace(/^[^\p{L}\p{N}]+/u, '') };
}

function lastSentence(text: string): string {
  return text.split(/[.!?。！](?: |$)/).at(-1) ?? '';
}

/** The lines outside code and quotations, without their decoration. */
function ownLines(reply: string): { text: string; isListed: boolean }[] {
  let open: string | undefined;
  return reply.split(/\r?\n/).flatMap((whole) => {
    const line = clip(whole, LONGEST_LINE);
    const fence = FENCE.exec(line)?.[1];
    if (fence && (!open || fence.startsWith(open))) open = open ? undefined : fence;
    if (fence || open || QUOTED.test(line) || line.trim() === '') return [];
    const bare = line.replace(/^\s*(?:#{1,6}|[-*+]|\d{1,3}[.)]) /, '');
    const text = oneLine(bare.replace(/[*`\p{Extended_Pictographic}✓✗]|\uFE0F|(?<![^\W_])_|_(?![^\W_])/gu, ''));
    return [{ text, isListed: bare !== line }];
  });
}

/** A transfer's state, from what is known now. Only `verified` is final: a late verdict still counts. */
export function judgeTransfer(transfer: Transfer, sighting: Sighting | undefined, now: number): Judgement {
  const { ending, differences } = transfer;
  const verdict = sighting?.arrival.verdict;
  if (verdict) {
    const hasFailed = verdict.verified && sighting.arrival.sentinelRun === 'failed' && !transfer.isSentinelStale;
    const found = [
      ...(differences?.length ? [`At launch the workspace differed: ${listDifferences(differences)}.`] : []),
      ...(hasFailed ? ['The sentinel had passed in the source.'] : []),
    ];
    if (verdict.verified && found.length === 0) return { state: 'verified', reason: null };
    const said = verdict.verified
      ? `The destination said ${VERIFIED}, which our own check overrules.`
      : `The destination reported: ${verdict.detail.replace(/\.$/, '') || 'no reason'}.`;
    return { state: 'regression', reason: [said, ...found].join(' ') };
  }
  if (sighting) return withoutVerdict(transfer, sighting.session, now);
  if (ending && transfer.state !== 'failed') {
    const wasLaunched = transfer.state !== 'starting';
    return { state: 'failed', reason: ending.cause + (wasLaunched ? ' No session with the packet was found.' : '') };
  }
  const isAttended = transfer.owner !== null && transfer.owner.terminal === undefined;
  const isOverdue = transfer.state !== 'copied' && !isAttended && now - transfer.startedAt > ARRIVAL_MINUTES * MINUTE;
  if (ending || !isOverdue) return { state: transfer.state, reason: transfer.reason };
  return { state: 'silent', reason: `No session with the packet appeared within ${ARRIVAL_MINUTES} minutes.` };
}

function withoutVerdict({ ending }: Transfer, session: Session, now: number): Judgement {
  if (session.turns > HANDSHAKE_TURNS) {
    return { state: 'silent', reason: `The destination gave no verdict in its first ${HANDSHAKE_TURNS} turns.` };
  }
  if (session.activity === 'failed') {
    const cause = session.error ?? 'no cause given';
    return { state: 'failed', reason: `The destination's turn ended in an error: ${cause}` };
  }
  if (ending) return { state: ending.isFault ? 'failed' : 'silent', reason: `${ending.cause} It gave no verdict.` };
  if ((session.activity === 'working' || session.isEndAssumed) && isLive(session, now))
    return { state: 'arrived', reason: null };
  const what = { working: 'fell silent', done: 'ended its turn', interrupted: 'was interrupted', closed: 'was closed' };
  return { state: 'silent', reason: `The destination ${what[session.activity]} without a verdict.` };
}
