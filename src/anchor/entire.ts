// Reads what Entire CLI has recorded about a session.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describeError, SurfError } from '../base/errors';
import { readText, readTextIfPresent } from '../base/files';
import { gitValue } from '../base/git';
import { asArray, asObject, asString, isObject, parseJson } from '../base/json';
import { settingsFor } from '../base/settings';
import type { SessionView } from '../health/session-view';
import { redactedStart } from '../secrets/redact';

// Only Entire CLI's files are read. Its program is never started: even `entire status` ends sessions and writes checkpoints.

export interface EntireState {
  /** Null when Entire is not in use, or does not know the session. */
  session: { id: string; filesTouched: string[]; lastPrompt: string | null } | null;
  /** What its record does not cover, or why there is none. */
  note: string;
}

const NOT_COVERED =
  'Entire records the files touched and the last prompt. It does not cover the intent, the plan, the rules, or work outside its hooks.';

/** The second overrides the first. */
const SETTINGS_FILES = ['.entire/settings.json', '.entire/settings.local.json'];

/** Why there is no record, where the user does not use Entire. */
const UNUSED = {
  absent: 'Entire CLI is not set up in this repository.',
  disabled: 'Entire CLI is disabled in this repository.',
  turnedOff: 'Entire CLI is turned off in the settings.',
  elsewhere: "Entire's state was not read, as the folder is not on this machine.",
};

/** Only then does a person hear of it. */
export function usesEntire({ note }: EntireState): boolean {
  return !Object.values(UNUSED).includes(note);
}

const withoutEntire = (note: string): EntireState => ({ session: null, note });

/** Never rejects. */
async function readEntire(root: string, sessionId: string): Promise<EntireState> {
  try {
    const obstacle = obstacleIn(root);
    return obstacle ? withoutEntire(obstacle) : await readState(root, sessionId);
  } catch (error) {
    return withoutEntire(`Entire's state cannot be read: ${describeError(error)}`);
  }
}

/** Entire is set up where either settings file exists, and is on unless they turn it off. */
function obstacleIn(root: string): string | undefined {
  const settings = SETTINGS_FILES.flatMap((name) => {
    const text = readTextIfPresent(join(root, name));
    if (text === undefined) return [];
    const values = parseJson(text);
    if (!isObject(values)) throw new SurfError(`${name} is no JSON object.`);
    return [values];
  });
  if (settings.length === 0) return UNUSED.absent;
  const isOff = settings.findLast(({ enabled }) => typeof enabled === 'boolean')?.enabled === false;
  return isOff ? UNUSED.disabled : undefined;
}

async function readState(root: string, sessionId: string): Promise<EntireState> {
  const folder = resolve(root, (await gitValue(root, 'rev-parse', '--git-common-dir')) ?? '.git', 'entire-sessions');
  // Older versions put a date before the agent's id.
  const isOurs = (name: string): boolean => name.replace(/^\d{4}-\d\d-\d\d-/, '') === `${sessionId}.json`;
  const name = existsSync(folder) ? readdirSync(folder).find(isOurs) : undefined;
  if (!name) return withoutEntire('Entire CLI has no record of this session.');
  const state = asObject(parseJson(readText(join(folder, name))));
  const id = asString(state.session_id);
  if (id === undefined) return withoutEntire(`Entire's state file ${name} is damaged.`);
  const lastPrompt = asString(state.last_prompt);
  const filesTouched = asArray(state.files_touched).flatMap((path) =>
    typeof path === 'string' ? [redactedStart(path, 500)] : [],
  );
  return {
    session: { id, filesTouched, lastPrompt: lastPrompt ? redactedStart(lastPrompt, 1000) : null },
    note: NOT_COVERED,
  };
}

/** May start git, so an untrusted workspace must not call it. Never rejects. */
export async function entireOf({ root, id }: SessionView): Promise<EntireState> {
  if (!settingsFor(root).settings['entire.enabled']) return withoutEntire(UNUSED.turnedOff);
  if (root === null) return withoutEntire(UNUSED.elsewhere);
  return readEntire(root, id);
}
