import { changed, isKind, isReply } from '../rules/handoff-entries';
import type { Entry } from '../rules/handoff-labels';
import { DECISION } from './cues';
import { fitter } from './fit';
import { isFileList, isVerified, partsWith, type Handoff } from './model';
import { proseSentences } from './passages';
import { renderSection } from './render-file';

const NOTES_BUDGET = 4500;
const NONE = 'None recorded.';

/** A short note in the manner of a `HANDOFF.md`. */
export function renderNotes({ facts, parts: all }: Handoff): string {
  const { parts } = fitter(
    partsWith({
      info: all.info.filter(isKind('task')),
      request: all.request.filter(({ form, request }) => form !== 'quote' || request),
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
    ['Verified', parts.completed.filter(isVerified)],
    [
      'In progress',
      [
        ...parts.completed.filter((entry) => !isVerified(entry) && !isFileList(entry)),
        ...parts.inProgress,
        ...parts.pending,
      ],
    ],
    ['Next step', parts.next],
  ];
  const head = `# Handoff notes\n\nWritten ${facts.created}. What the agent said is its claim, and a later turn overrides an earlier one.\n`;
  return [head, ...sections.map(([title, entries]) => renderSection({ title, none: NONE }, entries))].join('\n');
}

function isAboutACheck(entry: Entry): boolean {
  const isCheck = isKind('passed-check', 'failed-check', 'hidden-failure', 'empty-check', 'unknown-check');
  return (
    entry.status === 'unverified' && !entry.origin && (isCheck(entry) || isKind('unbacked-claim', 'claimed')(entry))
  );
}

function decisionsIn(entry: Entry): Entry[] {
  if (!isReply(entry) || entry.via === 'mid-turn') return [];
  const sentences = proseSentences(entry.text).filter((sentence) => DECISION.test(sentence));
  return sentences.length > 0 ? [changed(entry, { status: undefined, text: sentences.join('\n') })] : [];
}
