// Transcripts whose context figure lies in a store of 500 MB, against the same ones without it. It needs node:sqlite.
import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { editorsFolder } from '../../../src/agents/editors';
import { assistant, call, cursorSession } from '../../support/cursor-session';
import { HOOK, sandbox } from '../../support/sandbox';
import { MB } from '../inputs/transcript';
import { race, ratioRow, surf, timeNode } from '../measure';
import { compareWatching } from './store';
import { SHOWN } from './workspace';

const STORE_SIZE = 500 * MB;
const FILLER = 5000;
const LIVE = 3;
const line = (record) => `${JSON.stringify(record)}\n`;

/** For each agent: where its store lies, its tables, a row of no interest, a figure, and a session. */
const AGENTS = {
  cursor: {
    store: ({ home }) =>
      join(editorsFolder({ platform: process.platform, home, env: {} }), 'Cursor/User/globalStorage/state.vscdb'),
    tables: 'CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)',
    filler: `INSERT INTO cursorDiskKV VALUES ('bubbleId:' || hex(randomblob(16)), zeroblob(${FILLER}))`,
    measure(database, id) {
      const bubbles = Array.from({ length: 3000 }, (_, index) => ({ bubbleId: `${id}-${index}`, type: 2 }));
      const value = JSON.stringify({ bubbles, contextTokensUsed: 20_000, contextTokenLimit: 200_000 });
      database.prepare('INSERT INTO cursorDiskKV VALUES (?, ?)').run(`composerData:${id}`, value);
    },
    session(box) {
      const { id, file, payload } = cursorSession(box).turn('Go', 'Done.', call('Read', { path: join(box.root, 'a') }));
      return { id, file, payload: payload('postToolUse'), step: line(assistant('Going on.')) };
    },
  },
  copilot: {
    store: ({ home }) => join(home, '.copilot/session-store.db'),
    tables: `CREATE TABLE assistant_usage_events (id INTEGER PRIMARY KEY, session_id, agent_id, input_tokens, details);
      CREATE INDEX by_session ON assistant_usage_events (session_id, id)`,
    filler: `INSERT INTO assistant_usage_events VALUES (NULL, hex(randomblob(1)), NULL, 1, zeroblob(${FILLER}))`,
    measure: (database, id) =>
      database.prepare('INSERT INTO assistant_usage_events VALUES (NULL, ?, NULL, 20000, NULL)').run(id),
    session(box, id) {
      const record = (type, data) => line({ type, data, timestamp: new Date().toISOString() });
      const step = record('assistant.message', { content: 'Going on.' });
      const start = record('session.start', { sessionId: id, selectedModel: 'gpt-4.1', context: { cwd: box.root } });
      const text = start + record('user.message', { content: 'Go' }) + step;
      const file = box.write(join(box.home, '.copilot/session-state', id, 'events.jsonl'), text);
      return {
        id,
        file,
        step,
        payload: { hook_event_name: 'PostToolUse', session_id: id, cwd: box.root, timestamp: 1 },
      };
    },
  },
};

function writeSessions(box, agent) {
  const sessions = Array.from({ length: SHOWN }, (_, index) => agent.session(box, `session-${index}`));
  for (const { file } of sessions.slice(LIVE)) utimesSync(file, new Date(2026, 0, 1), new Date(2026, 0, 1));
  return sessions;
}

async function rowsOf(base, [name, agent]) {
  const boxes = ['store', 'files'].map((kind) => sandbox(join(base, name, kind)));
  const sessions = boxes.map((box) => writeSessions(box, agent));
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(
    boxes[0].write(agent.store(boxes[0]), ''),
  );
  database.exec(`PRAGMA journal_mode = WAL; ${agent.tables}; BEGIN`);
  const filler = database.prepare(agent.filler);
  for (let size = 0; size < STORE_SIZE; size += FILLER) filler.run();
  for (const { id } of sessions[0]) agent.measure(database, id);
  database.exec('COMMIT; PRAGMA wal_checkpoint(TRUNCATE)');

  const goOn = () => (filler.run(), sessions.forEach(([{ file, step }]) => appendFileSync(file, step)));
  const both = (time) => race(11, { store: () => time(0), files: () => time(1) });
  const expected = [/"tokens": ?20000/, /"tokens": ?null/];
  const status = both((index) => timeNode(boxes[index], surf('status', '--json'), { expect: expected[index] }));
  const hooks = both((index) => {
    goOn();
    return timeNode(boxes[index], [HOOK, name], { input: JSON.stringify(sessions[index][0].payload), expect: /^$/ });
  });
  const row = (work, { store, files }) => ratioRow(work, store.ms, ['files', files.ms]);
  const watching = await compareWatching(boxes, goOn).finally(() => database.close());
  return [
    row(`\`surf status\`, ${SHOWN} sessions of ${name} beside a store of ${STORE_SIZE / MB} MB`, status),
    row('… a hook call', hooks),
    ...watching,
  ];
}

export async function figures({ base }) {
  if (!process.getBuiltinModule('node:sqlite')) return [{ work: 'A figure', measured: 'needs Node 22.13 or later' }];
  const rows = [];
  for (const agent of Object.entries(AGENTS)) rows.push(...(await rowsOf(base, agent)));
  return rows;
}
