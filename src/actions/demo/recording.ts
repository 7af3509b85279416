import { join } from 'node:path';
import * as v from 'valibot';
import { readText } from '../../storage/read-text';
import { SurfError } from '../../text/errors';
import { parseJson } from '../../text/json';

/** By path within the project. */
const FILES = v.record(v.string(), v.string());

const SCRIPT = v.object({
  /** The folder that the recording names, which a replay replaces with its own. */
  recordedIn: v.string(),
  files: FILES,
  /** One for each turn: how many lines of the transcript it takes, and the files as its edits leave them. */
  scenes: v.array(v.object({ lines: v.number(), files: FILES, note: v.string() })),
});

export interface Scene {
  records: string[];
  files: Record<string, string>;
  note: string;
}

export interface Recording {
  recordedIn: string;
  /** The project before the session. */
  files: Record<string, string>;
  scenes: Scene[];
}

export function loadRecording(packageFolder: string): Recording {
  const folder = join(packageFolder, 'media', 'demo');
  const script = v.safeParse(SCRIPT, parseJson(readText(join(folder, 'script.json'))));
  if (!script.success) throw new SurfError(`The demo in ${folder} is damaged. Install Context Surf again.`);
  const records = readText(join(folder, 'session.jsonl')).split(/\r?\n/).filter(Boolean);
  const scenes = script.output.scenes.map(({ lines, ...scene }) => ({ ...scene, records: records.splice(0, lines) }));
  return { ...script.output, scenes };
}

/** A record as if it had been written just now, in `root`. */
export function restage(record: string, recordedIn: string, root: string, now: number): string {
  const restaged: unknown = JSON.parse(record, (key, value: unknown) => {
    if (typeof value !== 'string') return value;
    return key === 'timestamp' ? new Date(now).toISOString() : value.split(recordedIn).join(root);
  });
  return JSON.stringify(restaged);
}
