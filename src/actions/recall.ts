// Answers a question from what was said and run, or prints one turn.
import { SurfError, UsageError } from '../base/errors';
import { clip, counted } from '../base/text';
import { askingTurnOf, turnsOf, type NamedSession, type Turn } from '../recall/dialogue';
import { quotationsOf, quoteTurn, withSafeTitle } from '../recall/quote';
import { search, type Findings } from '../recall/search';
import { FOLLOW_UPS_LENGTH, NOT_INSTRUCTIONS, quotedTurns, type Quotation } from '../recall/wording';
import { redactThoroughly } from '../secrets/second-pass';
import { defineAction, type Context, type Result } from './action';
import { field, SESSION } from './input';
import { sessionAndChain, wholeHistory, type Scope } from './recall-scope';
import { block, reportText, type Report } from './report';

export interface Recalled {
  match: Findings['match'];
  /** The question's words that stand nowhere. */
  missing: string[];
  searched: Scope['size'];
  /** Those that are quoted. */
  sessions: NamedSession[];
  passages: Quotation[];
}

const LONGEST_ANSWER = 4000;
/** A tool's answer also names its session, and holds the warnings. */
const TOOL_FRAME = 100;
const LONGEST_QUESTION = 2000;
const MOST_PROBLEMS = 2;
/** A whole turn, where it is spent from an agent's context or shown in a chat. */
const LONGEST_TURN = 11_000;
const SHORTEST_MESSAGE = 60;
const ONE_TURN = { sessions: 1, turns: 1 };
const CHAT_OPTION = /(?<!\S)--(?:all|turn[ =](\S+))(?!\S)/g;

export const RECALL = defineAction({
  name: 'recall',
  summary: 'Look up what was said and run, in a session and those before it',
  input: {
    question: field.optionalArgument('QUESTION…'),
    all: field.flag('Search every session of this workspace'),
    turn: field.count('Print this turn whole, or with a question search only in it'),
    scope: field.hidden<string>(),
    ...SESSION,
  },
  tool: {
    name: 'surf_recall',
    title: 'Recall',
    description:
      'Quote what was said and run earlier, also before a compaction or handoff. Use it before you guess or ask again.',
    input: {
      question: { description: 'With the names or error text that you know' },
      turn: { description: 'A turn number, to get that turn whole', maxLength: 9 },
      scope: { choices: ['session', 'workspace'] },
    },
  },
  chat: {
    name: 'recall',
    description: 'Look up what was said and run earlier',
    parse(words) {
      const turn = [...words.matchAll(CHAT_OPTION)].find(([, number]) => number)?.[1];
      return { question: words.replace(CHAT_OPTION, ' '), turn: turn === undefined ? undefined : Number(turn) };
    },
  },
  async run(input, context) {
    const { question = '', session, transcript } = input;
    // A tool's arguments are all strings.
    const turn = input.turn === undefined ? undefined : Number(input.turn);
    const isAll = input.all === true || input.scope === 'workspace';
    if (turn !== undefined && !Number.isInteger(turn)) throw new UsageError('The turn must be a whole number.');
    if (isAll && turn !== undefined) throw new UsageError('A turn belongs to one session, not to all.');
    if (input.all && (session ?? transcript) !== undefined) throw new UsageError('Search all sessions or name one.');
    if (turn !== undefined && question.trim() === '')
      return printTurn(await sessionAndChain(input, context, true), turn, context);
    const asked = await checkedQuestion(question);
    const scope = await (isAll ? wholeHistory(asked, context) : sessionAndChain(input, context, turn !== undefined));
    if (turn === undefined) return answer(asked, scope, searchedTurns(scope), context);
    return answer(asked, { ...scope, size: ONE_TURN }, [turnIn(scope, turn)], context);
  },
});

/** Chat and the editor would first ask which session is meant, of an action that can take one. */
const RECALL_ALL = defineAction({
  name: 'recall all',
  input: { question: field.argument('QUESTION') },
  chat: {
    name: 'recall',
    parse: (words) => (/(?<!\S)--all(?!\S)/.test(words) ? { question: words.replace(CHAT_OPTION, ' ') } : undefined),
  },
  editor: { command: 'recall', title: 'Search What Was Said', icon: 'search' },
  run: ({ question }, context): Promise<Result<Recalled>> =>
    Promise.resolve(RECALL.run({ question, all: true }, context)),
});

export const RECALL_ACTIONS = [RECALL_ALL, RECALL];

/** An answer names the words that it did not find, so a secret among them is taken out first. */
async function checkedQuestion(question: string): Promise<string> {
  const asked = await redactThoroughly(question.slice(0, 2 * LONGEST_QUESTION));
  const words = asked.replace(/\[REDACTED[^\]]*\]/g, ' ').slice(0, LONGEST_QUESTION);
  if (/[\p{L}\p{N}]/u.test(words)) return words;
  const fault = question.trim() === '' ? 'The question is empty.' : 'The question has only signs or a secret.';
  throw new UsageError(`${fault} Give some words to look for, such as "why did we drop Redis?"`);
}

