import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeProgram } from './system';

/**
 * Installs a fake of an agent's program, and returns its `path` and its `calls()` so far.
 * `main` is source text, run with `args`, `fs` and `note(value)` in scope.
 */
export function fakeProgram(box, name, main = '') {
  const log = join(box.home, `${name}.calls`);
  const source = `const fs = require('node:fs');
const args = process.argv.slice(2);
const note = (value) => fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(value) + '\\n');
note({ args, cwd: process.cwd(), env: process.env, pid: process.pid });
${main}
`;
  const path = writeProgram(box, join(box.home, 'bin', name), source);
  const lines = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []);
  return { path, calls: () => lines().map((line) => JSON.parse(line)) };
}

/** The `main` of a program that stays until it is ended. */
export const STAYS = 'setInterval(() => {}, 1000);';

/** The `main` of a Claude Code that answers its prompt with `reply`, and leaves a transcript of it. */
export const claudeReplying = (reply) => `
const folder = process.env.HOME + '/.claude/projects/' + process.cwd().replace(/[^A-Za-z0-9]/g, '-');
const sessionId = args[args.indexOf('--session-id') + 1];
const record = (type, uuid, parentUuid, message) =>
  JSON.stringify({ type, uuid, parentUuid, message, sessionId, cwd: process.cwd(), timestamp: new Date().toISOString() });
const content = [{ type: 'text', text: ${JSON.stringify(reply)} }];
const answer = { id: 'm', role: 'assistant', model: 'claude-opus-4-6', content, stop_reason: 'end_turn' };
const records = [record('user', 'a', null, { role: 'user', content: args.at(-1) }), record('assistant', 'b', 'a', answer)];
fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(folder + '/' + sessionId + '.jsonl', records.join('\\n') + '\\n');
`;

/** The `main` of a program that notes its standard input as `{ prompt }`, and then runs `then` with `prompt` in scope. */
export const afterPrompt = (then) => `const prompt = fs.readFileSync(0, 'utf8'); note({ prompt }); ${then}`;

/** The `main` of a program that answers a cold call. Anything but text is a review's entries. */
export const answering = (answer) =>
  afterPrompt(
    `console.log(${JSON.stringify(typeof answer === 'string' ? answer : JSON.stringify({ entries: answer }))})`,
  );

/**
 * The `main` of a small app-server, which notes each message. `changes` is the source of handlers that replace its own.
 * A handler returns its result, throws its refusal, or returns nothing to stay silent.
 */
export const threadServer = (changes = '') => `
const thread = { id: 'thread-1', name: null, section: null };
const archived = [];
const send = (message) => console.log(JSON.stringify(message));
const handlers = {
  initialize: () => ({ userAgent: 'context-surf/0.171.0 (Linux)' }),
  'thread/start': () => ({ thread: Object.assign(thread, { cwd: process.cwd() }) }),
  'thread/name/set': ({ name }) => (Object.assign(thread, { name }), {}),
  'threadSection/list': () => ({ data: [{ id: 'section-1', name: 'Pinned' }] }),
  'thread/section/move': () => (Object.assign(thread, { section: { name: 'Pinned' } }), {}),
  'thread/read': ({ threadId }) => ({ thread: { ...thread, id: threadId } }),
  'thread/goal/get': () => ({ goal: { status: 'active' } }),
  'thread/list': () => ({ data: archived }),
  'thread/archive': ({ threadId }) => (archived.push({ id: threadId }), {}),
  ${changes}
};
if (args[0] === 'app-server') require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  note(JSON.parse(line));
  if (id === undefined || !method) return handlers.answered?.();
  try {
    if (!handlers[method]) throw new Error('unknown variant');
    const result = handlers[method](params);
    if (result !== undefined) send({ id, result });
  } catch ({ message }) {
    send({ id, error: { code: -32600, message } });
  }
});
`;

/** An ended process that nobody has collected yet counts as gone. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
