// Holds each statement of the dialogue against what was said after it.

import { ADMISSION, NEGATION, OBJECTION, OWN_MISTAKE, REMOVAL, UNDOING } from '../../rules/cues';
import { countShared } from '../../rules/words';
import { likeness, shareIn, subjectIndex, type Subject } from './subjects';

export interface Statement {
  text: string;
  subject: Subject;
  speaker: 'user' | 'agent';
  /** Statements that were made together share it. */
  message: string;
  /** Counts the user's messages so far. */
  exchange: number;
}

/** Each from 0 to 1. */
export interface Hindsight {
  /** How much of it the same speaker later says again. */
  repeated: number;
  /** How like it a later statement is that denies or undoes something. */
  contradicted: number;
  /** The user's next message questioned the reply, or the agent then gave way. */
  disputed: number;
  /** It is plainly taken back, and is left out whatever room there is. */
  isWithdrawn: boolean;
}

/** How an exchange treats the reply before it. */
interface Dispute {
  strength: number;
  /** Where the agent gives way: what the objection and the admission speak of. */
  subjects: Subject[];
  /** A statement that is more like one of those than this is withdrawn. */
  reach: number;
}

/** An objection or an undoing comes within this many characters of a message's start. */
const OPENING = 300;
const PLAINLY_ALIKE = 0.45;

/** For each statement, in the same order. */
export function hindsightOn(statements: Statement[]): Hindsight[] {
  const disputes = disputesIn(statements);
  const later = subjectIndex<Statement & { denies: boolean; undoes: boolean }>();
  const found: Hindsight[] = [];
  for (const statement of statements.toReversed()) {
    const { text, subject, speaker, message, exchange } = statement;
    const dispute = speaker === 'agent' ? disputes.get(exchange + 1) : undefined;
    const isWithdrawn = dispute?.subjects.some((other) => likeness(subject, other) > dispute.reach) ?? false;
    const hindsight = { repeated: 0, contradicted: 0, disputed: dispute?.strength ?? 0, isWithdrawn };
    const [denies, undoes] = [NEGATION.test(text), UNDOING.test(text) || REMOVAL.test(text)];
    for (const other of later.near(subject)) {
      if (other.message === message) continue;
      if (other.speaker === speaker) hindsight.repeated = Math.max(hindsight.repeated, shareIn(subject, other.subject));
      const isUndone = other.undoes && !undoes;
      if (speaker === 'user' || !(isUndone || (other.denies && !denies))) continue;
      const [alike, shared] = [likeness(subject, other.subject), countShared(subject.keys(), other.subject)];
      hindsight.contradicted = Math.max(hindsight.contradicted, shared < 2 ? 0 : alike);
      if (other.speaker === 'agent' && isUndone && shared >= 2 && alike > PLAINLY_ALIKE) hindsight.isWithdrawn = true;
    }
    found.push(hindsight);
    later.add({ ...statement, denies, undoes });
  }
  return found.reverse();
}

function disputesIn(statements: Statement[]): Map<number, Dispute> {
  const exchanges = new Map<number, Statement[]>();
  for (const statement of statements) {
    const all = exchanges.get(statement.exchange) ?? [];
    exchanges.set(statement.exchange, all);
    all.push(statement);
  }
  return new Map([...exchanges].map(([exchange, all]) => [exchange, disputeIn(all)]));
}

function disputeIn(exchange: Statement[]): Dispute {
  const openingOf = (some: Statement[]): Statement[] => {
    let length = 0;
    return some.filter(({ text }) => (length += text.length) - text.length < OPENING);
  };
  const textOf = (some: Statement[]): string => some.map(({ text }) => text).join(' ');
  const objection = openingOf(exchange.filter(({ speaker }) => speaker === 'user'));
  const answers = exchange.filter(({ speaker }) => speaker === 'agent');
  const admittedAt = answers.findIndex(({ text }) => ADMISSION.test(text) || OWN_MISTAKE.test(text));
  const answer = openingOf(answers.slice(Math.max(0, admittedAt)));
  const givesWay = admittedAt !== -1 || UNDOING.test(textOf(answer));
  const asked = textOf(objection);
  return {
    strength: (givesWay ? 0.6 : 0) + (OBJECTION.test(asked) ? 0.4 : /[?？]/.test(asked) ? 0.1 : 0),
    subjects: givesWay ? [...objection, ...answer].map(({ subject }) => subject) : [],
    reach: OWN_MISTAKE.test(textOf(answer)) ? 0.1 : 0.25,
  };
}
