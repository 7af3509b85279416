import { loadSettings } from '../../../../base/settings';
import { faultInName, installCanary } from '../../../../health/canary';
import type { SessionView } from '../../../../health/session-view';
import { gauges, statusLine, WEAK_EVIDENCE } from '../../../../health/status';
import { aboutSession, candidatesFor, followup, type Asking } from '../asking';
import { button, heading, list, message, text, type Part, type Reply } from '../reply';

export function status(view: SessionView): Reply {
  const { health, session, notices, key } = view;
  const needsRecovery = health.state !== 'ok' || view.signals.some((signal) => signal.status === 'open');
  return {
    parts: [
      heading(statusLine(view)),
      ...list(
        undefined,
        gauges(view).map(([label, reading]) => ({ label, text: reading })),
      ),
      ...list('Why', health.reasons),
      ...list('Running', health.assessment.unsafeReasons),
      ...list('Notes', [...(session.error ? [`The last turn failed: ${session.error}`] : []), ...notices]),
      text(health.nextStep),
      ...(health.state === 'unknown' ? [button('Open Transcript', 'openTranscript', key)] : []),
      ...(health.state === 'aging' ? [button('Save a Checkpoint', 'checkpoint', key)] : []),
      ...(health.state === 'thin' ? [button('Hand Off Now', 'handOffNow', key)] : []),
      ...(health.state === 'ok' ? [button('Show Timeline', 'showTimeline', key)] : []),
    ],
    followups: [
      ...(needsRecovery ? [followup(view, 'Recover', 'recover')] : []),
      followup(view, 'Write a handoff', 'handoff'),
      followup(view, 'Show the anchor', 'anchor'),
    ],
  };
}

/** A canary can be installed before there is any session. */
export async function canary(asking: Asking): Promise<Reply> {
  if ((await candidatesFor(asking)).length > 0) return aboutSession(asking, 'canary', canaryOf);
  return { parts: [heading('Canary: not installed'), ...installing(asking.words)], followups: [] };
}

function canaryOf(view: SessionView, { words }: Asking): Reply {
  const reading = gauges(view).find(([label]) => label === 'Canary')?.[1] ?? 'unknown';
  const isAlive = view.session.canary.state === 'alive';
  return {
    parts: [
      heading(`Canary: ${reading}`),
      ...(isAlive && words === '' ? [text(WEAK_EVIDENCE)] : installing(words, view)),
    ],
    followups: view.session.canary.state === 'tripped' ? [followup(view, 'Recover', 'recover')] : [],
  };
}

function installing(typedName: string, view?: SessionView): Part[] {
  const name = typedName || loadSettings().settings['canary.name'];
  const install = button('Install Canary', 'installCanary', ...(view ? [view.key] : []));
  if (typedName === '' && faultInName(name))
    return [
      text('A canary is a line that leads each reply. When it goes missing, instructions are being lost.'),
      install,
    ];
  const { contract } = installCanary({ name, form: 'full' }, view?.session.canary);
  return [text('To install it, send this to the agent:'), ...message(contract, 'Copy the Contract'), install];
}
