// What a session must not lose, at its start or in a compaction: its job, rules, decisions and open work.
import { journalOf, notesIn } from '../../anchor/notes';
import { rulesInForce } from '../../anchor/reminder';
import { oneLine } from '../../base/text';
import { proseSentences } from '../../handoff/draft/passages';
import { workspacePins } from '../../health/pinned-rules';
import type { SessionView } from '../../health/session-view';
import { withoutCanary } from '../../mode/hook-context';
import { isOpen } from '../../record/session';
import { recordOf } from '../../record/stored-record';
import { requestsInHand } from '../../record/task';
import { isDecision } from '../../rules/cues';
import { clipAtWord, requestLine } from '../../rules/requests';
import { recite, type RuleInForce } from '../../rules/rule';
import { isHandoffPacket, packetEntries } from '../../rules/sentences';

const MOST = { rules: 20, decisions: 8, open: 12, turnsSearched: 40 };
const LONGEST_ITEM = 240;
const LONGEST_QUOTE = 700;

export function jobLines(view: SessionView): string[] {
  const { task, scopeChange } = requestsInHand(recordOf(view), view.chosenTask);
  const [job, later] = [task, scopeChange].map((said) => requestLine(withoutCanary(said?.text ?? ''), LONGEST_QUOTE));
  return [`Task: ${job || 'not known'}`, ...(later ? [`Latest request: ${later}`] : [])];
}

export function rulesToRecite(view: SessionView): RuleInForce[] {
  return rulesInForce(view).filter(isNoContract);
}

/** For a new session: the workspace's pinned rules, but for those that it gets with the text `otherwise`. */
export function pinnedRules(root: string | null, otherwise: string): string | undefined {
  const pins = root === null ? [] : workspacePins(root).filter(isNoContract);
  const unsaid = pins.filter(({ text }) => !otherwise.includes(text));
  const recital = recite(unsaid, Infinity);
  return recital ? `Context Surf: the user pinned these for this workspace. ${recital}` : undefined;
}

/** A canary that is asked for again measures nothing. */
function isNoContract({ text }: { text: string }): boolean {
  return withoutCanary(text) === text.trim();
}

/** For the summariser, from the record and the session's notes. */
export function keepList(view: SessionView): string {
  const notes = notesIn(journalOf(view));
  const noted = (wanted: string): string[] => notes.flatMap(({ kind, text }) => (kind === wanted ? text : []));
  const todos = view.session.todos.filter(isOpen).map(({ text }) => text);
  const row = (label: string, items: string[]): string[] => {
    const short = [...new Set(items)].map((item) => clipAtWord(oneLine(item), LONGEST_ITEM).replace(/\.$/, ''));
    return short.length > 0 ? [`${label}: ${short.join('; ')}.`] : [];
  };
  return [
    'In the summary, keep these lines word for word, with every other decision and all open work.',
    ...jobLines(view),
    ...row(
      'Rules',
      rulesToRecite(view)
        .slice(0, MOST.rules)
        .map(({ text }) => text),
    ),
    ...row('Decisions', [...decisionsIn(view), ...noted('decision'), ...noted('scope')].slice(-MOST.decisions)),
    ...row('Dead ends', noted('dead-end').slice(-MOST.decisions)),
    ...row('Open work', [...noted('next-action').slice(-1), ...todos].slice(0, MOST.open)),
  ].join('\n');
}

/** Those that came with a packet, the user's answers to questions, and choices that were stated with their reason. */
function decisionsIn(view: SessionView): string[] {
  const { userWords, replies, turns } = recordOf(view);
  const packet = userWords.find(({ text }) => isHandoffPacket(text));
  const inherited = packetEntries(packet?.text ?? '', 'Applicable constraints')
    .filter(({ kind }) => kind === 'decision' || kind === 'earlier-decision')
    .map(({ text }) => text);
  const said = [...userWords.filter((each) => each !== packet), ...replies.filter(({ isFinal }) => isFinal)]
    .filter(({ turn }) => turn > turns - MOST.turnsSearched)
    .sort((one, other) => one.turn - other.turn)
    .flatMap((each) =>
      'via' in each && each.via === 'answer' && each.question
        ? `${requestLine(each.question, LONGEST_ITEM / 2)} ${each.text}`
        : proseSentences(each.text.slice(0, 20_000)).filter(isDecision),
    );
  return [...inherited, ...said];
}
