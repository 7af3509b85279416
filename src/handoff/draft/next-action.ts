// Chooses the one action that a successor starts with.

import type { Run } from '../../record/runs';
import type { Reply, Session, UserWords } from '../../record/session';
import { requestsIn } from '../../record/task';
import { bullet, code, quoted } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { isQuestion, proseSentences } from './passages';
import { NEXT_STEP } from './score';

interface NextActionInput {
  session: Session;
  words: UserWords[];
  lastReply: Reply | undefined;
  runs: Run[];
  /** Open todo and plan items, the one in progress first. */
  openItems: string[];
}

const OFFERS_OPTIONS = /^[#*\s]{0,6}(?:\w+ ){0,4}options\W{0,4}$/i;

/** One concrete action: the first of these that the session gives a reason for. */
export function nextAction(input: NextActionInput): Entry {
  const { session, words, lastReply, runs, openItems } = input;
  if (words.length === 0 && !lastReply) return bullet('No new request is recorded. Ask the user what comes next.');
  const isAnswered = lastReply?.turn === session.turns && lastReply.isFinal;
  const wasStopped = session.activity === 'interrupted' || session.activity === 'failed';
  if (words.length > 0 && (!isAnswered || wasStopped)) return unfinishedRequest(input);

  const closing = proseSentences(lastReply?.text.slice(-3000) ?? '');
  const question = closing.slice(-5).findLast(isQuestion);
  if (question)
    return instruction(
      "Get the user's answer to the open question of the agent's last reply, then act on it",
      question,
    );
  if (closing.some((sentence) => OFFERS_OPTIONS.test(sentence)))
    return bullet("Ask the user which of the options in the agent's last reply to take, then carry it out.");

  const [run] = runs;
  if (run?.verdict === 'failed' && run.turn >= session.turns) return failingCheck(run);
  if (openItems[0])
    return instruction('Take up the first open item, unless the last reply shows it done', openItems[0]);
  const step = proposedStep(closing.slice(-8));
  if (step) return instruction('Confirm with the user the step that the agent proposed', step);
  if (run?.staleBy) {
    const check = rerunOf(run) ?? "the project's tests";
    const changed = run.staleBy.isCertain ? 'changed' : 'may have changed';
    return bullet(`Run ${check}, since code ${changed} after the last check. Then report to the user.`);
  }
  return bullet(
    'The agent answered the latest request and named no further step. Tell the user where the work stands, and ask what comes next.',
  );
}

/** What to do, followed by the words that it is about. */
function instruction(detail: string, words: string): Entry {
  return quoted('text', words, { detail });
}

function unfinishedRequest({ session, words, openItems }: NextActionInput): Entry {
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
  if (openItems[0]) return instruction(`${lead}. The next open item is`, openItems[0]);
  // "Continue" names no action.
  const latest = said?.via === 'prompt' ? request : said;
  const label = latest === said ? 'Their last words' : `Their latest request, in turn ${latest?.turn}`;
  return latest && latest.text.length <= 300 ? instruction(`${lead}. ${label}`, latest.text) : bullet(`${lead}.`);
}

/** The run's checks alone, as code. Undefined unless each is known to do nothing else. */
function rerunOf({ checks }: Run): string | undefined {
  const lines = [...new Set(checks.map(({ rerun }) => rerun))].slice(-3);
  return lines.every((line) => line !== null) ? lines.map(code).join(' and ') : undefined;
}

function failingCheck(run: Run): Entry {
  const again = rerunOf(run);
  const lead = again ? `Run ${again} again: it failed` : 'The latest check, listed as unverified, failed';
  return bullet(`${lead} in turn ${run.turn}. Fix the cause, unless the agent's last reply explains it.`);
}

function proposedStep(sentences: string[]): string | undefined {
  const at = sentences.findLastIndex((sentence) => NEXT_STEP.test(sentence));
  if (at === -1) return undefined;
  const introduces = /^#|:\**$|\*\*$/.test(sentences[at] ?? '');
  return sentences.slice(at, at + (introduces ? 3 : 1)).join('\n');
}
