import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { eventually } from '../../support/eventually';
import { CLI, sandbox } from '../../support/sandbox';
import { clientsBin } from './installed';
import { startModel } from './model';

/**
 * Wraps a test: `it('…', withClient(CLAUDE_CODE, async (world) => …))`. The world is a `sandbox()` with a repository,
 * plus `model`, `open()` for a session and `start()` for any program. `world.env` points the client at the model,
 * so `world.surf()` can launch it too. A failure prints the clients' output, the requests and our own log.
 */
export function withClient(clients, test) {
  return async () => {
    if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
      throw new Error('Real clients run only without a network: use npm run test:agents.');
    }
    const world = await createWorld([clients].flat());
    try {
      await test(world);
    } catch (error) {
      console.error(`${world.report()}\nThis try failed: ${error.message}`);
      throw error;
    } finally {
      await world.stop();
    }
  };
}

async function createWorld(clients) {
  const box = sandbox().initRepository();
  const model = await startModel();
  const programs = [];
  const temporary = join(box.base, 'tmp');
  mkdirSync(temporary);
  const PATH = `${clientsBin()}:${box.env.PATH}`;
  Object.assign(box.env, { PATH, TMPDIR: temporary, SHELL: '/bin/bash', LANG: 'C.UTF-8', TZ: 'UTC' });

  const world = Object.assign(box, {
    model,
    /** A headless session: `{ id, say(prompt, ...replies), compact(), clear(), end() }`. Options: `resume`, `args`, `env`. */
    open: (options = {}, client = clients[0]) => client.open(world, options),
    start(program, args, options = {}) {
      programs.push(startProgram(program, args, { cwd: box.root, ...options, env: { ...box.env, ...options.env } }));
      return programs.at(-1);
    },
    /** Scripts one turn, plays it, and returns its last request, which holds all that the model was told. */
    async turn(prompt, replies, play) {
      model.script(prompt, ...replies);
      await play();
      const request = model.requests.findLast((candidate) => candidate.prompt === prompt);
      if (!request) throw new Error(`The prompt "${prompt}" never reached the model.`);
      return request;
    },
    report: () => [...programs.map(describeProgram), ...model.requests.map(describeRequest), faultLog(box)].join('\n'),
    async stop() {
      await Promise.all(programs.map((program) => program.kill()));
      model.stop();
    },
  });
  for (const client of clients) Object.assign(box.env, client.prepare(world));
  return world;
}

/** In a process group of its own, so that its hooks and servers end with it. */
function startProgram(name, args, options) {
  const child = spawn(name, args, { ...options, detached: true });
  const program = {
    command: [name, ...args].join(' '),
    output: '',
    /** Each line of standard output that is JSON. */
    messages: [],
    status: undefined,
    send: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
    write: (keys) => child.stdin.write(keys),
    onMessage: undefined,
    /** The first message from index `from` that passes `test`. It fails at once when the program has ended. */
    async next(test, from = 0) {
      const found = await eventually(() => {
        const message = program.messages.slice(from).find(test);
        if (message === undefined && program.status === undefined) throw new Error(`${name} never sent ${test}`);
        return message;
      });
      if (found === undefined) throw new Error(`${name} ended (${program.status}) before it sent ${test}`);
      return found;
    },
    /** Closes standard input and waits for the exit code. */
    async end() {
      child.stdin.end();
      await eventually(() => {
        if (program.status === undefined) throw new Error(`${program.command} does not end`);
      });
      return program.status;
    },
    async kill() {
      try {
        process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The whole group has ended already.
      }
      await exited;
    },
  };
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
  child.on('error', (error) => (program.output += `${error.message}\n`));
  child.on('close', (code, signal) => (program.status = code ?? signal));
  child.stdin.on('error', (error) => (program.output += `stdin: ${error.message}\n`));
  child.stderr.on('data', (chunk) => (program.output += chunk));
  createInterface({ input: child.stdout }).on('line', (line) => {
    program.output += `${line}\n`;
    let message;
    try {
      message = JSON.parse(line);
    } catch {
      return;
    }
    program.messages.push(message);
    program.onMessage?.(message);
  });
  return program;
}

const ends = (text, size) => (text.length > 2 * size ? `${text.slice(0, size)} […] ${text.slice(-size)}` : text);

function describeProgram({ command, status, output }) {
  const lines = output.split('\n').slice(-40);
  return `── ${command} (${status ?? 'running'})\n${lines.map((line) => ends(line, 200)).join('\n')}`;
}

function describeRequest({ kind, messages }, index) {
  const lines = messages.slice(-8).map(({ role, text }) => `  ${role}: ${JSON.stringify(ends(text, 300))}`);
  return [`── request ${index + 1} (${kind})`, ...lines].join('\n');
}

function faultLog({ home }) {
  try {
    return `── surf.log\n${readFileSync(join(home, '.context-surf/surf.log'), 'utf8')}`;
  } catch {
    return '── surf.log is empty';
  }
}

/** JSON-RPC over a started program's standard streams, one message a line. Returns the function that calls a method. */
export function rpcOver(program) {
  let lastId = 0;
  return async (method, params) => {
    const id = ++lastId;
    program.send({ jsonrpc: '2.0', id, method, params });
    const { result, error } = await program.next((message) => message.id === id && !message.method);
    if (error) throw new Error(`${method} failed: ${JSON.stringify(error)}`);
    return result;
  };
}

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

export const surfInTerminal = (world, args) => inTerminal(world, [process.execPath, CLI, ...args]);

/** Runs a program in a pseudo-terminal, as a user would. `screen()` is all that it has drawn so far. */
export function inTerminal(world, words) {
  const record = world.write(`${world.base}/terminal.log`, '');
  const command = `stty cols 160 rows 50; exec ${words.map(quoted).join(' ')}`;
  const program = world.start('script', ['-qefc', command, record], { env: { TERM: 'xterm-256color' } });
  return Object.assign(program, { screen: () => stripVTControlCharacters(world.read(record)) });
}
