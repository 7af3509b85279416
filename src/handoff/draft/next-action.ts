// Chooses the one action that a successor starts with.

import type { Run } from '../../record/runs';
import type { Reply, Session, UserWords } from '../../record/session';
import { requestsIn } from '../../record/task';
import { bullet, code, quoted } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { proseSentences } from './passages';
import { NEXT_STEP } from './score';

interface NextActionInput {
  session: Session;
  words: UserWords[];
  lastReply: Reply | undefined;
  runs: Run[];
  /** Open todo and plan items, the one in progress first. */
  openItems: string[];
}

/** One concrete action: the first of these that the session gives a reason for. */
export function nextAction(input: NextActionInput): Entry {
  if (input.words.length === 0 && !input.lastReply)
    return bullet('No new request is recorded. Ask the user what comes next.');
  return (
    unfinishedRequest(input) ??
    openQuestion(input) ??
    openChoice(input) ??
    failingCheck(input) ??
    openItem(input) ??
    proposedStep(input) ??
    staleCheck(input) ??
    bullet(
      'The agent answered the latest request and named no further step. Tell the user where the work stands, and ask what comes next.',
    )
  );
}

/** What to do, followed by the words that it is about. */
function instruction(detail: string, words: string): Entry {
  return quoted('text', words, { detail });
}

function unfinishedRequest({ session, words, lastReply, openItems }: NextActionInput): Entry | undefined {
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
  if (openItems[0]) return instruction(`${lead}. The next open item is`, openItems[0]);
  // "Continue" names no action.
  const latest = said?.via === 'prompt' ? request : said;
  const label = latest === said ? 'Their last words' : `Their latest request, in turn ${latest?.turn}`;
  return latest && latest.text.length <= 300 ? instruction(`${lead}. ${label}`, latest.text) : bullet(`${lead}.`);
}

function closingSentences({ lastReply }: NextActionInput): string[] {
  return proseSentences(lastReply?.text.slice(-3000) ?? '');
}

function openQuestion(input: NextActionInput): Entry | undefined {
  const question = closingSentences(input)
    .slice(-5)
    .findLast((sentence) => /[?？][*_)]*$/.test(sentence));
  return question
    ? instruction("Get the user's answer to the open question of the agent's last reply, then act on it", question)
    : undefined;
}

function openChoice(input: NextActionInput): Entry | undefined {
  const sentences = closingSentences(input);
  const offersChoice = sentences.some((sentence) => /^[#*\s]{0,6}(?:\w+ ){0,4}options\W{0,4}$/i.test(sentence));
  return offersChoice
    ? bullet("Ask the user which of the options in the agent's last reply to take, then carry it out.")
    : undefined;
}

/** The run's checks alone, as code. Undefined unless each is known to do nothing else. */
function rerunOf({ checks }: Run): string | undefined {
  const lines = [...new Set(checks.map(({ rerun }) => rerun))].slice(-3);
  return lines.every((line) => line !== null) ? lines.map(code).join(' and ') : undefined;
}

function failingCheck({ runs: [run], session }: NextActionInput): Entry | undefined {
  if (!run || run.turn < session.turns || run.verdict !== 'failed') return undefined;
  const again = rerunOf(run);
  const lead = again ? `Run ${again} again: it failed` : 'The latest check, listed as unverified, failed';
  return bullet(`${lead} in turn ${run.turn}. Fix the cause, unless the agent's last reply explains it.`);
}

function openItem({ openItems: [item] }: NextActionInput): Entry | undefined {
  return item ? instruction('Take up the first open item, unless the last reply shows it done', item) : undefined;
}

function proposedStep(input: NextActionInput): Entry | undefined {
  const sentences = closingSentences(input).slice(-8);
  const at = sentences.findLastIndex((sentence) => NEXT_STEP.test(sentence));
  if (at === -1) return undefined;
  const introduces = /^#|:\**$|\*\*$/.test(sentences[at] ?? '');
  return instruction(
    'Confirm with the user the step that the agent proposed',
    sentences.slice(at, at + (introduces ? 3 : 1)).join('\n'),
  );
}

function staleCheck({ runs: [run] }: NextActionInput): Entry | undefined {
  if (!run?.staleBy) return undefined;
  const check = rerunOf(run) ?? "the project's tests";
  const changed = run.staleBy.isCertain ? 'changed' : 'may have changed';
  return bullet(`Run ${check}, since code ${changed} after the last check. Then report to the user.`);
}
