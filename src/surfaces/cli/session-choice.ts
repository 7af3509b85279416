import { chosenView, findSession, type SessionChoice, type SessionRequest } from '../../actions/choose-session';
import { workspaceRoot } from '../../base/workspace';
import type { SessionView } from '../../health/session-view';
import { warn, type Call } from './call';

/** The session that `--session` or `--transcript` names, or the only one that can be meant. */
export async function sessionOf(call: Call): Promise<SessionView> {
  return chosenView(await choiceOf(call), process.cwd());
}

/** As `sessionOf`, but undefined in a workspace without sessions. */
export async function optionalSessionOf(call: Call): Promise<SessionView | undefined> {
  const choice = await choiceOf(call);
  return choice.candidates.length === 0 ? undefined : chosenView(choice, process.cwd());
}

/** The session that is named, else the live one. Undefined when none is named and none is live. */
export async function sessionAtWork(call: Call): Promise<SessionView | undefined> {
  const choice = await choiceOf(call);
  const isNamed = (call.text('session') ?? call.text('transcript')) !== undefined;
  return isNamed || choice.candidates.some(({ live }) => live) ? chosenView(choice, process.cwd()) : undefined;
}

/** The workspace that the command runs in. */
export function rootOf(): string {
  return workspaceRoot(process.cwd());
}

async function choiceOf(call: Call): Promise<SessionChoice> {
  const request: SessionRequest = {
    cwd: process.cwd(),
    sessionId: call.text('session'),
    transcript: call.text('transcript'),
  };
  const choice = await findSession(request);
  for (const problem of choice.problems) warn(problem);
  return choice;
}
