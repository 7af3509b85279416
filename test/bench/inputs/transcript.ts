import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import { copilotChat } from './copilot-chat';
import { gemini } from './gemini';
import { sceneOf } from './scene';

export const MB = 1_000_000;
export const WRITERS = [claudeCode, codex, copilot, copilotChat, gemini];

/**
 * Writes a seeded session of at least `size` bytes where its agent would, below `home`.
 * The result appends more: `prompt()`, `call()` and `reply()`.
 */
export function writeTranscript({ home, root }, size, { writer = claudeCode, seed = 1 } = {}) {
  const scene = sceneOf(seed, root);
  const file = join(home, writer.path(scene));
  mkdirSync(dirname(file), { recursive: true });
  let lines = [];
  let written = 0;
  const agent = writer.start(scene, (record) => lines.push(`${JSON.stringify(record)}\n`));

  function append(act) {
    act();
    const bytes = Buffer.from(lines.join(''));
    appendFileSync(file, bytes);
    written += bytes.length;
    lines = [];
  }
  function turn() {
    agent.prompt();
    for (let calls = scene.size(...agent.callsInTurn); calls > 1; calls--) agent.call();
    agent.reply();
  }
  while (written < size) append(turn);
  return {
    file,
    id: scene.id,
    prompt: () => append(agent.prompt),
    call: () => append(agent.call),
    reply: () => append(agent.reply),
  };
}
