import type { Session } from '../../session/session';
import { clip } from '../../text/clip';
import { NEXT_STEP } from '../cues';
import { bullet, quoted } from '../entries';
import { code } from '../labels';
import type { Entry } from '../model';
import { proseSentences } from '../passages';
import type { Reply, Story } from '../story';
import { requestsIn } from './request';
import type { Run } from './runs';

export interface Outlook {
  session: Session;
  words: Story['words'];
  lastReply: Reply | undefined;
  runs: Run[];
  /** Open todo and plan items, the one in progress first. */
  openItems: string[];
}

/** One concrete action: the first of these that the session gives a reason for. */
export function nextAction(outlook: Outlook): Entry {
  if (outlook.words.length === 0 && !outlook.lastReply)
    return bullet('No new request is recorded. Ask the user what comes next.');
  return (
    unfinishedRequest(outlook) ??
    openQuestion(outlook) ??
    openChoice(outlook) ??
    failingCheck(outlook) ??
    openItem(outlook) ??
    proposedStep(outlook) ??
    staleCheck(outlook) ??
    bullet(
      'The agent answered the latest request and named no further step. Tell the user where the work stands, and ask what comes next.',
    )
  );
}

function unfinishedRequest({ session, words, lastReply, openItems }: Outlook): Entry | undefined {
  const isAnswered = lastReply?.turn === session.turns && lastReply.isFinal;
  const wasStopped = session.activity === 'interrupted' || session.activity === 'failed';
  if (words.length === 0 || (isAnswered && !wasStopped)) return undefined;
  const request = requestsIn(words).at(-1);
  const said = words.at(-1);
  const which =
    request && request === said
      ? `latest request (turn ${request.turn})`
      : `request as it stands after turn ${session.turns}`;
  const lead =
    session.activity === 'interrupted'
      ? `The user interrupted the work on their ${which}. See what is already done, and ask whether to go on`
      : `Finish the user's ${which}, which has no final reply. See first what is already done`;
  if (openItems[0]) return quoted(`${lead}. The next open item is`, openItems[0]);
  // "Continue" names no action.
  const telling = said?.via === 'prompt' ? request : said;
  const label = telling === said ? 'Their last words' : `Their latest request, in turn ${telling?.turn}`;
  return telling && telling.text.length <= 300 ? quoted(`${lead}. ${label}`, telling.text) : bullet(`${lead}.`);
}

function closingSentences({ lastReply }: Outlook): string[] {
  return proseSentences(lastReply?.text.slice(-3000) ?? '');
}

function openQuestion(outlook: Outlook): Entry | undefined {
  const question = closingSentences(outlook)
    .slice(-5)
    .findLast((sentence) => /[?？][*_)]*$/.test(sentence));
  return question
    ? quoted("Get the user's answer to the open question of the agent's last reply, then act on it", question)
    : undefined;
}

function openChoice(outlook: Outlook): Entry | undefined {
  const sentences = closingSentences(outlook);
  const offersChoice = sentences.some((sentence) => /^[#*\s]{0,6}(?:\w+ ){0,4}options\W{0,4}$/i.test(sentence));
  return offersChoice
    ? bullet("Ask the user which of the options in the agent's last reply to take, then carry it out.")
    : undefined;
}

function failingCheck({ runs: [run], session }: Outlook): Entry | undefined {
  if (!run || run.turn < session.turns || (run.verdict !== 'failed' && run.verdict !== 'hidden')) return undefined;
  return bullet(
    `Run ${code(clip(run.command, 200))} again: it failed in turn ${run.turn}. Fix the cause, unless the agent's last reply explains it.`,
  );
}

function openItem({ openItems: [item] }: Outlook): Entry | undefined {
  return item ? quoted('Take up the first open item, unless the last reply shows it done', item) : undefined;
}

function proposedStep(outlook: Outlook): Entry | undefined {
  const sentences = closingSentences(outlook).slice(-8);
  const at = sentences.findLastIndex((sentence) => NEXT_STEP.test(sentence));
  if (at === -1) return undefined;
  const introduces = /^#|:\**$|\*\*$/.test(sentences[at] ?? '');
  return quoted(
    'Confirm with the user the step that the agent proposed',
    sentences.slice(at, at + (introduces ? 3 : 1)).join('\n'),
  );
}

function staleCheck({ runs: [run] }: Outlook): Entry | undefined {
  if (!run?.staleBy) return undefined;
  return bullet(`Run ${code(clip(run.command, 200))}, since code changed after its last run. Then report to the user.`);
}
