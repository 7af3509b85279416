// Replays the demo's transcripts in a scratch folder. Every state and file comes from the code that reads real sessions.
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { whatWasLost } from '../anchor/lost';
import { causeOf, SurfError } from '../base/errors';
import { readText } from '../base/files';
import { git } from '../base/git';
import { homePath } from '../base/home';
import { asObject, parseJson } from '../base/json';
import { DEFAULT_SETTINGS } from '../base/settings';
import { refreshCheckpointIfDue } from '../handoff/checkpoint';
import { viewSession, type SessionView } from '../health/session-view';
import { readSession } from '../record/read-session';
import { settleTransfers } from '../transfer/settle';
import { startTransfer, writeForTransfer } from '../transfer/start';
import type { Played } from './demo-story';

/** The scratch folder of one replay. Nothing is written outside it. */
export interface Stage {
  packageFolder: string;
  folder: string;
  /** The project in which the recorded agent works. */
  root: string;
  /** The whole environment of whatever plays on this stage. Its home folder is the stage's own. */
  environment: NodeJS.ProcessEnv;
}

const PREFIX = 'surf-demo-';
/** What git and Node need. Any other variable might lead to the user's own agents or repository. */
const KEPT_VARIABLES = /^(?:PATH|PATHEXT|SYSTEMROOT|COMSPEC|TMPDIR|TE?MP|TZ|LANG|LC_\w+)$/i;
/** Stands for the fresh session's first prompt in its recording. */
const HANDOFF = '{{handoff}}';
const RECORDINGS = { old: 'session.jsonl', fresh: 'fresh.jsonl' };

// The user's own git configuration must not sign this commit, or run a hook for it.
const NEUTRAL = [
  'user.name=Demo',
  'user.email=demo@example.invalid',
  'commit.gpgsign=false',
  'core.hooksPath=no-hooks',
];

/** By path within the project. */
const FILES = v.record(v.string(), v.string());

const SCRIPT = v.object({
  /** The folder that the recording names, which a replay replaces with its own. */
  recordedIn: v.string(),
  files: FILES,
  /** Each has the next `lines` of its session's transcript, and the files as its edits leave them. */
  scenes: v.array(
    v.object({ session: v.picklist(['old', 'fresh']), lines: v.number(), files: FILES, note: v.string() }),
  ),
});

type Script = v.InferOutput<typeof SCRIPT>;
type Scene = Script['scenes'][number] & { records: string[]; transcript: string };

let stampedAt = 0;

/** Appends a scene to its transcript, and reads it. Scenes count from 0, and are played in order. */
export async function playScene(stage: Stage, index: number): Promise<Played> {
  const { root, environment } = stage;
  if (homePath() !== environment.SURF_HOME) throw new Error("The demo must run in its stage's environment.");
  const { recordedIn, scenes } = loadRecording(stage);
  const [first, scene] = [scenes[0], scenes[index]];
  if (!first || !scene) throw new RangeError(`The demo has no scene ${index}.`);
  const read = ({ transcript }: Scene): SessionView => viewSession(readSession(transcript), root, DEFAULT_SETTINGS);
  const isFresh = scene.session === 'fresh';
  const handoff = isFresh && !existsSync(scene.transcript) ? await handOff(read(first), root) : '';
  writeProjectFiles(root, scene.files);
  // No two records share a time, as their times say which came before a compaction.
  const now = (): number => (stampedAt = Math.max(Date.now(), stampedAt + 1));
  const records = scene.records.map((record) => restage(record, { recordedIn, root, now: now(), handoff }));
  mkdirSync(dirname(scene.transcript), { recursive: true });
  appendFileSync(scene.transcript, `${records.join('\n')}\n`);
  const transfer = isFresh ? (await settleTransfers(root)).transfers.at(-1) : undefined;
  const view = read(scene);
  refreshCheckpointIfDue(view, DEFAULT_SETTINGS);
  const views = isFresh ? [view, read(first)] : [view];
  return { note: scene.note, view, views, lostRules: whatWasLost(view).rules, transfer };
}

