// Runs the program behind `surf run`, and hands on its output.
import { execFileSync, spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants as files, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants, tmpdir } from 'node:os';
import { join, resolve as absolute } from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import crossSpawn from 'cross-spawn';
import { callersEnvironment, childEnvironment, findProgram, pathFolders, windowsProgram } from '../base/programs';
import type { Chunk } from './deliver';

export interface Program {
  chunks: AsyncIterable<Chunk>;
  /** After a signal, the exit code is the one that a shell would give. */
  ending: Promise<{ exitCode: number; signal: NodeJS.Signals | null }>;
  signal(signal: NodeJS.Signals): void;
  /** Stops reading. True when a process that the program left behind still held its output open. */
  release(): boolean;
}

const STREAMS = ['stdout', 'stderr'] as const;
/** How long output may go on after the program has ended, in ticks during which we were ready for more. */
const GRACE = { ticks: 20, milliseconds: 100 };

/** Starts a program without a shell. Rejects with the system's error when it cannot be started. */
export async function startProgram(name: string, args: string[], isCaptured: boolean): Promise<Program> {
  const pipes = isCaptured ? realPipes() : undefined;
  const otherwise = isCaptured ? 'pipe' : 'inherit';
  const stdio = STREAMS.map((_, index) => pipes?.[index]?.writer ?? otherwise);
  let child: ChildProcess;
  try {
    child = spawnProgram(name, args, ['inherit', ...stdio]);
  } finally {
    for (const { writer } of pipes ?? []) closeSync(writer);
  }
  const ending: Program['ending'] = new Promise((resolve) =>
    child.once('exit', (code, signal) =>
      resolve({ exitCode: signal ? 128 + constants.signals[signal] : (code ?? 1), signal }),
    ),
  );
  await once(child, 'spawn');
  const sources = STREAMS.map((stream, index) => {
    const fd = pipes?.[index]?.reader;
    return fd === undefined ? child[stream] : new Socket({ fd, readable: true, writable: false });
  });
  return { ...merged(sources, ending), ending, signal: (signal) => void child.kill(signal) };
}

/** The command is the caller's own, so a folder of the workspace that is on the PATH, such as `.venv/bin`, counts. */
function spawnProgram(name: string, args: string[], stdio: StdioOptions): ChildProcess {
  const isPath = /[\\/]/.test(name);
  // For a path, the system says why it cannot be started.
  const file = isPath ? (findProgram(absolute(name)) ?? name) : findProgram(name, pathFolders());
  if (!file) throw Object.assign(new Error(`${name} is not on the PATH`), { code: 'ENOENT' });
  const options = { stdio, env: callersEnvironment() };
  if (process.platform !== 'win32') return spawn(isPath ? name : file, args, { ...options, argv0: name });
  if (!/\.(?:cmd|bat)$/i.test(file)) return spawn(file, args, options);
  // It quotes for cmd. Without this variable it would start a bare `cmd.exe`, which the current folder could hold.
  process.env.ComSpec ??= windowsProgram('cmd.exe');
  return crossSpawn(file, args, options);
}

/** Node gives a child sockets, on which a script's `> /dev/stderr` fails. Undefined where there is no `mkfifo`. */
function realPipes(): { reader: number; writer: number }[] | undefined {
  const mkfifo = process.platform === 'win32' ? undefined : findProgram('mkfifo');
  if (!mkfifo) return undefined;
  let folder: string | undefined;
  try {
    const made = (folder = mkdtempSync(join(tmpdir(), 'surf-')));
    const paths = STREAMS.map((stream) => join(made, stream));
    execFileSync(mkfifo, paths, { stdio: 'ignore', env: childEnvironment() });
    return paths.map((path) => ({
      reader: openSync(path, files.O_RDONLY | files.O_NONBLOCK),
      writer: openSync(path, files.O_WRONLY),
    }));
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** Both streams in the order of arrival, read no faster than they are taken. */
function merged(sources: (Readable | null)[], ending: Promise<unknown>): Pick<Program, 'chunks' | 'release'> {
  const chunks = new PassThrough({ objectMode: true, highWaterMark: 4 });
  const open = new Set(sources.filter((source) => source !== null));
  let wasHeldOpen = false;
  const close = (): void => open.forEach((source) => source.destroy());
  sources.forEach((source, index) => {
    source?.on('data', (bytes: Buffer) => chunks.write({ stream: STREAMS[index], bytes }) || source.pause());
    source?.on('error', () => source.destroy());
    source?.on('close', () => open.delete(source) && open.size === 0 && chunks.end());
  });
  chunks.on('drain', () => open.forEach((source) => source.resume()));
  void ending.then(() => {
    let ticks = 0;
    const timer = setInterval(() => {
      if (chunks.writableNeedDrain || ++ticks < GRACE.ticks) return;
      wasHeldOpen = open.size > 0;
      close();
      clearInterval(timer);
    }, GRACE.milliseconds).unref();
  });
  return {
    chunks,
    release() {
      close();
      return wasHeldOpen;
    },
  };
}
