import { listRules } from '../../../../anchor/edit-rules';
import type { SessionView } from '../../../../health/session-view';
import type { PinnedRule } from '../../../../rules/rule';
import { describeTripwire, type Tripwire } from '../../../../rules/tripwire';

/** A pinned or suggested rule, as the view and the quick picks show it. */
export interface ListedRule {
  id: string;
  text: string;
  pinned: boolean;
  lifted: boolean;
  tripwire: Tripwire | null;
  /** Its state, in a few words. */
  marks: string;
}

type Rule = Omit<PinnedRule, 'scope'> & { scope: PinnedRule['scope'] | null; tentative?: true };

export function listedRules(view: SessionView): ListedRule[] {
  const { pinned, suggested } = listRules(view);
  return [...pinned, ...suggested.map((rule) => ({ ...rule, scope: null, tripwire: null }))].map(listed);
}

function listed({ id, text, scope, turn, liftedInTurn, tripwire, tentative }: Rule): ListedRule {
  const lifted = liftedInTurn !== undefined;
  const marks = [
    lifted && `lifted in turn ${liftedInTurn}`,
    scope === null ? `suggested from turn ${turn}` : `pinned${scope === 'session' ? ' for this session' : ''}`,
    tentative && !lifted && 'not in force unless pinned',
    tripwire && `tripwire on ${describeTripwire(tripwire)}`,
  ];
  return { id, text, pinned: scope !== null, lifted, tripwire, marks: marks.filter(Boolean).join(' · ') };
}
