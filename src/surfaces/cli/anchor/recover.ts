import { buffer } from 'node:stream/consumers';
import { recoveryText, reviewText, takeStep } from '../../../actions/recover';
import { finishSession, finishText } from '../../../anchor/finish';
import { recoveryOf, reportOutcome, submitReview } from '../../../anchor/recovery';
import { UsageError } from '../../../base/errors';
import { decodeText, readText } from '../../../base/files';
import { warn, type Call } from '../call';
import { rootOf, sessionOf } from '../session-choice';

const OUTCOMES = ['resolved', 'failed', 'goal-changed'] as const;

export async function runRecover(call: Call): Promise<void> {
  const [answerFile, nextAction] = [call.text('review'), call.text('next')];
  if ([...OUTCOMES, 'peek'].filter((name) => call.flag(name)).length + call.list('review').length > 1) {
    throw new UsageError('Give only one of --resolved, --failed, --goal-changed, --review and --peek.');
  }
  const view = await sessionOf(call);
  if (call.flag('peek')) {
    const recovery = recoveryOf(view, nextAction);
    return call.answer(recovery, recoveryText(recovery));
  }
  if (answerFile !== undefined) {
    const review = submitReview(
      view,
      answerFile === '-' ? decodeText(await buffer(process.stdin)) : readText(answerFile),
    );
    const next = review.closed ? null : await takeStep(view, { nextAction, root: rootOf() });
    return call.answer({ ...review, next }, [reviewText(review), next ? recoveryText(next) : []].flat().join('\n\n'));
  }
  const outcome = OUTCOMES.find((name) => call.flag(name));
  if (outcome) reportOutcome(view, outcome);
  if (outcome === 'resolved') return call.answer({ closed: true }, 'The episode is closed.');
  const recovery = await takeStep(view, { nextAction, root: rootOf() });
  recovery.warnings.forEach((warning) => warn(warning));
  call.answer(recovery, recoveryText(recovery));
}

export async function runFinish(call: Call): Promise<number> {
  const report = await finishSession(await sessionOf(call));
  call.answer(report, finishText(report));
  return report.ready ? 0 : 1;
}
