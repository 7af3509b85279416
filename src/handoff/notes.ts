import { DECISION } from './cues';
import { hasLabel, renderSection } from './entries';
import { fitter } from './fit';
import { isAgents, isFileList, markOf, MID_TURN, TASK } from './labels';
import { type Entry, type Handoff, partsWith } from './model';
import { proseSentences } from './passages';

const NOTES_BUDGET = 4500;
const NONE = 'None recorded.';

/** A short note in the manner of a `HANDOFF.md`. */
export function renderNotes({ facts, parts: all }: Handoff): string {
  const { parts } = fitter(
    partsWith({
      info: all.info.filter((entry) => hasLabel(entry, TASK)),
      request: all.request.filter(({ lead, quote }) => quote === undefined || lead.includes('request)')),
      constraints: all.constraints,
      open: all.open.flatMap(decisionsIn),
      completed: all.completed,
      inProgress: [...all.open.filter(isAboutACheck), ...all.inProgress],
      pending: all.pending,
      next: all.next,
    }),
  )(NOTES_BUDGET);
  const sections: [string, Entry[]][] = [
    ['Goal', [...parts.info, ...parts.request]],
    ['Decisions and why', [...parts.constraints, ...parts.open]],
    ['Files touched', parts.completed.filter(isFileList)],
    ['Verified', parts.completed.filter((entry) => markOf(entry.lead) === 'VERIFIED')],
    [
      'In progress',
      [
        ...parts.completed.filter((entry) => markOf(entry.lead) !== 'VERIFIED' && !isFileList(entry)),
        ...parts.inProgress,
        ...parts.pending,
      ],
    ],
    ['Next step', parts.next],
  ];
  const head = `# Handoff notes\n\nWritten ${facts.created}. What the agent said is its claim, and a later turn overrides an earlier one.\n`;
  return [head, ...sections.map(([title, entries]) => renderSection({ title, none: NONE }, entries))].join('\n');
}

function isAboutACheck({ lead }: Entry): boolean {
  return /^- UNVERIFIED — (?:Failed|Passed|Ran no test|Result unknown|Claimed)\b/.test(lead);
}

function decisionsIn(entry: Entry): Entry[] {
  const sentences =
    isAgents(entry) && !entry.lead.includes(MID_TURN)
      ? proseSentences(entry.quote ?? '').filter((sentence) => DECISION.test(sentence))
      : [];
  return sentences.length > 0 ? [{ lead: entry.lead.replace('UNVERIFIED — ', ''), quote: sentences.join('\n') }] : [];
}
