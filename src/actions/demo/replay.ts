import { appendFileSync } from 'node:fs';
import { homePath } from '../../storage/home';
import { DEFAULT_SETTINGS } from '../../storage/setting-table';
import type { Timeline } from '../../timeline/timeline';
import { readSession } from '../../tracking/read-session';
import { refreshCheckpointIfDue } from '../handoff/checkpoint';
import { writeHandoff, type WrittenHandoff } from '../handoff/write';
import { type SessionView, viewSession } from '../session-view';
import { sessionTimeline } from '../timeline';
import { loadRecording, restage } from './recording';
import { type Stage, writeProjectFiles } from './stage';

// Only the transcript is recorded. Every figure, state and file comes from the code that reads real sessions.

export interface PlayedScene {
  /** What happens in this turn, in a few words. */
  note: string;
  view: SessionView;
  timeline: Timeline;
}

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
