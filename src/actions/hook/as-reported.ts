import type { HookCall, HookDialect } from '../../agents/hook-dialect';
import type { Session } from '../../session/session';

/** The session with the event that the agent is reporting, which its transcript may not show yet. */
export function asReported(session: Session, { event }: HookCall, dialect: HookDialect): Session {
  if (event === 'turn-end' && session.activity === 'working') return { ...session, activity: 'done' };
  // The context figure is unknown from a recorded compaction until the next request.
  const showsCompaction = session.compactionCount > 0 && (!dialect.compactionLags || session.tokens === null);
  if (event !== 'compaction' || showsCompaction) return session;
  return { ...session, compactionCount: session.compactionCount + 1, tokens: null, toolCallsSinceCompaction: 0 };
}
