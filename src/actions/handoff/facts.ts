import { hostname } from 'node:os';
import type { WorkspaceIdentity } from '../../handoff/identity';
import type { HandoffFacts } from '../../handoff/model';
import { redactJson } from '../../secrets/redact';
import { isoSeconds } from '../../text/time';
import { type SessionView, workplaceOf } from '../session-view';

/** The front matter of a handoff or a checkpoint that is written now. */
export function factsOf(id: string, view: SessionView | undefined, identity: WorkspaceIdentity | null): HandoffFacts {
  const canary = view?.session.canary;
  return redactJson({
    id,
    created: isoSeconds(Date.now()),
    source: view
      ? {
          agent: view.agent,
          sessionId: view.id,
          transcript: view.file,
          cwd: workplaceOf(view).cwd,
          turn: view.session.turns,
        }
      : null,
    host: hostname(),
    identity,
    chosenModel: view?.session.chosenModel ?? null,
    canary: canary?.name ? { name: canary.name, form: canary.form, generation: canary.generation } : null,
  });
}

export function openSignalKinds({ signals }: SessionView): string[] {
  return signals.filter(({ status }) => status === 'open').map(({ kind }) => kind);
}

/** Old formats record no end of turn, so a session that stopped after a reply has not crashed. */
export function stoppedInMidTurn({ session, live }: SessionView): boolean {
  if (live || session.activity !== 'working') return false;
  const endedOnAction = (session.actions.at(-1)?.at ?? -1) >= (session.lastActivityAt ?? 0);
  return (
    endedOnAction ||
    session.running.some(({ background }) => !background) ||
    session.replies.at(-1)?.turn !== session.turns
  );
}
