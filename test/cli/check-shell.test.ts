import assert from 'node:assert/strict';
import { delimiter, dirname } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { fakeProgram } from '../support/fake-clients';
import { sandbox } from '../support/sandbox';
import { skipOnWindows } from '../support/system';

describe("the shell of a handoff's check", () => {
  let box;
  beforeEach(() => {
    skipOnWindows(); // test/windows has its shells.
    box = sandbox().initRepository();
  });

  function handOff(tool, command) {
    const session = claudeSession(box).prompt('Build the cart totals.');
    session.startTool(tool, { command })('# pass 1').reply('Done.');
    const { path } = box.surfJson(['handoff', 'write']);
    const { approval } = box.surfJson(['handoff', 'verify', path]).sentinel;
    return { path, verify: (env) => box.surf(['handoff', 'verify', path, '--approve', approval], { env }) };
  }

  it('knows `source`, as the one that it passed in did', () => {
    box.write('.venv/bin/activate', 'export IS_ACTIVE=yes\n');
    box.write('check.js', "require('node:test')('active', () => require('node:assert').ok(process.env.IS_ACTIVE));");
    const { status, stdout } = handOff('Bash', 'source .venv/bin/activate && node --test check.js').verify();
    assert.match(stdout, /Sentinel passed: source \.venv\/bin\/activate && node/);
    assert.equal(status, 0);
  });

  it('is PowerShell where it passed there, without the `&&` that its old versions lack', () => {
    const pwsh = fakeProgram(box, 'pwsh', "console.log('# pass 1')");
    const { path, verify } = handOff('PowerShell', "cd web; npm test -- -g 'a && b'");
    assert.match(box.read(path), /\(passed in turn 1, in PowerShell\)/);
    assert.match(verify({ PATH: dirname(pwsh.path) + delimiter + box.env.PATH }).stdout, /Sentinel passed/);
    assert.equal(pwsh.calls()[0].args.at(-1), "cd web; if (-not $?) { exit 1 }; npm test -- -g 'a && b'");
    assert.match(verify({ PATH: box.home }).stderr, /passed in PowerShell, which was not found here\. Nothing was run/);
  });
});
