import type { Signal } from '../health/signal';
import { oneLine } from '../text/clip';
import { isoSeconds } from '../text/time';

/** The entry to append to `.learnings/LEARNINGS.md` for signals of one kind. Its count carries on from earlier entries. */
export function learningEntry(
  existing: string,
  signals: [Signal, ...Signal[]],
  now: number,
): { id: string; text: string } {
  const [{ kind, label }] = signals;
  const day = isoSeconds(now).slice(0, 10).replaceAll('-', '');
  const highest = (numbers: string[]): number => numbers.reduce((most, number) => Math.max(most, Number(number)), 0);
  const taken = [...existing.matchAll(/\[LRN-(\d{8})-(\d{1,6})\]/gi)].flatMap(([, date, number = '']) =>
    date === day ? [number] : [],
  );
  const id = `LRN-${day}-${String(highest(taken) + 1).padStart(3, '0')}`;
  const earlier = existing
    .replaceAll('*', '')
    .split(/^#{1,3} ?\[LRN-/im)
    .filter((entry) => /Pattern-Key: *(\S+)/i.exec(entry)?.[1]?.toLowerCase() === `drift.${kind}`)
    .map((entry) => /Recurrence-Count: *(\d{1,6})/i.exec(entry)?.[1] ?? '1');
  const priority = signals.some(({ strength }) => strength === 'strong') ? 'high' : 'medium';
  const text = [
    `## [${id}] insight`,
    `**Logged**: ${isoSeconds(now)}\n**Priority**: ${priority}\n**Status**: pending\n**Area**: config`,
    `### Summary\nDrift in an agent session: ${label}`,
    `### Details\n${signals.map(({ turn, evidence }) => `- Turn ${turn}: ${oneLine(evidence) || label}`).join('\n')}`,
    '### Suggested Action\nWrite what the agent lost sight of into the plan or an instruction file, and hand off sooner in work of this kind.',
    `### Metadata\n- Source: context-surf\n- Pattern-Key: drift.${kind}\n- Recurrence-Count: ${highest(earlier) + signals.length}`,
    '---\n',
  ].join('\n\n');
  return { id, text };
}
