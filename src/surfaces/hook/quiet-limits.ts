// Works out, at the end of a full call, how long the next calls may be answered quickly.
import { stampText } from '../../base/files';
import { homePath } from '../../base/home';
import { journalPath, sessionJournal, type JournalId } from '../../base/journal';
import { workspaceSettingsFile } from '../../base/settings';
import { realPath } from '../../base/workspace';
import { turningPoints } from '../../health/context';
import type { Policy } from '../../health/health';
import { openRuleBook, pinsIn } from '../../health/pinned-rules';
import { policyOf, type SessionView } from '../../health/session-view';
import type { HookContext } from '../../mode/hook-context';
import { isModeOn, switchJournal } from '../../mode/journal';
import { failuresLeft, isWatchingChecks } from '../../record/detect';
import type { FoldState } from '../../record/fold-state';
import { stateSoFar, type SessionReading } from '../../record/read-session';
import { redact } from '../../secrets/redact';
import { transferAwayFrom, transferJournal } from '../../transfer/journal';
import { needsKeepList, turnsUntilReminder } from './health-message';
import type { EventLimits, QuietLimits } from './quick';

/** Null where each call needs a full look: Context Mode, a tripwire and a handed-off session all follow every action. */
export function quietLimitsOf(
  hook: HookContext,
  reading: SessionReading | undefined,
  before: QuietLimits | null | undefined,
): QuietLimits | null {
  const { call, key, root, settings, view, now, hasRecord } = hook;
  const cursor = reading?.reader.cursor();
  if (!view || !reading || !cursor || call.transcript === null || hasRecord === false) return null;
  // Any answer of the model ends a usage limit.
  if (view.session.usageLimit) return null;
  const book = openRuleBook(view);
  const isFollowed = root !== null && (isModeOn(root) || transferAwayFrom(root, key) !== undefined);
  if (isFollowed || pinsIn(book).some(({ tripwire }) => tripwire)) return null;

  const { session, health } = view;
  const told = [health.state, health.zone, session.compactionCount, needsKeepList(hook, view)].join();
  const isInTurn = call.event === 'tool' || call.event === 'prompt' || call.event === 'turn-end';
  // What changed before a call that the agent does not hear is still to be said.
  if (!isInTurn || (!call.heard && before?.told !== told)) return null;

  const sources = storedSources(view, root === null ? [] : [switchJournal(root), transferJournal(root)]);
  if (!sources) return null;
  const prompt: QuietLimits['prompt'] = {
    turnsUntilReminder: turnsUntilReminder(hook, view),
    checkpoint: health.state === 'ok' ? 'none' : call.event === 'turn-end' ? 'at-turn-end' : 'in-turn',
  };
  // Until a prompt has had a full call, a greeting may wait for one.
  const hasHadPrompt = call.event === 'prompt' || before?.hasHadPrompt === true;
  return {
    at: now,
    sessionId: call.sessionId,
    ...sources,
    cursor,
    window: call.window ?? before?.window,
    events: eventLimitsOf(view, stateSoFar(reading), policyOf(settings)),
    told,
    hasHadPrompt,
    prompt: hasHadPrompt ? prompt : null,
  };
}

/** The transcript, and the files that its health depends on. Paths are stored as they are, so none may hold a secret. */
export function storedSources(
  view: SessionView,
  journals: JournalId[] = [],
): Pick<QuietLimits, 'place' | 'besideId' | 'files'> | undefined {
  const { key, root } = view;
  const files = [
    ...[sessionJournal(key), openRuleBook(view).id, ...journals].map(journalPath),
    homePath('settings.json'),
    ...(root === null ? [] : [workspaceSettingsFile(root)]),
  ];
  const place = realPath(view.file);
  if ([place, ...files].some((path) => redact(path) !== path)) return undefined;
  const besideId = view.session.beside && view.id;
  return { place, besideId, files: Object.fromEntries(files.map((path) => [path, stampText(path)])) };
}

export function eventLimitsOf(
  { health: { context }, signals }: Pick<SessionView, 'health' | 'signals'>,
  state: FoldState,
  { thresholds, zones }: Policy,
): EventLimits {
  const { model, cwd, statedLimit, compactsAt, unmeasured, canary, toolCallsSinceCompaction: calls } = state.session;
  const { tokens } = context;
  const points = turningPoints(context, thresholds);
  const lastOfZone = [zones.greenUpTo, zones.yellowUpTo].find((most) => calls <= most);
  const open = signals.filter(({ status }) => status === 'open');
  const awaitsPass = open.some(({ kind }) => kind === 'failing-command');
  const untilSignal = failuresLeft(state);
  return {
    model,
    cwd,
    statedLimit,
    compactsAt,
    unmeasured,
    tokens:
      tokens === null
        ? [0, 0]
        : [
            Math.max(0, ...points.filter((point) => point <= tokens)),
            Math.min(Number.MAX_SAFE_INTEGER, ...points.filter((point) => point > tokens)),
          ],
    calls: (lastOfZone ?? Number.MAX_SAFE_INTEGER) - calls,
    failures: awaitsPass ? 0 : untilSignal.commands,
    editMisses: untilSignal.edits,
    isFailing: isWatchingChecks(state),
    hasCanary: canary.state !== 'absent' || canary.awaitedName !== null || canary.unasked !== undefined,
    mayRecover: canary.state === 'warning' || open.length > 0,
  };
}
