// A session's rules as a person is shown them: whether each holds, and whether it is watched.
import { describeTripwire, type PinnedRule, type Tripwire } from '../rules/rule';
import type { listRules } from './edit';

export interface ListedRule {
  id: string;
  text: string;
  pinned: boolean;
  lifted: boolean;
  /** Whether it is in force. */
  holds: boolean;
  tripwire: Tripwire | null;
  /** Where it comes from and what is watched, in a few words. */
  marks: string;
}

type Rule = Omit<PinnedRule, 'scope'> & { scope: PinnedRule['scope'] | null; tentative?: true };

export type Standing = 'watched' | 'unwatched' | 'void';

const STANDINGS: [Standing, title: string][] = [
  ['watched', 'Rules that warn if broken'],
  ['unwatched', 'Your rules'],
  ['void', 'Rules that do not apply now'],
];

export function rulesToShow({ pinned, suggested }: ReturnType<typeof listRules>): ListedRule[] {
  return [...pinned, ...suggested.map((rule) => ({ ...rule, scope: null, tripwire: null }))].map(listed);
}

/** The groups that have a rule. */
export function byStanding(all: ListedRule[]): { standing: Standing; title: string; rules: ListedRule[] }[] {
  const standingOf = ({ holds, tripwire }: ListedRule): Standing =>
    !holds ? 'void' : tripwire ? 'watched' : 'unwatched';
  return STANDINGS.map(([standing, title]) => ({
    standing,
    title,
    rules: all.filter((rule) => standingOf(rule) === standing),
  })).filter(({ rules }) => rules.length > 0);
}

function listed({ id, text, scope, turn, liftedInTurn, tripwire, tentative }: Rule): ListedRule {
  const lifted = liftedInTurn !== undefined;
  const holds = !lifted && !tentative;
  const marks = [
    lifted && `you lifted it in turn ${liftedInTurn}`,
    scope === null ? `you said it in turn ${turn}` : `pinned for this ${scope}`,
    tentative && !lifted && 'not in force unless you pin it',
    tripwire && holds && `watched for ${describeTripwire(tripwire)}`,
  ];
  return { id, text, pinned: scope !== null, lifted, holds, tripwire, marks: marks.filter(Boolean).join(' · ') };
}
