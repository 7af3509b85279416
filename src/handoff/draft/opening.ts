// The lines that a handoff opens with: the job, the latest request, where the work stands, and the next step.

import { counted, fingerprint, oneLine } from '../../base/text';
import type { Run } from '../../record/runs';
import { isEndUnknown, type Reply, type SessionRecord, type UserWords } from '../../record/session';
import { isIntention } from '../../rules/cues';
import { code, field, fieldValue, inQuotes, isKind, quoted, unquoted } from '../../rules/handoff-entries';
import { renderLine, withoutBullet, type Entry } from '../../rules/handoff-labels';
import { clipAtWord, requestLine } from '../../rules/requests';
import type { Handoff, Parts, WorkspaceIdentity } from '../model';
import { isQuestion, proseSentences } from './passages';

interface Opening {
  task: string;
  /** The latest request where it is not the task, with the question or the option that it answers. */
  latest: (Pick<UserWords, 'turn' | 'text'> & { answers?: string }) | undefined;
  state: string;
  replies: Reply[];
  next: Entry[];
}

const OPENING_LENGTH = 790;
const NEXT_LENGTH = 210;
const LEAST_LAST_WORD = 90;

export function openingEntries({ task, latest, state, replies, next }: Opening): Entry[] {
  // "Let me look" tells nothing, so an earlier remark of the same turn says more.
  const tells = ({ turn, isFinal, text }: Reply): boolean =>
    turn === replies.at(-1)?.turn && (isFinal || statementsIn(text).length > 0);
  const lastReply = replies.slice(-5).findLast(tells) ?? replies.at(-1);
  const entriesWith = (taskLength: number, latestLength: number, wordLength: number): Entry[] => [
    field('task', inQuotes(requestLine(task, taskLength))),
    ...(latest ? [field('latest-request', latestLine(latest, latestLength), { turn: latest.turn })] : []),
    field('state', state),
    ...(lastReply ? [field('last-word', inQuotes(lastWord(lastReply, wordLength)), { turn: lastReply.turn })] : []),
    field('next', nextLine(next)),
  ];
  const roomAfter = (...lengths: [number, number, number]): number =>
    entriesWith(...lengths).reduce((room, entry) => room - renderLine(entry).length - 1, OPENING_LENGTH);
  // The two requests share the room, and what one leaves goes to the other and then to the agent's word.
  const share = Math.floor(roomAfter(1, 1, LEAST_LAST_WORD) / 2);
  const latestLength = Math.min(260, roomAfter(share, 1, LEAST_LAST_WORD));
  const taskLength = Math.min(300, roomAfter(1, latestLength, LEAST_LAST_WORD));
  return entriesWith(taskLength, latestLength, Math.min(260, roomAfter(taskLength, latestLength, 1)));
}

function latestLine({ text, answers }: NonNullable<Opening['latest']>, length: number): string {
  const said = inQuotes(requestLine(text, length));
  const room = length - said.length - 6;
  return answers && room > 30 ? `${said}, to ${inQuotes(clipAtWord(plain(answers), room))}` : said;
}

const plain = (text: string): string => oneLine(withoutBullet(text).replace(/^#+ |\*\*/g, ''));

function statementsIn(text: string): string[] {
  const isStatement = (sentence: string): boolean =>
    !/^(?:#|\||-{3})/.test(sentence) && !isQuestion(sentence) && !isIntention(sentence);
  return proseSentences(text.slice(0, 2000)).filter(isStatement).map(plain);
}

/** A reply opens with its outcome. Whole sentences are taken, once a few words are there. */
function lastWord({ text }: Reply, length: number): string {
  let line = '';
  for (const sentence of statementsIn(text)) {
    if (line.length > 50 && !line.endsWith(':') && line.length + sentence.length >= length) break;
    line += ` ${sentence}`;
  }
  return clipAtWord(oneLine(line || text.slice(0, 1000)), length);
}

export function stateLine(
  session: SessionRecord,
  identity: WorkspaceIdentity,
  [run]: Run[],
  isAnswered: boolean,
): string {
  const { activity, turns } = session;
  const stopped = { interrupted: 'interrupted by the user', failed: 'ended in an error' };
  const ending =
    activity === 'interrupted' || activity === 'failed' ? stopped[activity] : isAnswered ? 'answered' : 'unfinished';
  const isGit = identity.kind === 'checkout' || identity.kind === 'worktree';
  const branch = isGit ? identity.branch : identity.kind === 'unknown' ? session.branch : null;
  const changes =
    identity.changeCount === 0 ? 'nothing uncommitted' : `${counted(identity.changeCount, 'file')} uncommitted`;
  const verdict =
    run &&
    { passed: 'passed', failed: 'failed', 'nothing ran': 'ran no test', unknown: 'had no clear result' }[run.verdict];
  return [
    `turn ${turns} ${ending}${isEndUnknown(session) ? ', with no end recorded' : ''}`,
    branch && `${isGit ? '' : 'last known '}branch ${code(clipAtWord(branch, 60))}`,
    isGit && changes,
    run && `last check ${verdict} in turn ${run.turn}${run.staleBy ? ', before later changes' : ''}`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** The next action in one line. */
export function nextLine([first]: Entry[]): string {
  if (!first) return 'none recorded';
  const { kind, form, text, detail, gist } = first;
  if (form === 'line') return clipAtWord(oneLine(withoutBullet(renderLine(first))), NEXT_LENGTH);
  const own = gist ? `${clipAtWord(gist, 110)} (a model's words), from ` : 'as a model picked it: ';
  const lead = kind === 'reviewed' ? own : kind === 'text' && detail ? `${oneLine(detail)}: ` : '';
  const words = text.slice(0, 1000).split('\n').map(plain).filter(Boolean).join(' ');
  return `${lead}${inQuotes(clipAtWord(words, Math.max(40, NEXT_LENGTH - lead.length - 2)))}`;
}

/** The parts with another next action, in both places where it stands. */
export function withNext(parts: Parts, next: Entry[]): Parts {
  const info = parts.info.map((entry) => (entry.kind === 'next' ? field('next', nextLine(next)) : entry));
  return { ...parts, info, next };
}

/** What the front matter keeps, so that an edit of the `Next` line can be told from one of the section. */
export function nextLineMark({ info }: Parts): string | undefined {
  const line = fieldValue(info, 'next');
  return line && fingerprint(line);
}

/** The next action stands twice in a file. Whichever of the two the user edited counts. */
export function withEditedNext({ facts, parts }: Handoff): Parts {
  const line = parts.info.find(isKind('next'));
  if (!line || facts.nextLine === undefined) return parts;
  if (nextLineMark(parts) === facts.nextLine) return withNext(parts, parts.next);
  const isSectionAsDrafted = nextLineMark(withNext(parts, parts.next)) === facts.nextLine;
  return withNext(parts, [quoted('given-next', unquoted(line.text)), ...(isSectionAsDrafted ? [] : parts.next)]);
}
