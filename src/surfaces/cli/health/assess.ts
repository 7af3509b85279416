import { SurfError, UsageError } from '../../../base/errors';
import { loadSettings } from '../../../base/settings';
import { assess, reassess, type Assessment } from '../../../health/assess';
import { policyOf, type SessionView } from '../../../health/session-view';
import { warn, type Call } from '../call';
import { optionalSessionOf, rootOf } from '../session-choice';

const FIGURES = ['used-tokens', 'context-window', 'compactions', 'degradation-signals'];

export async function runAssess(call: Call): Promise<void> {
  const figure = FIGURES.find((name) => call.text(name) !== undefined);
  if (figure && (call.text('session') ?? call.text('transcript')) !== undefined) {
    throw new UsageError(`A session has its own figures: give --${figure} or a session, not both.`);
  }
  const view = figure ? undefined : await optionalSessionOf(call);
  const { decision, authorized, contextRatio, checkpointReasons, handoffReasons, unsafeReasons } = view
    ? fromSession(call, view)
    : fromFigures(call);
  const reasons = [
    ...new Set([...handoffReasons, ...checkpointReasons]),
    ...unsafeReasons.map((reason) => `unsafe: ${reason}`),
  ];
  call.answer(
    {
      decision,
      authorized,
      context_ratio: contextRatio,
      checkpoint_reasons: checkpointReasons,
      handoff_reasons: handoffReasons,
      unsafe_reasons: unsafeReasons,
      session: view?.key ?? null,
    },
    [decision, ...(view ? [`${view.agentName} ${view.id}: ${view.title}`] : []), ...reasons].join('\n  '),
  );
}

function fromSession(call: Call, { health }: SessionView): Assessment {
  if (health.state === 'unknown') throw new SurfError(`The session cannot be assessed. ${health.reasons.join(' ')}`);
  return reassess(health.assessment, {
    requested: call.flag('requested'),
    standingAuthorization: call.flag('standing-authorization'),
    unsafe: call.list('unsafe'),
  });
}

function fromFigures(call: Call): Assessment {
  const usedTokens = call.count('used-tokens') ?? null;
  const contextWindow = call.count('context-window', 1) ?? null;
  if ((usedTokens === null) !== (contextWindow === null)) {
    throw new UsageError('Give --used-tokens and --context-window together.');
  }
  const { settings, problems } = loadSettings(rootOf());
  problems.forEach(warn);
  const policy = policyOf(settings);
  const gauges = {
    usedTokens,
    contextWindow,
    compactions: call.count('compactions') ?? 0,
    signals: call.count('degradation-signals') ?? 0,
    requested: call.flag('requested'),
    standingAuthorization: call.flag('standing-authorization') || policy.standingAuthorization,
    unsafe: call.list('unsafe'),
  };
  return assess(gauges, policy.thresholds);
}
