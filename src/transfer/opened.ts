// A session that starts by reading a handoff file is its destination, and inherits from it as from a pasted packet.
import { describeError } from '../base/errors';
import { logFault } from '../base/home';
import { baseName } from '../base/paths';
import { MINUTE } from '../base/time';
import { isReader } from '../commands/classify';
import { stepsOf } from '../commands/steps';
import { describeHandoffs, loadHandoff, packetOf, type HandoffSummary } from '../handoff/load';
import type { SessionView } from '../health/session-view';
import { viewOfFile } from '../health/sessions';
import { recordReceived } from '../record/received';
import type { Session, SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import { mentionsGoingOn } from '../rules/requests';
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

function inherit(view: SessionView, root: string, names: NonNullable<Session['opened']>): boolean {
  const files = describeHandoffs(root, { all: true }).filter(
    ({ id, sessionId }) => id !== null && sessionId !== view.id,
  );
  const opened = names.flatMap(({ name, turn }) => {
    const file = files.find((each) => each.name === name);
    return file ? [{ file, turn }] : [];
  });
  if (opened.length === 0) return false;
  const record = recordOf(view);
  const [taken, ...others] = opened.filter(({ file, turn }) => hasTakenOver(record, file, turn));
  // Whoever opens several is looking through them.
  if (!taken || others.length > 0) return false;
  const handoff = loadHandoff(taken.file.path);
  // A repository can ship a handoff, whose words become the user's only if the user pointed to that file.
  const isTrusted = handoff.writtenHere || record.userWords.some(({ text }) => text.includes(taken.file.name));
  const destination = { agent: view.agent, path: handoff.path };
  const packet = isTrusted ? packetOf({ facts: handoff, parts: handoff.parts }, destination) : '';
  recordReceived(view.key, { handoffId: handoff.id, packet, afterTurn: taken.turn });
  return true;
}

/** Reading alone may be curiosity. The user must have asked for that work, or the session have given its verdict. */
function hasTakenOver(record: SessionRecord, file: HandoffSummary, turn: number): boolean {
  const asked = record.userWords.filter((said) => said.turn <= turn).map(({ text }) => text);
  const hasVerdict = record.replies.some((reply) => reply.turn <= HANDSHAKE_TURNS && verdictIn(reply.text));
  const endOfTurn = record.turnLog.find((each) => each.turn > turn)?.at ?? record.lastActivityAt ?? Infinity;
  const isAnotherByNow = file.createdAt > endOfTurn + MINUTE;
  return !isAnotherByNow && (hasVerdict || (asked.some(asksForHandoff) && wasRead(record, file.name, asked)));
}

function asksForHandoff(prompt: string): boolean {
  return /hand.?off|\.context-surfing/i.test(prompt) || mentionsGoingOn(prompt);
}

/** By a tool, by a command, or by the client, which puts a file that follows an `@` into the prompt. */
function wasRead({ documentsRead, operations }: SessionRecord, name: string, prompts: string[]): boolean {
  const commands = operations.flatMap(({ action }) => (action.type === 'command' ? action.command : []));
  const steps = commands.filter((command) => command.includes(name)).flatMap(stepsOf);
  return (
    documentsRead.some(({ path }) => baseName(path) === name) ||
    steps.some((step) => step.text.includes(name) && (isReader(step) || step.program === 'surf')) ||
    prompts.some((text) => text.split(/\s/).some((word) => word.startsWith('@') && word.includes(name)))
  );
}
