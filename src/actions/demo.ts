// Replays a recorded session. Every figure, state and file comes from the code that reads real sessions.
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as v from 'valibot';
import { causeOf, SurfError } from '../base/errors';
import { readText } from '../base/files';
import { git } from '../base/git';
import { homePath } from '../base/home';
import { parseJson } from '../base/json';
import { DEFAULT_SETTINGS } from '../base/settings';
import { refreshCheckpointIfDue } from '../handoff/checkpoint';
import { writeHandoff, type WrittenHandoff } from '../handoff/write';
import { viewSession, type SessionView } from '../health/session-view';
import { statusLine } from '../health/status';
import { readSession } from '../record/read-session';
import type { Timeline } from '../timeline/messages';
import { sessionTimeline } from '../timeline/timeline';
import { defineAction, terminalOf } from './action';
import { block, reportText } from './report';
import { statusReport } from './status';

interface PlayedScene {
  /** What happens in this turn, in a few words. */
  note: string;
  view: SessionView;
  timeline: Timeline;
}

/** The scratch folder of one replay. Nothing is written outside it. */
export interface Stage {
  packageFolder: string;
  folder: string;
  /** The project in which the recorded agent works. */
  root: string;
  /** `SURF_HOME` for whatever plays on this stage. */
  home: string;
  transcript: string;
  sceneCount: number;
}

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
  /** One for each turn: how many lines of the transcript it takes, and the files as its edits leave them. */
  scenes: v.array(v.object({ lines: v.number(), files: FILES, note: v.string() })),
});

interface Scene {
  records: string[];
  files: Record<string, string>;
  note: string;
}

interface Recording {
  recordedIn: string;
  /** The project before the session. */
  files: Record<string, string>;
  scenes: Scene[];
}

/** Long enough to follow. Where nobody watches, there is no pause. */
const SCENE_MS = 500;
const STATUS_WIDTH = 33;

export const DEMO = defineAction({
  name: 'demo',
  summary: 'Replay a recorded session in a scratch folder, from its first turn to its handoff',
  input: {},
  json: false,
  writes: true,
  async run(_input, context) {
    const terminal = terminalOf(context);
    const stage = await setStage(context.packageFolder);
    process.env.SURF_HOME = stage.home;
    terminal.say(`Replaying a recorded session in ${stage.folder}. Nothing outside that folder changes.\n\n`);
    for (let index = 0; index < stage.sceneCount; index++) {
      if (terminal.isScreen) await pause(SCENE_MS);
      const { view, note } = await playScene(stage, index);
      terminal.say(`  ${statusLine(view).padEnd(STATUS_WIDTH)}${note}`);
      if (index === stage.sceneCount - 1) terminal.say(`\n${reportText(statusReport(view))}\n\n`);
    }
    const { handoff } = await handOffDemo(stage);
    for (const warning of handoff.warnings) context.warn(warning);
    const blocks = [
      ...block.lines([handoff.path], { indent: 2 }),
      ...block.text('For your own sessions, run surf status in a folder where an agent has worked.'),
    ];
    return {
      data: handoff,
      report: { headline: 'Wrote the handoff, from which a fresh session can carry on:', blocks },
    };
  },
});

/** Appends one turn to the transcript, and reads it. Scenes count from 0, and are played in order. */
export async function playScene(stage: Stage, index: number): Promise<PlayedScene> {
  const { recordedIn, scenes } = loadRecording(stage.packageFolder);
  const scene = scenes[index];
  if (!scene) throw new RangeError(`The demo has no scene ${index}.`);
  writeProjectFiles(stage.root, scene.files);
  const records = scene.records.map((record) => restage(record, recordedIn, stage.root, Date.now()));
  appendFileSync(stage.transcript, `${records.join('\n')}\n`);
  const view = await readStage(stage);
  refreshCheckpointIfDue(view, DEFAULT_SETTINGS);
  return { note: scene.note, view, timeline: sessionTimeline(view, DEFAULT_SETTINGS) };
}

export async function handOffDemo(stage: Stage): Promise<{ handoff: WrittenHandoff; timeline: Timeline }> {
  const view = await readStage(stage);
  const handoff = await writeHandoff({ view, root: stage.root });
  return { handoff, timeline: sessionTimeline(view, DEFAULT_SETTINGS) };
}

async function readStage({ home, root, transcript }: Stage): Promise<SessionView> {
  if (homePath() !== home) throw new Error(`The demo must run with SURF_HOME set to ${home}.`);
  return viewSession(await readSession(transcript), root, DEFAULT_SETTINGS);
}

export async function setStage(packageFolder: string): Promise<Stage> {
  const { files, scenes } = loadRecording(packageFolder);
  const folder = scratchFolder();
  const root = join(folder, 'shop');
  writeProjectFiles(root, files);
  // Without git the handoff says that the workspace has no identity, and the rest is the same.
  await commitAll(root).catch(() => undefined);
  const [home, transcript] = [join(folder, 'surf-home'), join(folder, 'session.jsonl')];
  return { packageFolder, folder, root, home, transcript, sceneCount: scenes.length };
}

export function clearStage({ folder }: Stage): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function writeProjectFiles(root: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

function scratchFolder(): string {
  try {
    return realpathSync(mkdtempSync(join(tmpdir(), 'surf-demo-')));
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

function loadRecording(packageFolder: string): Recording {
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
