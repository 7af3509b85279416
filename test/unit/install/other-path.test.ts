import assert from 'node:assert/strict';
import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { applyInstall } from '../../../src/install/install';
import { sandbox } from '../../support/sandbox';
import { symlink } from '../../support/system';

describe('a project that was connected under another path', () => {
  let box;
  beforeEach(() => (box = sandbox().enter()));

  function run(direction, project, version) {
    const source = join(box.base, version);
    box.write(join(source, 'package.json'), JSON.stringify({ version }));
    box.write(join(source, 'plugin/skills/context-surf/SKILL.md'), `Skill ${version}\n`);
    return applyInstall({ direction, agent: 'claude-code', project, source });
  }

  const ways = {
    'a link': (path) => (symlink(box.root, path), run('install', path, '1.0.0')),
    'its earlier name': (path) => {
      renameSync(box.root, path);
      run('install', path, '1.0.0');
      renameSync(path, box.root);
    },
  };
  for (const [name, connectAs] of Object.entries(ways)) {
    for (const isUpdated of [false, true]) {
      it(`is restored exactly: ${name}${isUpdated ? ', and a second install' : ''}`, () => {
        box.write('.claude/settings.json', '{ "hooks": {} }');
        connectAs(join(box.base, 'other'));
        if (isUpdated) {
          run('install', box.root, '2.0.0');
          assert.equal(box.read('.claude/skills/context-surf/SKILL.md'), 'Skill 2.0.0\n');
        }
        run('uninstall', box.root, '2.0.0');
        assert.deepEqual(readdirSync(box.root, { recursive: true }), ['.claude', join('.claude', 'settings.json')]);
        assert.equal(box.read('.claude/settings.json'), '{ "hooks": {} }');
      });
    }
  }
});
