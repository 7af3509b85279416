import { execFile } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { redactedStart } from '../secrets/redact';
import { readText } from '../storage/read-text';
import { describeError } from '../text/errors';
import { fingerprint } from '../text/fingerprint';
import { asArray, asObject, asString, isObject, parseJson } from '../text/json';
import { SECOND } from '../text/time';
import { findProgram } from './find-program';
import { gitValue } from './git';

export interface EntireState {
  /** Null when Entire is absent, fails, or does not know the session. */
  session: { id: string; filesTouched: string[]; lastPrompt: string | null } | null;
  /** What its record does not cover, or why there is none. */
  note: string;
}

const TIME_LIMIT = 3 * SECOND;
const NOT_COVERED =
  'Entire records the files touched and the last prompt. It does not cover the intent, the plan, the rules, or work outside its hooks.';

const SETTINGS_FILES = ['.entire/settings.json', '.entire/settings.local.json'];

/** `setup` changes when the program or its settings in this workspace do. */
export function findEntire(root: string): { program: string; setup: string } | undefined {
  const program = findProgram('entire');
  if (!program) return undefined;
  const files = [program, ...SETTINGS_FILES.map((name) => join(root, name))];
  return {
    program,
    setup: fingerprint(files.map((path) => `${path} ${existsSync(path) && statSync(path).mtimeMs}`).join()),
  };
}

export function readEntire(root: string, sessionId: string): Promise<EntireState> {
  return readState(root, sessionId).catch((error: unknown) => ({
    session: null,
    note: `Entire's state cannot be read: ${describeError(error)}`,
  }));
}

/** Why Entire cannot be used here, or null when it can. Only `entire status` is run: other commands delete old state. */
export function detectEntire(program: string, root: string): Promise<string | null> {
  return new Promise((done) => {
    const options = { cwd: root, timeout: TIME_LIMIT, killSignal: 'SIGKILL' as const, windowsHide: true };
    execFile(program, ['status', '--json'], options, (error, stdout) => {
      const status = parseJson(stdout);
      if (error)
        done(
          error.killed
            ? `Entire CLI did not answer in ${TIME_LIMIT / SECOND} s.`
            : `Entire CLI failed (${error.code ?? error.signal}).`,
        );
      else if (!isObject(status)) done('Entire CLI gave a status that is not JSON.');
      else done(status.enabled === true ? null : 'Entire CLI is not set up in this repository.');
    }).stdin?.end();
  });
}

async function readState(root: string, sessionId: string): Promise<EntireState> {
  const folder = resolve(root, (await gitValue(root, 'rev-parse', '--git-common-dir')) ?? '.git', 'entire-sessions');
  // Older versions put a date before the agent's id.
  const isOurs = (name: string): boolean => name.replace(/^\d{4}-\d\d-\d\d-/, '') === `${sessionId}.json`;
  const name = existsSync(folder) ? readdirSync(folder).find(isOurs) : undefined;
  if (!name) return { session: null, note: 'Entire CLI has no record of this session.' };
  const state = asObject(parseJson(readText(join(folder, name))));
  const id = asString(state.session_id);
  if (id === undefined) return { session: null, note: `Entire's state file ${name} is damaged.` };
  const lastPrompt = asString(state.last_prompt);
  const filesTouched = asArray(state.files_touched).flatMap((path) =>
    typeof path === 'string' ? [redactedStart(path, 500)] : [],
  );
  return {
    session: { id, filesTouched, lastPrompt: lastPrompt ? redactedStart(lastPrompt, 1000) : null },
    note: NOT_COVERED,
  };
}
