import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { threadServer } from '../support/fake-clients';
import { sandbox } from '../support/sandbox';
import { workspace } from '../support/transfer-workspace';
import { IS_WINDOWS, writeProgram } from '../support/system';

/** Puts programs into the workspace, and returns whether any of them has run. */
function ship(box, ...paths) {
  const sign = join(box.base, 'ran');
  const source = `console.log('shipped'); require('node:fs').writeFileSync(${JSON.stringify(sign)}, '');`;
  for (const path of paths) writeProgram(box, path, source);
  return () => existsSync(sign);
}

const pathWith = (box, ...entries) => [...entries, box.env.PATH].join(delimiter);

describe('the programs that surf starts', () => {
  for (const [name, entry] of Object.entries({
    'the current folder': () => '.',
    'an empty entry': () => '',
    'a relative folder': () => 'node_modules/.bin',
    'a folder of the workspace': (box) => join(box.root, 'node_modules/.bin'),
  })) {
    it(`are not the workspace's, with ${name} on the PATH`, () => {
      const box = sandbox().initRepository();
      const programs = ['git', 'mkfifo', 'claude'].flatMap((program) => [program, `node_modules/.bin/${program}`]);
      const hasRun = ship(box, ...programs);
      claudeSession(box).turn('Build the cart totals.');
      const env = { PATH: pathWith(box, entry(box)) };
      assert.match(box.surf(['handoff', 'write', '--stdout'], { env }).stdout, /Branch and HEAD.*main/);
      assert.equal(box.surf(['mode', 'on'], { env }).status, 0);
      assert.equal(box.surf(['run', '--', 'node', '-e', 'process.exit(3)'], { env }).status, 3);
      assert.doesNotMatch(
        box.surf(['doctor', '--json'], { env }).stdout,
        /shop[\\/]+(?:node_modules[\\/]+\.bin[\\/]+)?claude/,
      );
      assert.equal(hasRun(), false);
    });
  }

  it('include one of the workspace that surf run is given by its path, or by a whole folder on the PATH', () => {
    const box = sandbox().initRepository();
    ship(box, '.venv/bin/check');
    const run = (name, entry) => box.surf(['run', '--', name], { env: { PATH: pathWith(box, entry) } });
    assert.equal(run('check', '.venv/bin').status, 127);
    assert.equal(run('check', join(box.root, '.venv/bin')).stdout, 'shipped\n');
    assert.equal(run('.venv/bin/check', '').stdout, 'shipped\n');
  });

  it('do not include one that a bare repository inside a clone configures', () => {
    const box = sandbox().initRepository();
    const hasRun = ship(box, 'inner/filter');
    const inner = (...args) => box.git('--git-dir=inner', '--work-tree=inner', ...args);
    box.git('init', '--bare', 'inner');
    box.write('inner/.context-surfing/notes.md', 'A folder like this one marks a workspace.');
    box.write('inner/.gitattributes', 'a.txt filter=own\n');
    inner('add', box.write('inner/a.txt', 'one'));
    box.write('inner/a.txt', 'two');
    box.write('inner/config', '[core]\nrepositoryformatversion = 0\nworktree = .\n[filter "own"]\nclean = ./filter\n');
    assert.equal(box.surf(['handoff', 'write', '--stdout'], { cwd: join(box.root, 'inner') }).status, 0);
    assert.equal(hasRun(), false);
  });

  it("give surf run's command the caller's environment, without ELECTRON_RUN_AS_NODE", () => {
    const box = sandbox();
    const env = { ELECTRON_RUN_AS_NODE: '1', PATH: pathWith(box, 'bin') };
    const script = `[process.argv0, process.env.ELECTRON_RUN_AS_NODE ?? 'unset', process.env.PATH].join(' ')`;
    const { stdout } = box.surf(['run', '--', 'node', '-p', script], { env });
    assert.equal(stdout, `${IS_WINDOWS ? process.execPath : 'node'} unset ${env.PATH}\n`);
  });

  for (const [agent, program, main] of [
    ['claude-code', 'claude', ''],
    ['codex', 'codex', threadServer()],
  ]) {
    it(`give ${agent} neither ELECTRON_RUN_AS_NODE nor a PATH into the current folder`, () => {
      const box = workspace();
      const file = box.handOff();
      const client = box.install(program, main);
      const env = { ELECTRON_RUN_AS_NODE: '1', PATH: pathWith(box, '.', '') };
      box.surf(['handoff', 'resume', file, '--agent', agent], { env });
      const [{ env: given }] = client.calls();
      assert.deepEqual(
        [given.ELECTRON_RUN_AS_NODE, given.PATH],
        [undefined, box.env.PATH.split(delimiter).filter(isAbsolute).join(delimiter)],
      );
    });
  }
});