/** Returns the fresh session's first prompt. */
async function handOff(view: SessionView, root: string): Promise<string> {
  const written = await writeForTransfer(view, root);
  const route = { way: 'copy', agent: view.agent } as const;
  const start =
    written.outcome === 'written'
      ? await startTransfer({ file: written.path, cwd: root, route, isInteractive: false })
      : written;
  if (start.outcome !== 'ready') throw new SurfError(`The demo's handoff could not be sent: ${start.outcome}.`);
  return start.seed.prompt;
}

export async function setStage(packageFolder: string): Promise<Stage> {
  const { files } = loadScript(packageFolder);
  const folder = scratchFolder();
  const root = join(folder, 'shop');
  writeProjectFiles(root, files);
  // Without git the handoff says that the workspace has no identity, and the rest is the same.
  await commitAll(root).catch(() => undefined);
  const home = join(folder, 'home');
  const kept = Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT_VARIABLES.test(name)));
  const environment = { ...kept, HOME: home, USERPROFILE: home, SURF_HOME: join(home, '.context-surf') };
  return { packageFolder, folder, root, environment };
}

/** The folder may have been remembered through a reload, so only one that is named as a stage is removed. */
export function clearStage(folder: string): void {
  if (basename(folder).startsWith(PREFIX)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function writeProjectFiles(root: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

function scratchFolder(): string {
  try {
    return realpathSync(mkdtempSync(join(tmpdir(), PREFIX)));
  } catch (error) {
    throw new SurfError(`Cannot make the demo's folder in ${tmpdir()}: ${causeOf(error)}.`, { cause: error });
  }
}

async function commitAll(root: string): Promise<void> {
  // Were this to fail inside another repository, the next commands would act on that one.
  if (!(await git(root, '-c', 'init.defaultBranch=main', 'init', '--template=')).ok) return;
  await git(root, 'add', '--all');
  await git(root, ...NEUTRAL.flatMap((setting) => ['-c', setting]), 'commit', '--message', 'Add the cart');
}

function loadScript(packageFolder: string): Script {
  const folder = join(packageFolder, 'media', 'demo');
  const script = v.safeParse(SCRIPT, parseJson(readText(join(folder, 'script.json'))));
  if (!script.success) throw new SurfError(`The demo in ${folder} is damaged. Install Context Surf again.`);
  return script.output;
}

function loadRecording({ packageFolder, folder, root }: Stage): { recordedIn: string; scenes: Scene[] } {
  const { recordedIn, scenes } = loadScript(packageFolder);
  const linesOf = (name: string): string[] => readText(join(packageFolder, 'media', 'demo', name)).split(/\r?\n/);
  const left = { old: linesOf(RECORDINGS.old), fresh: linesOf(RECORDINGS.fresh) };
  // The recorded client would keep its transcripts here, and so a search for sessions finds them.
  const project = join(folder, 'home', '.claude', 'projects', root.replace(/[^A-Za-z0-9]/g, '-'));
  return {
    recordedIn,
    scenes: scenes.map((scene) => {
      const records = left[scene.session].splice(0, scene.lines);
      const id = String(asObject(parseJson(records[0] ?? '')).sessionId);
      return { ...scene, records, transcript: join(project, `${id}.jsonl`) };
    }),
  };
}

/** A record as if it had been written `now`, in `root`. */
export function restage(
  record: string,
  { recordedIn, root, now, handoff }: { recordedIn: string; root: string; now: number; handoff: string },
): string {
  const restaged: unknown = JSON.parse(record, (key, value: unknown) => {
    if (typeof value !== 'string') return value;
    if (value === HANDOFF) return handoff;
    return key === 'timestamp' ? new Date(now).toISOString() : value.split(recordedIn).join(root);
  });
  return JSON.stringify(restaged);
}
