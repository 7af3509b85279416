// Sees when earlier work may be arriving in a session, and only then loads the code that brings and follows it.
import type { StartCause } from '../../agents/hook-dialect';
import { AGENTS } from '../../agents/list';
import { pendingHandoffs } from '../../handoff/folder';
import { isFirstToSay, newcomerOf, type HookContext, type Told } from '../../mode/hook-context';
import { isInMode } from '../../mode/in-hook';
import { receivedBy } from '../../record/received';
import { asksOnlyToContinue, asksToTakeOver } from '../../rules/requests';
import { handoffIdIn } from '../../rules/sentences';
import { readTransfers } from '../../transfer/journal';
import { HANDSHAKE_TURNS } from '../../transfer/transfer';
import type * as Transfers from './transfers';

export type LoadTransfers = () => Promise<typeof Transfers>;

/** For a fresh session: a packet, or how the handoff that it is to take over has changed. `cause` is set by the call that greets it. */
export async function arrivingWork(
  hook: HookContext,
  cause: StartCause | undefined,
  load: LoadTransfers,
): Promise<Told | undefined> {
  const { call, key, root, view, dialect } = hook;
  const { turns = 0, turnLog = [], toolCalls = 0, prompts = [] } = view?.session ?? {};
  // The transcript may show the first prompt already.
  const isFresh = turns <= 1 && toolCalls === 0 && !turnLog[0]?.hasReply && cause !== 'resume';
  const isUnread = !view && hook.hasTranscript;
  if (root === null || !call.heard || !isFresh || isUnread || handoffIdIn(call.prompt ?? '')) return undefined;
  if (receivedBy(key)) {
    const waiting = readTransfers(root).transfers.findLast(
      ({ way, givenId }) => way === 'hook' && givenId === call.sessionId,
    );
    const isDue = waiting?.state === 'copied' && call.event === 'prompt' && isFirstToSay(hook, 'after-waiting');
    return isDue ? (await load()).afterWaiting(root, waiting) : undefined;
  }

  const names = AGENTS.map(({ name }) => name);
  // After a first prompt that got no answer, "continue" means that one.
  const typed = [call.prompt ?? '', ...prompts.flatMap(({ via, text }) => (via === 'prompt' ? text : []))];
  const hasAsked = typed.every((text) => asksOnlyToContinue(text, names));
  const mayFollowClear = cause === 'clear' || (cause !== undefined && dialect.clearsUnmarked === true);
  if (mayFollowClear && pendingHandoffs(root).length > 0 && isFirstToSay(hook, 'after-clear')) {
    const told = await (await load()).afterClear(hook, newcomerOf(hook, root), hasAsked);
    if (told) return told;
  }
  // Where a start knows the prompt already, Context Mode has that call, and the packet the next.
  if (hasAsked && (call.event === 'prompt' || !isInMode(hook)))
    return isFirstToSay(hook, 'continue') ? (await load()).onContinue(hook, newcomerOf(hook, root)) : undefined;
  const file = handoffAskedFor(root, call.prompt ?? '');
  return file !== undefined && isFirstToSay(hook, 'before-reading')
    ? (await load()).beforeReading(root, file)
    : undefined;
}

/** The pending handoff that a prompt asks to take over: the one that it names, or the only one. */
function handoffAskedFor(root: string, prompt: string): string | undefined {
  if (!/hand.?off|surf[:-]resume/i.test(prompt) || !asksToTakeOver(prompt)) return undefined;
  const pending = pendingHandoffs(root);
  const meant = /\.md\b/i.test(prompt) ? pending.filter(({ name }) => prompt.includes(name)) : pending;
  return meant.length === 1 ? meant[0]?.path : undefined;
}

/** With no editor open, nothing else would see a destination's verdict. Gives the view with what it has inherited. */
export async function followArrival(hook: HookContext, load: LoadTransfers): Promise<HookContext['view']> {
  const { call, key, root, view } = hook;
  if (root === null || !view || call.event === 'tool' || view.session.turns > HANDSHAKE_TURNS + 1) return view;
  const { resumedHandoffId: id, opened, turns } = view.session;
  const isVerified = (): boolean =>
    readTransfers(root).transfers.some(({ destination, state }) => destination?.key === key && state === 'verified');
  const isAwaited = turns > 0 && (id === null ? opened !== undefined : !isVerified());
  return isAwaited ? (await load()).followDestination(view, root) : view;
}
