// Sees when earlier work may be arriving in a session, and only then loads the code that brings and follows it.
import type { StartCause } from '../../agents/hook-dialect';
import { AGENTS } from '../../agents/list';
import { pendingHandoffs } from '../../handoff/folder';
import { isFirstToSay, newcomerOf, type HookContext, type Told } from '../../mode/hook-context';
import { isResumedByMode } from '../../mode/in-hook';
import { receivedBy } from '../../record/received';
import { asksOnlyToContinue } from '../../rules/requests';
import { handoffIdIn } from '../../rules/sentences';
import { readTransfers } from '../../transfer/journal';
import { HANDSHAKE_TURNS } from '../../transfer/transfer';
import type * as Transfers from './transfers';

export type LoadTransfers = () => Promise<typeof Transfers>;

/** The packet for a session that follows a clear or is asked to continue. `cause` is set by the call that greets it. */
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
  if (root === null || !call.heard || !isFresh || isUnread || receivedBy(key)) return undefined;
  if (handoffIdIn(call.prompt ?? '')) return undefined;

  const names = AGENTS.map(({ name }) => name);
  // After a first prompt that got no answer, "continue" means that one.
  const typed = [call.prompt ?? '', ...prompts.flatMap(({ via, text }) => (via === 'prompt' ? text : []))];
  const hasAsked = typed.every((text) => asksOnlyToContinue(text, names));
  const mayFollowClear = cause === 'clear' || (cause !== undefined && dialect.clearsUnmarked === true);
  if (mayFollowClear && pendingHandoffs(root).length > 0 && isFirstToSay(hook, 'after-clear')) {
    const told = await (await load()).afterClear(hook, newcomerOf(hook, root), hasAsked);
    if (told) return told;
  }
  return hasAsked && !isResumedByMode(hook, cause) && isFirstToSay(hook, 'continue')
    ? (await load()).onContinue(hook, newcomerOf(hook, root))
    : undefined;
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
