// A session that starts by reading a handoff file is its destination, and inherits from it as from a pasted packet.
import { describeError } from '../base/errors';
import { logFault } from '../base/home';
import { MINUTE } from '../base/time';
import { isReader } from '../commands/classify';
import { stepsOf, type Step } from '../commands/steps';
import { readHandoffText, workspaceOfHandoff } from '../handoff/folder';
import { describeHandoffs, loadHandoff, packetOf, type HandoffSummary, type LoadedHandoff } from '../handoff/load';
import type { SessionView } from '../health/session-view';
import { viewOfFile } from '../health/sessions';
import { cleaned } from '../record/clean';
import { recordReceived } from '../record/received';
import type { Session, SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import { quoted } from '../rules/handoff-entries';
import { asksToTakeOver } from '../rules/requests';
import { followRules, isInForce } from '../rules/suggest';
import { verdictIn } from './handshake';
import { HANDSHAKE_TURNS } from './transfer';

/** The view as it is once the session has inherited from the handoff that it opened, if it opened one. */
export async function withOpenedHandoff(view: SessionView): Promise<SessionView> {
  const { root, session } = view;
  if (root === null || !session.opened || session.resumedHandoffId !== null || session.forkedFrom !== null) return view;
  try {
    return inherit(view, root, session.opened) ? await viewOfFile(view.file) : view;
  } catch (error) {
    // Whoever asked can do without, and the next look tries again.
    logFault('transfer', describeError(error));
    return view;
  }
}

function inherit(view: SessionView, root: string, opened: NonNullable<Session['opened']>): boolean {
  const files = describeHandoffs(root, { all: true }).filter(
    ({ id, sessionId }) => id !== null && sessionId !== view.id,
  );
  if (files.length === 0) return false;
  const record = recordOf(view);
  const turn = Math.max(...opened.map((each) => each.turn));
  const asked = record.userWords.filter((said) => said.turn <= turn).map(({ text }) => text);
  const reads = readsIn(record, turn, asked);
  const isOpened = ({ name }: HandoffSummary): boolean =>
    opened.some((each) => each.name === name) || reads.some((read) => read.includes(name));
  const named = files.filter(isOpened);
  const byPattern = reads.some((read) => /\*/.test(read) && /hand.?off|\.context-surfing/i.test(read));
  const [file, ...others] = named.length > 0 || !byPattern ? named : files.filter(({ state }) => state === 'pending');
  // Whoever opens several is looking through them.
  if (!file || others.length > 0) return false;

  const endOfTurn = record.turnLog.find((each) => each.turn > turn)?.at ?? record.lastActivityAt ?? Infinity;
  const isAnotherByNow = file.createdAt > endOfTurn + MINUTE;
  // Reading alone may be curiosity. The user must have asked for that work, or the session have given its verdict.
  const hasVerdict = record.replies.some((reply) => reply.turn <= HANDSHAKE_TURNS && verdictIn(reply.text));
  const wasRead = byPattern || reads.some((read) => read.includes(file.name));
  if (isAnotherByNow || !(hasVerdict || (wasRead && asked.some(asksToTakeOver)))) return false;

  const handoff = loadHandoff(file.path);
  // A repository can ship a handoff, whose words become the user's only if the user pointed to that file.
  const isTrusted = handoff.writtenHere || asked.some((text) => text.includes(file.name));
  const packet = isTrusted ? packetWithRules(handoff, view.agent) : '';
  recordReceived(view.key, { handoffId: handoff.id, packet, afterTurn: turn });
  return true;
}

/** The paths and commands by which files were read. A client puts a file that follows an `@` into the prompt. */
function readsIn({ documentsRead, operations }: SessionRecord, lastTurn: number, prompts: string[]): string[] {
  const steps = operations.flatMap(({ action, turn }) =>
    action.type === 'command' && turn <= lastTurn ? stepsOf(action.command) : [],
  );
  const showsContent = (step: Step): boolean =>
    step.program === 'surf' || (isReader(step) && !/^(?:ls|dir|find|wc|stat|rg|grep)$/.test(step.program));
  return [
    ...documentsRead.flatMap(({ path, firstTurn }) => (firstTurn <= lastTurn && workspaceOfHandoff(path) ? path : [])),
    ...steps.filter(showsContent).map(({ text }) => text),
    ...prompts.flatMap((text) => text.match(/(?<!\S)@\S+/g) ?? []),
  ];
}

/** Another tool's file does not label its rules, so they are found as in a prompt. */
function packetWithRules(handoff: LoadedHandoff, agent: string): string {
  const { path, parts, validation } = handoff;
  const text = validation.kind === 'foreign' ? cleaned(readHandoffText(path)) : '';
  const rules = followRules([], text, 1)
    .filter(isInForce)
    .map((rule) => quoted('rule', rule.text));
  return packetOf(
    { facts: handoff, parts: { ...parts, constraints: [...rules, ...parts.constraints] } },
    { agent, path },
  );
}
