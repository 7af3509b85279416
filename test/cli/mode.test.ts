import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';

describe('surf mode, log and resume', () => {
  it('is off by default, and says truthfully what switching on connects', () => {
    const box = sandbox().initRepository();
    assert.equal(box.surfJson(['mode']).on, false);
    const cwd = join(box.write('.git/info/exclude', ''), '../..');
    const lines = box.surf(['mode', 'on'], { cwd }).stdout.split('\n');
    assert.deepEqual(lines.slice(0, 2), [
      'Context Mode active.',
      `Session log initialised at: ${join(box.root, 'session.log')}`,
    ]);
    assert.match(
      lines.join('\n'),
      /Output filtering: not connected.*\nAuto-resume: not connected[^]*--add-instructions/,
    );
    assert.equal(box.git('status', '--porcelain'), '');
    assert.match(box.surf(['resume']).stdout, /fresh start/);

    box.surf(['install', 'claude-code', '--yes']);
    assert.match(box.surf(['mode']).stdout, /is on[^]*Auto-resume: installed for Claude Code, but no hook has run yet/);
    assert.match(box.surf(['mode', 'off']).stdout, /^Context Mode off\./);
    assert.equal(box.surf(['mode', 'maybe']).status, 2);
  });

  it('adds the instruction block only on request, and removes it exactly', () => {
    const box = sandbox();
    box.write('AGENTS.md', '# Rules\r\n');
    box.surf(['mode', 'on', '--add-instructions', 'AGENTS.md']);
    assert.match(box.read('AGENTS.md'), /surf run -- COMMAND/);
    assert.match(box.surf(['mode', 'off']).stdout, /AGENTS\.md still tells agents/);
    box.surf(['mode', '--remove-instructions', 'AGENTS.md']);
    assert.equal(box.read('AGENTS.md'), '# Rules\r\n');
    assert.equal(box.surf(['mode', '--add-instructions', '../AGENTS.md']).status, 1);
  });

  it('writes the log on demand with the mode off, and resumes from it', () => {
    const box = sandbox().initRepository();
    const session = claudeSession(box).prompt('Fix the total').todos({ Round: 'pending' }).edit('total.ts');
    assert.match(box.surf(['log', '--stdout']).stdout, /^SESSION LOG\n/);
    assert.equal(existsSync(join(box.root, 'session.log')), false);
    assert.match(box.surf(['log']).stdout, /Wrote the log of "Fix the total".*\nAdded session\.log to/);
    session.edit('tax.ts');
    assert.match(box.surf(['resume']).stdout, /Carry on[^]*Branch: +main\n.*Round\nFiles edited: +total\.ts, tax\.ts/);
  });

  it("resumes from an agent's own log, redacted and marked as unconfirmed", () => {
    const box = sandbox();
    const token = ['ghp', 'Zq8Lm3Xv'.repeat(5).slice(0, 36)].join('_');
    const log = `\uFEFFSESSION LOG\r\n===\r\n\r\nTASKS IN PROGRESS\r\n───\r\n[ ] Push with ${token}\r\n`;
    box.write('session.log', Buffer.from(log, 'utf16le'));
    const { stdout } = box.surf(['resume']);
    assert.match(stdout, /^Resuming session\.\n.*no transcript here confirms[^]*\[ \] Push with \[REDACTED/);
    assert.doesNotMatch(stdout, /Carry on/);
    box.write('session.log', 'login ok\n');
    assert.match(box.surf(['resume']).stdout, /fresh start\.\nsession\.log is not read, as it is another program's/);
  });
});
