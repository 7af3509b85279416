// An OpenCode store with the real schema, written as the client writes it. It needs a Node with node:sqlite.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fixture } from './sandbox';

export const usualStore = ({ home }) => join(home, '.local/share/opencode/opencode.db');
export const recording = (name) => readFileSync(fixture('opencode', `${name}.sql`), 'utf8');

export function createStore(file, sql = recording('todos').replace(/^INSERT .*/gm, '')) {
  mkdirSync(dirname(file), { recursive: true });
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
  const database = new DatabaseSync(file, { enableForeignKeyConstraints: false });
  database.exec(`PRAGMA synchronous = OFF; ${sql}`);
  let [count, time] = [0, Date.now() - 60_000];
  const nextId = (prefix) => `${prefix}_${String(++count).padStart(12, '0')}`;
  const run = (statement, ...values) => database.prepare(statement).run(...values);

  function session(directory, { parent = null, title = 'New session - 2027-01-01T00:00:00.000Z' } = {}) {
    const id = nextId('ses');
    const columns = 'id, project_id, parent_id, slug, directory, title, version, time_created, time_updated';
    run(
      `INSERT INTO session (${columns}) VALUES (?, '', ?, '', ?, ?, '1.19.5', ?, ?)`,
      id,
      parent,
      directory,
      title,
      time,
      time,
    );
    run('INSERT INTO event_sequence VALUES (?, 0, NULL)', id);
    /** Each statement counts as one change of the session. */
    function change(statement, ...values) {
      run(statement, ...values);
      run('UPDATE event_sequence SET seq = seq + 1 WHERE aggregate_id = ?', id);
    }
    const updater = (table, rowId, data) => (fields) =>
      change(`UPDATE ${table} SET data = ? WHERE id = ?`, JSON.stringify({ ...data, ...fields }), rowId);
    function message(data, ...parts) {
      const messageId = nextId('msg');
      change('INSERT INTO message VALUES (?, ?, ?, ?, ?)', messageId, id, ++time, time, JSON.stringify(data));
      function add(part) {
        const partId = nextId('prt');
        change('INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)', partId, messageId, id, time, time, JSON.stringify(part));
        return updater('part', partId, part);
      }
      parts.forEach(add);
      return { id: messageId, add, update: updater('message', messageId, data) };
    }
    const begin = (...parts) => message({ role: 'assistant', providerID: 'acme', modelID: 'big', time: {} }, ...parts);
    return {
      id,
      place: `${file}#${id}`,
      change,
      message,
      begin,
      ask(words) {
        run('UPDATE session SET time_updated = ? WHERE id = ?', time, id);
        return message({ role: 'user' }, text(words));
      },
      /** One whole call of the model. */
      step: (fields, ...parts) => begin(...parts).update(completed(fields)),
    };
  }
  return { file, database, session };
}

export const text = (words, fields) => ({ type: 'text', text: words, time: { end: Date.now() }, ...fields });
export const call = (tool, input, state) => ({
  type: 'tool',
  tool,
  state: { status: 'completed', input, output: '', ...state },
});

export function completed({ tokens = 10_000, ...fields } = {}) {
  return {
    time: { completed: Date.now() },
    finish: 'stop',
    tokens: { input: tokens - 100, cache: { read: 60, write: 40 } },
    ...fields,
  };
}
