// The jobs about the anchor, rules, signals and recovery. Results carry their wording, so the host loads none of it.
import { exitLines, OFFERS, STEP_TITLES, takeStep } from '../../../actions/recover';
import {
  actionHeadline,
  checkAgainstAnchor,
  checkQuotation,
  citation,
  quoteHeadline,
  type AnchorLine,
  type Checked,
} from '../../../anchor/check';
import { confirmSignal, currentSignals, dismissSignal, reportSignal, signalAdvice } from '../../../anchor/drift';
import { choosePlan, planCandidates, setIntent } from '../../../anchor/edit-anchor';
import {
  addRule,
  dismissRule,
  editRule,
  pinRule,
  previewRuleSave,
  proposedTripwire,
  saveRule,
  setTripwire,
} from '../../../anchor/edit-rules';
import { finishSession, finishText } from '../../../anchor/finish';
import { logLearning } from '../../../anchor/learnings';
import { lostHeadline, whatWasLost, type LostReport } from '../../../anchor/lost';
import { reanchorMessage } from '../../../anchor/messages';
import { addNote } from '../../../anchor/notes';
import { intentFieldsToEdit, readAnchor } from '../../../anchor/read-anchor';
import { coldReviewBrief, reportOutcome, submitReview, type Recovery } from '../../../anchor/recovery';
import { recitalOf } from '../../../anchor/reminder';
import type { Offer } from '../../../health/recovery';
import type { SessionView } from '../../../health/session-view';
import type { Signal } from '../../../health/signal-kinds';
import { describeTripwire, type Tripwire } from '../../../rules/rule';
import { listedRules, nextOutline } from './anchor-rows';

export interface RaisedSignal {
  signal: Signal;
  advice: string;
  /** The session has had another of its kind. */
  recurs: boolean;
}

export interface TakenStep extends Recovery {
  title: string;
  paragraphs: string[];
  labelledOffers: { offer: Offer; label: string }[];
  warnings: string[];
}

interface CheckResult extends Checked<{ lines: (AnchorLine & { place: string })[] }> {
  passes: boolean;
  headline: string;
  rules: string[];
}

export const ANCHOR_JOBS = {
  'anchor.nextOutline': nextOutline,
  'anchor.intentFields': intentFieldsToEdit,
  'anchor.setIntent': setIntent,
  'anchor.planCandidates': planCandidates,
  'anchor.choosePlan': choosePlan,
  'anchor.addNote': addNote,
  'anchor.message': (view: SessionView): string => reanchorMessage(readAnchor(view)),
  'anchor.checkAction'(view: SessionView, action: string): CheckResult {
    const check = checkAgainstAnchor(view, action);
    return { ...checkResult(check, check.tracesBack, actionHeadline(check)), rules: check.rules };
  },
  'anchor.checkQuotation'(view: SessionView, quotation: string): CheckResult {
    const check = checkQuotation(view, quotation);
    return checkResult(check, check.holds, quoteHeadline(check));
  },
  'anchor.lost'(view: SessionView): LostReport & { headline: string } {
    const report = whatWasLost(view);
    return { ...report, headline: lostHeadline(report) };
  },
  async 'anchor.finish'(view: SessionView): Promise<{ ready: boolean; text: string }> {
    const report = await finishSession(view);
    return { ready: report.ready, text: finishText(report) };
  },

  'rules.list': listedRules,
  'rules.recital': recitalOf,
  'rules.add': addRule,
  'rules.pin': pinRule,
  'rules.edit': editRule,
  'rules.dismiss': dismissRule,
  'rules.previewSave': previewRuleSave,
  'rules.save': saveRule,
  'rules.setTripwire': setTripwire,
  'rules.proposeTripwire'(view: SessionView, id: string): { tripwire: Tripwire; watches: string } {
    const tripwire = proposedTripwire(view, id);
    return { tripwire, watches: describeTripwire(tripwire) };
  },

  'signals.list': currentSignals,
  'signals.report': (view: SessionView, kind: string, evidence: string): RaisedSignal =>
    raised(view, reportSignal(view, kind, evidence)),
  'signals.confirm': (view: SessionView, id: string): RaisedSignal => raised(view, confirmSignal(view, id)),
  'signals.dismiss': dismissSignal,
  'signals.log': logLearning,

  'recovery.takeStep': takeAndWordStep,
  'recovery.reportOutcome': reportOutcome,
  'recovery.brief': coldReviewBrief,
  'recovery.submitReview': submitReview,
};

function checkResult(check: Checked<{ lines: AnchorLine[] }>, passes: boolean, headline: string): CheckResult {
  const lines = check.lines.map((line) => ({ ...line, ...citation(line) }));
  return { passes, headline, lines, rules: [], problems: check.problems };
}

function raised(view: SessionView, signal: Signal): RaisedSignal {
  const alike = currentSignals(view).filter(({ kind, status }) => kind === signal.kind && status !== 'dismissed');
  return { signal, advice: signalAdvice(signal), recurs: alike.length > 1 };
}

async function takeAndWordStep(view: SessionView): Promise<TakenStep> {
  const recovery = await takeStep(view);
  const { step, why, offers, handoff } = recovery;
  return {
    ...recovery,
    title: STEP_TITLES[step],
    paragraphs: handoff === null ? [`Why: ${why}.`] : exitLines(handoff, why),
    labelledOffers: offers.map((offer) => ({ offer, label: OFFERS[offer].label })),
  };
}
