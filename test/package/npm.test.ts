import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { claudeSession } from '../support/claude-session';
import { deadLinks, readerOf } from '../support/links';
import { PROJECT, sandbox } from '../support/sandbox';
import { run, withRetries } from './commands';

const REACHES_REGISTRY =
  /^(npm_config_(registry|cafile|globalconfig|\/\/.*)|.*proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_.*)$/i;

/** What npm needs in an empty home: how to reach the registry, and the packages that it has downloaded already. */
async function npmEnvironment(box) {
  const setting = async (name) => (await run('npm', ['config', 'get', name])).trim();
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => REACHES_REGISTRY.test(name))),
    ...box.env,
    TMPDIR: box.base,
    npm_config_userconfig: await setting('userconfig'),
    npm_config_cache: await setting('cache'),
    npm_config_prefer_offline: 'true',
    npm_config_update_notifier: 'false',
  };
}

/** A repository of the files as they are now, so that neither the checkout's history nor its state matters. */
function commitProject(box) {
  box.git('init', '-b', 'main');
  const listing = ['--work-tree', PROJECT, 'ls-files', '-z', '--others', '--exclude-standard'];
  for (const path of box.git(...listing).split('\0')) {
    if (path && !path.endsWith('/')) cpSync(join(PROJECT, path), join(box.root, path));
  }
  box.git('add', '.');
  box.git('commit', '-q', '-m', 'Snapshot');
}

function emptyFolder(path) {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path);
  return path;
}

async function toolsServedBy(program, args, box) {
  const server = spawn(program, args, { cwd: box.root, env: box.env, timeout: 120_000 });
  const closed = once(server, 'close');
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  try {
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id === 2) return result.tools.map(({ name }) => name);
      if (id !== 1) continue;
      send({ method: 'notifications/initialized' });
      send({ id: 2, method: 'tools/list' });
    }
    throw new Error('The server ended without an answer.');
  } finally {
    server.kill();
    await closed;
  }
}

describe('a fresh clone, with an empty home', () => {
  let origin, env, clone, started;
  before(async () => {
    origin = sandbox();
    commitProject(origin);
    env = await npmEnvironment(origin);
    clone = join(origin.base, 'fresh clone');
    started = await withRetries(() => {
      origin.git('clone', '.', emptyFolder(clone));
      return run('npm', ['start'], { cwd: clone, env });
    });
  });

  it('installs, builds and plays the demo on npm start', () => {
    const [, handoff] = /Wrote the handoff.*\n\s+(.+)/.exec(started) ?? assert.fail(started);
    assert.ok(existsSync(handoff), handoff);
    const inHome = readdirSync(origin.home).filter((name) => /surf|claude|codex|copilot|gemini/.test(name));
    assert.deepEqual(inHome, []);
    assert.equal(origin.git('-C', clone, 'status', '--porcelain'), '');
  });

  const SOURCES = {
    async 'npm pack'() {
      const folder = emptyFolder(join(origin.base, 'packed'));
      await run('npm', ['pack', '--pack-destination', folder], { cwd: clone, env });
      // Nothing may lead back to it.
      rmSync(clone, { recursive: true });
      return join(folder, readdirSync(folder)[0]);
    },
    'a git URL': async () => `git+${pathToFileURL(origin.root)}`,
  };

  for (const [name, source] of Object.entries(SOURCES)) {
    describe(`surf, installed globally from ${name}`, () => {
      let prefix, program, box;
      const inBox = () => ({ cwd: box.root, env: { ...box.env, TMPDIR: box.base }, encoding: 'utf8' });
      const surf = (...args) => execFileSync(program, args, { ...inBox(), timeout: 120_000 });

      before(async () => {
        const from = await source();
        prefix = join(sandbox().base, 'global');
        program = join(prefix, 'bin/surf');
        const install = () => ['install', '--global', '--prefix', emptyFolder(prefix), from];
        await withRetries(() => run('npm', install(), { cwd: origin.home, env }));
      });
      beforeEach(() => (box = sandbox().initRepository()));

      it('brings no sources and no dependencies', () => {
        const folder = join(prefix, 'lib/node_modules/context-surf');
        const shipped = ['CHANGELOG.md', 'LICENSE', 'README.md', 'dist', 'docs', 'media', 'package.json', 'plugin'];
        assert.deepEqual(readdirSync(folder).sort(), shipped);
        assert.ok(existsSync(join(folder, 'dist/THIRD-PARTY-NOTICES.txt')));
      });

      it("brings the README's pictures and pages", () => {
        const folder = join(prefix, 'lib/node_modules/context-surf');
        assert.deepEqual(deadLinks(['README.md'], readerOf(folder)), []);
      });

      it('writes a valid handoff', () => {
        claudeSession(box).turn('Round the cart total to cents');
        const { path } = JSON.parse(surf('handoff', 'write', '--json'));
        assert.match(readFileSync(path, 'utf8'), /Round the cart total to cents/);
        surf('handoff', 'validate', path);
      });

      it('plays the demo', () => assert.match(surf('demo'), /Wrote the handoff/));

      it('serves its tools', async () => {
        assert.match((await toolsServedBy(program, ['mcp'], box)).join(), /handoff/);
      });

      it('connects an agent, with the skill and a server that starts', async () => {
        surf('install', 'claude-code', '--yes');
        assert.match(box.read(join(box.home, '.claude/skills/context-surf/SKILL.md')), /name: context-surf/);
        const { command, args } = JSON.parse(box.read(join(box.home, '.claude.json'))).mcpServers['context-surf'];
        assert.match((await toolsServedBy(command, args ?? [], box)).join(), /handoff/);
      });
    });
  }
});
