// A turn in which the user only ran one of our slash commands is no part of the work that is handed off.

import { turnsWithEdits, type SessionRecord } from '../../record/session';

const OWN_COMMAND = /^\s*[/$]surf[:-](handoff|status|recall)(?!\S)([^]*)/;

/** The session without the replies of such turns, and ending before them. `next` is the argument of a last `handoff`. */
export function withoutOwnCommands(session: SessionRecord): { session: SessionRecord; next?: string } {
  const editedIn = turnsWithEdits(session);
  const commands = new Map(
    session.userWords.flatMap(({ turn, via, text }) => {
      const typed = via === 'prompt' && !editedIn.has(turn) && OWN_COMMAND.exec(text);
      return typed ? [[turn, typed] as const] : [];
    }),
  );
  if (commands.size === 0) return { session };
  let { turns } = session;
  while (commands.has(turns)) turns--;
  const replies = session.replies.filter(({ turn }) => !commands.has(turn));
  const [, name, argument] = commands.get(session.turns) ?? [];
  return {
    session: { ...session, turns, replies, ...(turns < session.turns && { activity: 'done' }) },
    next: name === 'handoff' ? argument : undefined,
  };
}