/** Oldest first. The turn that is asking would only find its own question. */
function searchedTurns({ sessions }: Scope): Turn[] {
  return sessions.toReversed().flatMap(({ name, record }) => {
    const asking = askingTurnOf(record);
    return turnsOf(record, name).filter(({ number }) => number !== asking);
  });
}

function turnIn({ sessions: [session] }: Scope, number: number): Turn {
  const turn = session && turnsOf(session.record, session.name).find((each) => each.number === number);
  if (turn) return turn;
  throw new SurfError(`There is no turn ${number}: the session has ${counted(session?.record.turns ?? 0, 'turn')}.`);
}

async function answer(question: string, scope: Scope, turns: Turn[], context: Context): Promise<Result<Recalled>> {
  const warnings = fewOf(scope.problems);
  const limit = LONGEST_ANSWER - 1 - (context.surface === 'tool' ? TOOL_FRAME + warnings.join('\n').length : 0);
  const hint = wholeTurnHint(context);
  const frame = NOT_INSTRUCTIONS.length + hint.length + FOLLOW_UPS_LENGTH;
  const { match, missing, passages: found } = search(turns, question, limit - frame);
  const passages = await quotationsOf(found);
  const searched = scope.size;
  const headline = turns.length === 0 ? nothingToSearch(searched) : headlineOf(match, missing, searched);
  const report = (): Report => ({
    title: 'Recall',
    headline,
    blocks: [...quotedTurns(passages).flatMap((text) => block.verbatim(text)), ...block.text(found[0] && hint)],
    warnings,
  });
  // The room was reckoned before redaction, whose marks can be longer than what they replace.
  while (passages.length > 0 && reportText(report()).length > limit) passages.pop();
  const sessions = await Promise.all([...new Set(found.map(({ turn }) => turn.session))].map(withSafeTitle));
  return { data: { match, missing, searched, sessions, passages }, report: report() };
}

function headlineOf(match: Findings['match'], missing: string[], { sessions, turns }: Scope['size']): string {
  if (match === 'good') return NOT_INSTRUCTIONS;
  const words = missing.length > 0 ? ` Nothing mentions: ${clip(missing.join(', '), 150)}.` : '';
  const nearest = match === 'weak' ? ` The nearest passages follow. ${NOT_INSTRUCTIONS}` : '';
  return `No good match in ${counted(turns, 'turn')} of ${counted(sessions, 'session')}.${words}${nearest}`;
}

function nothingToSearch({ sessions }: Scope['size']): string {
  if (sessions === 0) return 'Nothing to search: no agent session was found in this workspace.';
  return `Nothing to search: ${sessions === 1 ? 'the session has' : 'these sessions have'} no earlier dialogue.`;
}

function wholeTurnHint({ surface }: Context): string {
  if (surface === 'tool') return 'For a whole turn, call again with "session" and "turn".';
  return `For a whole turn: ${surface === 'chat' ? '/recall --turn N session:ID' : 'surf recall --session ID --turn N'}`;
}

function fewOf(problems: string[]): string[] {
  const shown = problems.slice(0, MOST_PROBLEMS).map((problem) => clip(problem, 300));
  const rest = problems.length - shown.length;
  return rest > 0 ? [...shown, `${counted(rest, 'more transcript')} cannot be read.`] : shown;
}

async function printTurn(scope: Scope, number: number, { surface }: Context): Promise<Result<Recalled>> {
  const turn = turnIn(scope, number);
  const passages = await (surface === 'cli' ? quoteTurn(turn) : shortenedTurn(turn));
  const isShortened = passages.length < turn.messages.length || passages.some(({ isCut }) => isCut);
  const rest = `The turn was shortened. For all of it: surf recall --session ${turn.session.shortId} --turn ${number}`;
  const blocks = [...block.verbatim(quotedTurns(passages)[0]), ...block.text(isShortened && rest)];
  return {
    data: { match: 'good', missing: [], searched: ONE_TURN, sessions: [await withSafeTitle(turn.session)], passages },
    report: { title: 'Recall', headline: NOT_INSTRUCTIONS, blocks },
  };
}

/** The longest messages are cut first. If that is not enough, the middle of the turn goes. */
async function shortenedTurn(turn: Turn): Promise<Quotation[]> {
  const fits = (passages: Quotation[]): boolean => quotedTurns(passages).join().length <= LONGEST_TURN;
  const lengthAt = (cut: number): number =>
    turn.messages.reduce((sum, { text }) => sum + Math.min(text.length, cut) + 20, 0);
  let longest = LONGEST_TURN;
  while (longest > SHORTEST_MESSAGE && lengthAt(longest) > LONGEST_TURN * 0.9) longest = Math.floor(longest * 0.9);
  const passages = await quoteTurn(turn, longest);
  while (!fits(passages)) passages.splice(passages.length >> 1, Math.ceil(passages.length / 20));
  return passages;
}
