// Whether to continue, checkpoint or hand off, from a session or from figures that the caller gives.
import { SurfError, UsageError } from '../base/errors';
import { loadSettings } from '../base/settings';
import { assess, reassess, type Assessment } from '../health/assess';
import { policyOf, type SessionView } from '../health/session-view';
import { defineAction, type Context } from './action';
import { field, optionName, SESSION, type InputOf } from './input';
import { briefReport } from './report';

const FIGURES = {
  usedTokens: field.count('Tokens in use; needs --context-window'),
  contextWindow: field.count('The window in tokens; needs --used-tokens', 1),
  compactions: field.count('Compactions so far'),
  degradationSignals: field.count('Open drift signals'),
};

type Circumstances = Parameters<typeof reassess>[1];

export const ASSESS = defineAction({
  name: 'assess',
  summary: 'Decide whether to continue, checkpoint or hand off, from figures or from a session',
  input: {
    ...FIGURES,
    requested: field.flag('The user asked for a handoff'),
    standingAuthorization: field.flag('The user allows handoffs without asking'),
    unsafe: field.list('REASON', 'Something that is still running'),
    ...SESSION,
  },
  needsOnlySummary: true,
  async run({ requested = false, standingAuthorization = false, unsafe = [], ...figures }, context) {
    const [figure] = Object.entries(figures).find(([name, value]) => name in FIGURES && value !== undefined) ?? [];
    if (figure && context.namesSession) {
      throw new UsageError(`A session has its own figures: give --${optionName(figure)} or a session, not both.`);
    }
    const view = figure ? undefined : await context.optionalSession();
    const circumstances = { requested, standingAuthorization, unsafe };
    const { decision, authorized, contextRatio, checkpointReasons, handoffReasons, unsafeReasons } = view
      ? assessSession(view, circumstances)
      : assessFigures(figures, circumstances, context);
    return {
      data: {
        decision,
        authorized,
        context_ratio: contextRatio,
        checkpoint_reasons: checkpointReasons,
        handoff_reasons: handoffReasons,
        unsafe_reasons: unsafeReasons,
        session: view?.key ?? null,
      },
      report: briefReport(decision, [
        view && `${view.agentName} ${view.id}: ${view.title}`,
        ...new Set([...handoffReasons, ...checkpointReasons]),
        ...unsafeReasons.map((reason) => `unsafe: ${reason}`),
      ]),
    };
  },
});

function assessSession({ health }: SessionView, circumstances: Circumstances): Assessment {
  if (health.state === 'unknown') throw new SurfError(`The session cannot be assessed. ${health.reasons.join(' ')}`);
  return reassess(health.assessment, circumstances);
}

function assessFigures(figures: InputOf<typeof FIGURES>, circumstances: Circumstances, context: Context): Assessment {
  const { usedTokens = null, contextWindow = null, compactions = 0, degradationSignals: signals = 0 } = figures;
  if ((usedTokens === null) !== (contextWindow === null)) {
    throw new UsageError('Give --used-tokens and --context-window together.');
  }
  const { settings, problems } = loadSettings(context.root);
  for (const problem of problems) context.warn(problem);
  const policy = policyOf(settings);
  const standingAuthorization = circumstances.standingAuthorization || policy.standingAuthorization;
  return assess(
    { usedTokens, contextWindow, compactions, signals, ...circumstances, standingAuthorization },
    policy.thresholds,
  );
}
