import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { PROJECT } from './sandbox';

/** Runs the built hook in a sandbox. `input` is a payload, or raw text or bytes. */
export async function runHook(box, agent, input, env = {}) {
  const child = spawn(process.execPath, [join(PROJECT, 'dist/hook/main.js'), agent], {
    cwd: box.base,
    env: { ...box.env, ...env },
  });
  child.stdin.end(typeof input === 'string' || Buffer.isBuffer(input) ? input : JSON.stringify(input));
  const textOf = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const [[status], stdout, stderr] = await Promise.all([
    once(child, 'close'),
    textOf(child.stdout),
    textOf(child.stderr),
  ]);
  return { status, stdout, stderr };
}
