// The hook's part in a transfer. It needs most of the code, so it is loaded only when `arrival.ts` sees a cause.
import { describeError } from '../../base/errors';
import { logFault } from '../../base/home';
import { clip, oneLine } from '../../base/text';
import { describeAge } from '../../base/time';
import type { Changes } from '../../handoff/compare';
import { readHandoffText } from '../../handoff/folder';
import { holdsHandoff, loadHandoff } from '../../handoff/load';
import { writeHandoff } from '../../handoff/write';
import type { SessionView } from '../../health/session-view';
import { roomIn, type HookContext, type Told } from '../../mode/hook-context';
import { inQuotes } from '../../rules/handoff-entries';
import { catchUp, deliver } from '../../transfer/deliver';
import { handoffBeforeClear, workToContinue, type Candidate } from '../../transfer/earlier-work';
import type { Newcomer } from '../../transfer/fate';
import { changeTransfer } from '../../transfer/journal';
import { withOpenedHandoff } from '../../transfer/opened';
import { settleQuietly } from '../../transfer/settle';
import { REGRESSION, type Transfer } from '../../transfer/transfer';
import { pinnedRules } from './keep-list';

const WAY_OUT = 'The user can restore it, or go on without it: surf handoff update --accept-loss';
const MOST_LISTED = 5;
/** For the line that says where `surf` is. */
const FOR_A_PATH = 200;

/** The packet of the handoff that the cleared session wrote, if it wrote one. */
export async function afterClear(hook: HookContext, newcomer: Newcomer, hasAsked: boolean): Promise<Told | undefined> {
  const handoff = await handoffBeforeClear(newcomer);
  const lead =
    'The user cleared the last session to go on here, and this is its handoff. ' +
    'If their prompt is about other work, follow the prompt.';
  return handoff && bring(hook, newcomer, { lead, hasAsked, file: async () => handoff.path });
}

/** The work that a bare "continue" means, or the sessions that it could mean. */
export async function onContinue(hook: HookContext, newcomer: Newcomer): Promise<Told | undefined> {
  const candidates = await workToContinue(newcomer);
  const [work] = candidates;
  if (!work) return undefined;
  if (candidates.length > 1 || work.mayBeInUse) return { toAgent: choiceAmong(candidates, hook.now) };
  const { view, handoff, ending } = work;
  const lead = `The user asks to continue. The last session here, in ${view.agentName}, ${ending}, and this is its handoff.`;
  const file = async (): Promise<string> =>
    handoff?.path ?? (await writeHandoff({ view, root: newcomer.root, exitReason: `it ${ending}` })).path;
  return bring(hook, newcomer, { lead, hasAsked: true, file });
}

/** Lets a destination inherit from the file that it read, and records its verdict. */
export async function followDestination(view: SessionView, root: string): Promise<SessionView> {
  const current = await withOpenedHandoff(view);
  if (current.session.resumedHandoffId !== null) await settleQuietly(root);
  return current;
}

/** Before a session reads a handoff of ours to take its work over. */
export async function beforeReading(root: string, file: string): Promise<Told | undefined> {
  return loadHandoff(file).writtenHere ? toBoth(describeChanges(await catchUp(file, root))) : undefined;
}

/** At the first prompt of a session that has had its packet since the clear. */
export async function afterWaiting(root: string, transfer: Transfer): Promise<Told | undefined> {
  if (!holdsHandoff(transfer.file, transfer.handoffId)) return undefined;
  const changes = await catchUp(transfer.file, root);
  const isNews = changes.lost.length === 0 || changes.lost.join() !== transfer.differences?.join();
  changeTransfer(root, transfer, { differences: changes.lost });
  const told = toBoth(describeChanges(changes));
  return told && (isNews ? told : { toAgent: told.toAgent });
}

function describeChanges({ moved, lost }: Changes): string | undefined {
  if (lost.length > 0)
    return `${REGRESSION}: some of the handoff's work is gone. ${[...lost, ...moved].join(' ')} ${WAY_OUT}`;
  return moved.length > 0
    ? `The handoff file was brought up to date, so this is no mismatch. ${moved.join(' ')}`
    : undefined;
}

function toBoth(text: string | undefined): Told | undefined {
  return text === undefined ? undefined : { toAgent: `Context Surf: ${text}`, toUser: `Context Surf: ${text}` };
}

interface Bringing {
  lead: string;
  hasAsked: boolean;
  file(): Promise<string>;
}

async function bring({ call, dialect }: HookContext, { root }: Newcomer, bringing: Bringing): Promise<Told> {
  const { hasAsked } = bringing;
  try {
    const file = await bringing.file();
    const lead = [pinnedRules(root, readHandoffText(file)), `Context Surf: ${bringing.lead}\n\n`]
      .filter(Boolean)
      .join('\n\n');
    const recipient = { root, agent: dialect.agent, sessionId: call.sessionId, hasAsked };
    const room = roomIn(dialect) - Buffer.byteLength(lead) - FOR_A_PATH;
    const { prompt, goal, ...changes } = await deliver(file, { ...recipient, room });
    const toUser = [
      `Context Surf: this session has the handoff of ${inQuotes(clip(oneLine(goal), 80))}`,
      describeChanges(changes),
      !hasAsked && call.prompt === null && changes.lost.length === 0 && 'Your first prompt here takes it up.',
    ];
    return { toAgent: lead + prompt, toUser: toUser.filter(Boolean).join('\n'), isPacket: true };
  } catch (error) {
    const cause = describeError(error);
    logFault('hook', cause);
    const toUser = `Context Surf could not bring the earlier work here. ${clip(oneLine(cause), 500)}`;
    return { toAgent: `${toUser} Tell the user, and do not guess what it was.`, toUser };
  }
}

function choiceAmong(candidates: Candidate[], now: number): string {
  const line = ({ view, ending, activeAt }: Candidate): string =>
    `- ${view.id}: ${JSON.stringify(view.title)}, in ${view.agentName}, ${describeAge(activeAt, now)}. It ${ending}.`;
  const unlisted = candidates.length - MOST_LISTED;
  return [
    'Context Surf: the user asks to continue, and it is not sure which earlier session they mean.',
    ...candidates.slice(0, MOST_LISTED).map(line),
    ...(unlisted > 0 ? [`- and ${unlisted} older (surf status)`] : []),
    'Show the user this list and ask. Then write the handoff of their choice (surf handoff write --session ID), and read it.',
  ].join('\n');
}
