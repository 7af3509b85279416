import type { Session } from '../session/session';
import { clip } from '../text/clip';
import { plainText } from '../text/plain';
import type { Turn } from './timeline';

const LONGEST_PROMPT = 2000;

export function turnsOf(session: Session): Turn[] {
  const { turnLog, userWords } = session;
  const prompts = new Map(userWords.filter(({ via }) => via === 'prompt').map(({ turn, text }) => [turn, text]));
  const breaks = turnsAfterCompactions(session);
  return turnLog.map((record, index) => {
    const before = record.turn === 1 ? 0 : (turnLog[index - 1]?.tokens ?? null);
    const afterCompaction = breaks.has(record.turn);
    const prompt = plainText(clip(prompts.get(record.turn) ?? record.prompt, LONGEST_PROMPT));
    return {
      ...record,
      prompt,
      isCut: prompt.endsWith('…'),
      added: record.tokens === null || before === null || afterCompaction ? null : record.tokens - before,
      afterCompaction,
      compactedAt: breaks.get(record.turn) ?? null,
    };
  });
}

/** A compaction after a turn's last request, as `/compact` is, shows only in the next turn's figure. */
function turnsAfterCompactions({ compactions, turnLog }: Session): Map<number, number | null> {
  const tokensIn = new Map(turnLog.map(({ turn, tokens }) => [turn, tokens]));
  return new Map(
    compactions.map(({ turn, tokensBefore }) => {
      const tokens = tokensIn.get(turn) ?? null;
      return [tokens === null || tokens === tokensBefore ? turn + 1 : turn, tokensBefore];
    }),
  );
}
