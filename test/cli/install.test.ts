import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../support/sandbox';
import { posixShell, runLauncher } from '../support/system';

describe('surf install, uninstall and doctor', () => {
  it('previews, and changes nothing without consent', () => {
    const box = sandbox();
    const preview = box.surf(['install', 'codex', '--dry-run']);
    assert.equal(preview.status, 0);
    assert.match(preview.stdout, /hooks\.json[^]*config\.toml[^]*dry run[^]*approve.*\/hooks/);
    const unasked = box.surf(['install', 'codex']);
    assert.deepEqual([unasked.status, /--yes/.test(unasked.stderr)], [2, true]);
    assert.deepEqual(readdirSync(box.home), []);
    assert.match(box.surf(['install', 'emacs']).stderr, /claude-code, codex, copilot, cursor, gemini/);
  });

  it('installs a hook that runs from an awkward path with nothing on the PATH, as the doctor then shows', () => {
    const box = sandbox();
    const home = join(box.base, "Jo O'Neil $HOME");
    mkdirSync(home);
    Object.assign(box.env, { HOME: home, USERPROFILE: home });
    assert.equal(box.surf(['install', 'claude-code', '--yes']).status, 0);
    assert.match(box.surf(['doctor']).stdout, /hooks \(user\)[^]*Hook ran +never/);

    const again = () => box.surf(['install', 'claude-code']).stdout;
    assert.match(again(), /nothing to add[^]*is connected[^]*need a restart/);

    const [{ hooks }] = JSON.parse(box.read(join(home, '.claude/settings.json'))).hooks.SessionStart;
    const input = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one', cwd: box.root });
    const ran = spawnSync(posixShell(), ['-c', hooks[0].command], {
      input,
      env: { ...box.env, PATH: home },
      encoding: 'utf8',
    });
    assert.deepEqual([ran.status, ran.stdout, ran.stderr], [0, '', '']);
    assert.doesNotMatch(again(), /restart/);

    const doctor = runLauncher(join(home, '.context-surf/bin/surf'), ['doctor', '--json'], {
      env: box.env,
      cwd: box.root,
    });
    assert.equal(typeof JSON.parse(doctor).agents[0].hookLastRan, 'number');
    assert.equal(box.surfJson(['uninstall', 'claude-code', '--yes']).applied, true);
    assert.deepEqual(readdirSync(home), ['.context-surf']);
  });

  it('is not called fine by the doctor while nothing is connected', () => {
    const box = sandbox();
    const { status, stdout } = box.surf(['doctor']);
    assert.deepEqual([status, /\nNo agent is connected\..*surf install AGENT\n$/.test(stdout)], [0, true]);
    box.surf(['install', 'claude-code', '--yes']);
    assert.match(box.surf(['doctor']).stdout, /\nNo problem was found\. Connected: Claude Code\.\n$/);
  });

  it('names a settings file that does not parse', () => {
    const box = sandbox();
    const file = box.write(join(box.home, '.gemini/settings.json'), '{ "a": 1 ');
    const { status, stderr } = box.surf(['install', 'gemini', '--yes']);
    assert.deepEqual([status, stderr.includes(file), box.read(file)], [1, true, '{ "a": 1 ']);
    const doctor = box.surf(['doctor']);
    assert.deepEqual([doctor.status, doctor.stdout.includes(file)], [1, true]);
  });
});
