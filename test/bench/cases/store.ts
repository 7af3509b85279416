// A SQLite store of 500 MB against transcript files. It needs a Node with node:sqlite.
import { statSync } from 'node:fs';
import { call, createStore, text, usualStore } from '../../support/opencode-store';
import { HOOK, sandbox } from '../../support/sandbox';
import { sceneOf } from '../inputs/scene';
import { MB, writeTranscript } from '../inputs/transcript';
import { forgetReadings, race, ratioRow, surf, timeNode } from '../measure';
import { SHOWN, watchIdling, writeOwnSessions } from './workspace';

const SESSIONS = 1000;
const STORE_SIZE = 500 * MB;
const CALLS_IN_TURN = 10;
const WRITE_EVERY_MS = 500;

const isListed = (json) => JSON.parse(json).sessions.length >= SHOWN;

/** Gives the session that was written last, and the function that adds a call to it. */
function writeStore(box) {
  const { file, database, session: newSession } = createStore(usualStore(box));
  const scene = sceneOf(1, box.root);
  const outputs = Array.from({ length: 50 }, () => scene.text('log', 3000, 7000));
  let session;
  function addCall() {
    const state = { output: outputs[scene.below(outputs.length)], metadata: { exit: 0 } };
    session.step({ finish: 'tool-calls' }, call('bash', { command: `cat ${scene.word()}.log` }, state));
  }
  database.exec('BEGIN');
  for (let index = 0; index < SESSIONS; index++) {
    const isOwn = index >= SESSIONS - SHOWN;
    session = newSession(isOwn ? box.root : `${box.base}/project-${index % 83}`);
    for (let size = 0; size < (isOwn ? MB : STORE_SIZE / SESSIONS); size += CALLS_IN_TURN * 5000) {
      session.ask(scene.words(20));
      for (let calls = 0; calls < CALLS_IN_TURN; calls++) addCall();
      session.step({}, text(scene.words(60)));
    }
  }
  database.exec('COMMIT; PRAGMA wal_checkpoint(TRUNCATE)');
  return { session, addCall, size: statSync(file).size };
}

export async function store(box) {
  if (!process.getBuiltinModule('node:sqlite')) return [{ work: 'A store', measured: 'needs Node 22.13 or later' }];
  const stored = writeStore(box);
  const files = sandbox(`${box.base}/files`);
  writeOwnSessions(files);
  const transcript = writeTranscript(files, MB, { seed: SHOWN });

  const status = (where) => timeNode(where, surf('status', '--json'), { expect: { test: isListed } });
  const first = (where) => (status(where), forgetReadings(where, { keepsCode: true }), status(where));
  const cold = race(5, { store: () => first(box), files: () => first(files) });
  const warm = race(9, { store: () => status(box), files: () => status(files) });

  function hook(where, agent, payload, addCall) {
    addCall();
    const input = JSON.stringify({ hook_event_name: 'PostToolUse', cwd: where.root, ...payload });
    return timeNode(where, [HOOK, agent], { input, expect: /^(?:\{.*\}\n)?$/ });
  }
  const hooks = race(15, {
    store: () => hook(box, 'opencode', { client: 'opencode', session_id: stored.session.id }, stored.addCall),
    files: () =>
      hook(files, 'claude-code', { session_id: transcript.id, transcript_path: transcript.file }, transcript.call),
  });

  const row = (work, { store, files }) => ratioRow(work, store.ms, ['files', files.ms]);
  return [
    row(`\`surf status\`, ${SHOWN} of ${SESSIONS} sessions in a store of ${Math.round(stored.size / MB)} MB`, warm),
    row('… the first time', cold),
    row('… a hook call', hooks),
    ...(await compareWatching([box, files], () => (stored.addCall(), transcript.call()))),
  ];
}

/** The first sandbox has a store, and the second only files. */
export async function compareWatching(boxes, addCalls) {
  const watchBoth = () =>
    Promise.all(boxes.map((where) => watchIdling(where, surf('status', '--watch', '--json'), isListed)));
  const idle = await watchBoth();
  const writing = setInterval(addCalls, WRITE_EVERY_MS);
  const busy = await watchBoth().finally(() => clearInterval(writing));
  const shareRow = (work, [inStore, inFiles]) => ({
    work,
    measured: `${inStore.percent.toFixed(2)}% of a core`,
    baseline: `files: ${inFiles.percent.toFixed(2)}%`,
  });
  return [shareRow('… watching it, idle', idle), shareRow('… watching it, with two calls a second', busy)];
}
