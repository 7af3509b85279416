// The resume text of a session or a workspace, on request.
import { attempt, SurfError } from '../base/errors';
import { displayPath } from '../base/paths';
import type { Settings } from '../base/settings';
import { plainText } from '../base/text';
import { pendingHandoffs } from '../handoff/folder';
import type { SessionView } from '../health/session-view';
import { recordOf } from '../record/stored-record';
import { redact } from '../secrets/redact';
import { modeSessions } from './journal';
import { foundLogs, logPlaces } from './log-place';
import { parseLog } from './parse-log';
import { openWorkIn, sessionAt } from './predecessor';
import { FRESH_START, hasOwnWork, isBlank, openTasks, resumeText, type SessionLog } from './session-log';
import { logOf } from './write-log';

export interface Resume {
  /** Null for a fresh start. */
  log: SessionLog | null;
  /** `file` is a log that no known session vouches for. */
  source: 'transcript' | 'file' | null;
  text: string;
}

const CHECK_FIRST = 'A repository can ship such a file: check it against the workspace before acting on it.';
const NOTHING_OPEN = 'No task was left open.';

/** The resume text of one session. */
export function resumeOfSession(view: SessionView): Resume {
  if (view.health.state === 'unknown') throw new SurfError(`Cannot resume. ${view.health.reasons.join(' ')}`);
  return fromTranscript(view.root, view);
}

/** The resume text of the workspace's log. The session that asks gets its own work, whichever the shared log shows. */
export async function resumeOfWorkspace(root: string, settings: Settings, askers: string[] = []): Promise<Resume> {
  const [configured, spare] = logPlaces(root, settings);
  const place = foundLogs(root, [configured, spare]).find(({ found }) => found && !isBlank(found.log));
  if (!place?.found) {
    const note = configured.fault && `${displayPath(root, configured.path)} is not read, as ${configured.fault}.`;
    const other =
      attempt(() => pendingHandoffs(root).length > 0) && 'A handoff is pending, though: surf handoff resume';
    return { log: null, source: null, text: [FRESH_START, note, other].filter(Boolean).join('\n') };
  }
  const known = modeSessions(root);
  const shown = place.found.log.session;
  const askersOrigins = askers.flatMap((key) => known.get(key)?.resumed?.from ?? []);
  for (const key of [...askers, ...askersOrigins, shown].filter((each) => each !== null)) {
    const file = known.get(key)?.transcript;
    const session = sessionAt(file);
    if (!session || file === undefined) continue;
    const isMeant = key === shown || !askers.includes(key) || hasOwnWork(session);
    if (isMeant && session.turns > 0) return fromTranscript(root, { key, file, session });
  }
  // Redacted before it is cut into parts.
  const log = parseLog(redact(plainText(place.found.text))) ?? null;
  const origin = `This is the text of ${JSON.stringify(displayPath(root, place.path))}, which no transcript here confirms.`;
  const notes = log && openTasks(log).length === 0 ? [origin, NOTHING_OPEN] : [origin, CHECK_FIRST];
  return { log, source: log && 'file', text: log ? resumeText(log, notes) : FRESH_START };
}

function fromTranscript(root: string | null, view: Pick<SessionView, 'key' | 'file' | 'session'>): Resume {
  const log = logOf(root, view);
  const notes = [`From the transcript of ${log.session}.`, openWorkIn(log, recordOf(view)) ?? NOTHING_OPEN];
  return { log, source: 'transcript', text: resumeText(log, notes) };
}
