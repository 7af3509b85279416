import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { CLI, sandbox } from '../support/sandbox';

export const SYSTEM = join(process.env.SystemRoot, 'System32');

/** A sandbox below a folder with the user's name. Its PATH has only Windows' own programs. */
export function windowsUser(name) {
  const base = join(realpathSync.native(mkdtempSync(join(process.env.SURF_TEST_SCRATCH, 'u'))), name);
  const box = sandbox(base);
  box.env.PATH = SYSTEM;
  const start = (program, args, options = {}) =>
    spawnSync(program, args, { cwd: box.root, encoding: 'utf8', ...options, env: { ...box.env, ...options.env } });
  return Object.assign(box, {
    start,
    inHome: (...parts) => join(box.home, ...parts),
    /** Runs a line as cmd does when a program hands it one. */
    inCmd: (line, options) => start(line, [], { shell: join(SYSTEM, 'cmd.exe'), ...options }),
    /** Runs `surf` in another Node than the tests' own. */
    surfIn: (node, ...args) => start(node, [CLI, ...args]),
    /** Puts a copy of Node at a path from the workspace: the one real Windows program that a test can steer. */
    placeNode(path) {
      const file = join(box.root, path);
      mkdirSync(dirname(file), { recursive: true });
      copyFileSync(process.execPath, file);
      return file;
    },
  });
}

export const hookInput = (box, session, event, fields = {}) =>
  JSON.stringify({
    hook_event_name: event,
    session_id: session.id,
    transcript_path: session.file,
    cwd: box.root,
    ...fields,
  });

const GREETING = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'claude-code', version: '1' } };

/** Starts an MCP server from its entry in an agent's settings, and returns the text of one tool's answer. */
export async function callTool(box, { command, args }, name) {
  const server = spawn(command, args, { cwd: box.root, env: box.env });
  const send = (id, method, params) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  const errors = server.stderr.toArray();
  send(1, 'initialize', GREETING);
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send(2, 'tools/call', { name, arguments: {} });
    if (id !== 2) continue;
    server.stdin.end();
    await once(server, 'exit');
    return result.content[0].text;
  }
  throw new Error(`The server ended without an answer: ${Buffer.concat(await errors)}`);
}
