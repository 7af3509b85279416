import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const PROJECT = resolve(__dirname, '../..');
export const CLI = join(PROJECT, 'dist/cli/main.js');
export const HOOK = join(PROJECT, 'dist/hook/main.js');
export const fixture = (...parts) => join(PROJECT, 'test/fixtures', ...parts);

/** A scratch home and workspace, and the built `surf` running in them with a cleared environment. */
export function sandbox(
  base = realpathSync.native(mkdtempSync(join(process.env.SURF_TEST_SCRATCH ?? tmpdir(), 'box-'))),
) {
  const home = join(base, 'home');
  const root = join(base, 'shop');
  mkdirSync(home, { recursive: true });
  mkdirSync(root);
  // Only Windows has the second and the third.
  const { PATH, PATHEXT, COMSPEC } = process.env;
  const env = { PATH, ...(PATHEXT && { PATHEXT, COMSPEC }), HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];

  const box = {
    base,
    home,
    root,
    env,
    /** Paths are relative to the workspace, or absolute. */
    write(path, content) {
      const file = resolve(root, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      return file;
    },
    read: (path) => readFileSync(resolve(root, path), 'utf8'),
    git: (...args) => execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }),
    /** Makes the workspace a repository with one commit. */
    initRepository() {
      box.git('init', '-b', 'main');
      box.write('README.md', '# Shop\n');
      box.git('add', '.');
      box.git('commit', '-m', 'Start');
      return box;
    },
    surf(args, options = {}) {
      const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
        cwd: root,
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
        ...options,
        env: { ...env, ...options.env },
      });
      return { status, stdout, stderr };
    },
    surfJson(args, options = {}) {
      const { stdout, stderr } = box.surf([...args, '--json'], options);
      if (!stdout) throw new Error(`surf ${args.join(' ')} printed no JSON: ${stderr}`);
      return JSON.parse(stdout);
    },
    startSurf: (args, options = {}) =>
      spawn(process.execPath, [CLI, ...args], { cwd: root, ...options, env: { ...env, ...options.env } }),
    /** Points this process at the scratch home, for tests that call the code directly. */
    enter() {
      Object.assign(process.env, { HOME: home, USERPROFILE: home });
      return box;
    },
  };
  return box;
}

/** Runs the built hook in a sandbox. `input` is a payload, or raw text or bytes. */
export async function runHook(box, agent, input, env = {}) {
  const child = spawn(process.execPath, [HOOK, agent], {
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

/** A path in the folder where tests install editors and agents' clients once: `SURF_TEST_CACHE`, else `.cache/`. */
export function testCache(...parts) {
  const folder = resolve(process.env.SURF_TEST_CACHE || join(PROJECT, '.cache'));
  mkdirSync(folder, { recursive: true });
  return join(folder, ...parts);
}
