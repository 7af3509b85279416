import { randomUUID } from 'node:crypto';
import { join } from 'node:path';

export const slugOf = (folder) => folder.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, '');

export const user = (text) => ({ role: 'user', message: { content: [{ type: 'text', text }] } });
export const query = (text, before = '') => user(`${before}<user_query>\n${text}\n</user_query>`);
export const call = (name, input) => ({ type: 'tool_use', name, input });
export const assistant = (text, ...calls) => ({
  role: 'assistant',
  message: { content: [{ type: 'text', text }, ...calls] },
});
export const ended = (status = 'success', error = undefined) => ({ type: 'turn_ended', status, error });

/** A Cursor transcript in the sandbox's home. As Cursor does, `add` rewrites it without the last end of turn. */
export function cursorSession(box, { folder = box.root, slug = slugOf(folder), id = randomUUID() } = {}) {
  let records = [];
  const session = {
    id,
    file: join(box.home, '.cursor/projects', slug, 'agent-transcripts', id, `${id}.jsonl`),
    add(...more) {
      records = [...records.filter(({ type }) => type !== 'turn_ended'), ...more];
      box.write(session.file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
      return session;
    },
    turn: (prompt, reply = 'Done.', ...calls) =>
      session.add(query(prompt), ...calls.map((each) => assistant('[REDACTED]', each)), assistant(reply), ended()),
    payload: (event, fields = {}) => ({
      conversation_id: id,
      hook_event_name: event,
      cursor_version: '3.12.17',
      workspace_roots: [folder],
      user_email: 'dana@example.invalid',
      transcript_path: session.file,
      ...fields,
    }),
  };
  return session;
}
