// The text of Copy Debug Information.
import { homedir, release } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { describeError } from '../../../base/errors';
import { readTextIfPresent } from '../../../base/files';
import { faultLogPath } from '../../../base/home';
import { DEFAULT_SETTINGS, SETTING_KEYS, settingsFor } from '../../../base/settings';
import { plainText } from '../../../base/text';
import { describeAge } from '../../../base/time';
import { realPath } from '../../../base/workspace';
import type { SessionView } from '../../../health/session-view';
import { describeDiagnosis } from '../../../install/diagnosis-text';
import { diagnose } from '../../../install/doctor';
import { redactThoroughly } from '../../../secrets/second-pass';

const LOG_LINES = 20;

interface DebugRequest {
  packageFolder: string;
  /** What only the extension host knows, a line each. */
  editor: string[];
  roots: string[];
  views: SessionView[];
  problems: string[];
}

/** For a bug report. It holds no prompt, title or reply, no secret, and not the user's home or workspace path. */
export async function debugInformation(request: DebugRequest): Promise<string> {
  const { packageFolder, editor, roots, views, problems } = request;
  const root = roots[0] ?? null;
  const sections: Record<string, () => string[]> = {
    Versions: () => [...editor, `Node ${process.version}, ${process.platform} ${release()} ${process.arch}`],
    'Settings that differ from the defaults': () => changedSettings(root),
    Sessions: () => views.map(describeSession),
    Problems: () => [...problems, ...views.flatMap(faultsOf)],
    Doctor: () => describeDiagnosis(diagnose(packageFolder, root, false), Date.now()).split('\n'),
    'End of the log': () => (readTextIfPresent(faultLogPath()) ?? '').split('\n').filter(Boolean).slice(-LOG_LINES),
  };
  const text = Object.entries(sections).map(([title, read]) => [`## ${title}`, ...linesOf(read)].join('\n'));
  return redactThoroughly(withoutPlaces(plainText(`${text.join('\n\n')}\n`), roots));
}

/** The report is wanted most when something is broken, so one section's failure does not cost the others. */
function linesOf(read: () => string[]): string[] {
  try {
    const lines = read();
    return lines.length > 0 ? lines : ['none'];
  } catch (error) {
    return [describeError(error)];
  }
}

function changedSettings(root: string | null): string[] {
  const { settings } = settingsFor(root);
  const shown = (value: unknown): string =>
    typeof value === 'number' || typeof value === 'boolean' ? String(value) : '(set)';
  const changed = SETTING_KEYS.filter((key) => !isDeepStrictEqual(settings[key], DEFAULT_SETTINGS[key]));
  return changed.map((key) => `${key}: ${shown(settings[key])}`);
}

function describeSession({ agent, session, health, signals, modifiedAt }: SessionView): string {
  const { tokens, limit, limitSource } = health.context;
  return [
    `${agent} (${session.model ?? 'model unknown'}): ${health.state}`,
    `${session.activity}, written ${describeAge(modifiedAt, Date.now())}`,
    `turns ${session.turns}, tool calls ${session.toolCalls}, compactions ${session.compactionCount}`,
    `context ${tokens ?? '?'} of ${limit ?? '?'} (${limitSource ?? 'no source'})`,
    `canary ${session.canary.state}`,
    `signals ${signals.map(({ kind, status }) => `${kind} (${status})`).join(', ') || 'none'}`,
  ].join('; ');
}

function faultsOf({ health, notices }: SessionView): string[] {
  return [...(health.state === 'unknown' ? health.reasons : []), ...notices];
}

/** Agents name their folders after the workspace's path with other separators, so any separator matches. */
function withoutPlaces(text: string, roots: string[]): string {
  const places = [...roots.map((root) => ({ path: root, name: '<workspace>' })), { path: homedir(), name: '~' }];
  return places
    .flatMap((place) => [{ ...place, path: realPath(place.path) }, place])
    .filter(({ path }) => /[a-z\d]{2}/i.test(path))
    .sort((first, second) => second.path.length - first.path.length)
    .reduce((rest, { path, name }) => {
      const pattern = path.replace(/[^a-z\d]/gi, (char) => (char === ' ' ? '[^a-z\\d]' : '[^a-z\\d\\s]'));
      return rest.replace(new RegExp(`${pattern}(?![a-z\\d])`, 'gi'), name);
    }, text);
}
