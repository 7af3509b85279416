import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeCode } from './claude-code';
import { codex, copilot, copilotChat, gemini } from './other-agents';
import { sceneOf } from './scene';

export const MB = 1_000_000;
export const WRITERS = [claudeCode, codex, copilot, copilotChat, gemini];

/**
 * Writes a seeded session of at least `size` bytes where its agent would, below `home`.
 * The result counts what was written, and appends more: `prompt()`, `call()`, `reply()` and any `record(value)`.
 */
export function writeTranscript({ home, root }, size, { writer = claudeCode, seed = 1 } = {}) {
  const scene = sceneOf(seed, root);
  const file = join(home, writer.path(scene));
  mkdirSync(dirname(file), { recursive: true });
  let lines = [];
  let written = 0;
  const write = (record) => lines.push(`${JSON.stringify(record)}\n`);
  const agent = writer.start(scene, write);
  const session = {
    file,
    id: scene.id,
    records: 0,
    prompt: () => append(agent.prompt),
    /** A prompt that is dated now, which makes the session a live one at work. */
    promptNow: () => (scene.catchUp(), append(agent.prompt)),
    call: () => append(agent.call),
    reply: () => append(agent.reply),
    record: (value) => append(() => write(value)),
  };

  function append(act) {
    act();
    const bytes = Buffer.from(lines.join(''));
    appendFileSync(file, bytes);
    written += bytes.length;
    const { turns, compactions, lastPrompt } = scene;
    Object.assign(session, { turns, compactions, lastPrompt, records: session.records + lines.length });
    lines = [];
  }
  function turn() {
    agent.prompt();
    for (let calls = scene.size(...agent.callsInTurn); calls > 1; calls--) agent.call();
    agent.reply();
  }
  while (written < size) append(turn);
  return session;
}
