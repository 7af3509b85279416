import assert from 'node:assert/strict';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';

describe('surf assess', () => {
  it('decides from figures', () => {
    const args = [
      'assess',
      '--used-tokens',
      '170001',
      '--context-window',
      '200000',
      '--requested',
      '--unsafe',
      'a build',
    ];
    assert.deepEqual(sandbox().surfJson(args), {
      decision: 'handoff-deferred',
      authorized: true,
      context_ratio: 0.85,
      checkpoint_reasons: ['the context is 85% full'],
      handoff_reasons: ['the context is 85% full', 'a handoff was requested'],
      unsafe_reasons: ['a build'],
      session: null,
    });
  });

  it("takes the workspace's thresholds", () => {
    const box = sandbox();
    box.write('.vscode/settings.json', '{"contextSurf.thresholds.handoffCompactions": 3}');
    assert.match(box.surf(['assess', '--compactions', '2']).stdout, /^checkpoint\n/);
  });

  it('judges the session when given no figures, and sees what is running', () => {
    const box = sandbox();
    claudeSession(box).prompt('Test it.').startTool('Bash', { command: 'npm test' });
    const { decision, unsafe_reasons } = box.surfJson(['assess', '--requested']);
    assert.deepEqual([decision, unsafe_reasons], ['handoff-deferred', ['a command is running: npm test']]);
  });

  it('exits 1 for a bad value and 2 for a bad call', () => {
    const box = sandbox();
    const calls = [
      [1, /at least 0/, '--compactions', '-1'],
      [1, /at least 1/, '--used-tokens', '1', '--context-window', '0'],
      [2, /whole number/, '--compactions', 'two'],
      [2, /together/, '--used-tokens', '1'],
      [2, /Unknown option '--tokens'/, '--tokens'],
    ];
    for (const [code, message, ...args] of calls) {
      const { status, stderr } = box.surf(['assess', ...args]);
      assert.equal(status, code, stderr);
      assert.match(stderr, message);
    }
  });
});

describe('surf canary', () => {
  it('suggests the name from git, and remembers one that was given', () => {
    const box = sandbox().initRepository();
    assert.equal(box.surf(['canary', 'install']).status, 2);
    box.git('config', 'user.name', 'Julius Example');
    assert.match(box.surf(['canary', 'install']).stdout, /\*\*Julius · t1 · ctx ok\*\*/);
    box.surf(['canary', 'install', '--name', 'Jules']);
    assert.match(box.surf(['canary', 'install', '--name-only']).stdout, /my name, "Jules", alone/);
  });

  it('takes the next generation after a trip', () => {
    const box = sandbox();
    claudeSession(box).turn('Go.', 'Julius · t1 · ctx ok').turn('Go.').turn('Go.');
    assert.match(box.surf(['canary', 'install', '--name', 'Julius']).stdout, /t1 \(gen 2\)/);
  });

  it('refuses a name that would not read back', () => {
    assert.match(sandbox().surf(['canary', 'install', '--name', '<b>']).stderr, /starts with a letter/);
  });

  it("checks a standing name, but no other word that opens a session's replies", () => {
    const stateAfter = (...replies) => {
      const box = sandbox();
      box.surf(['canary', 'install', '--name', 'Julius', '--name-only', '--standing', 'AGENTS.md']);
      replies.reduce((session, reply) => session.turn('Go.', reply), claudeSession(box));
      return JSON.parse(box.surf(['status', '--json']).stdout).sessions[0].canary.state;
    };
    assert.equal(stateAfter('Julius\n\nDone.', 'Julius, done.'), 'alive');
    assert.equal(stateAfter('**Julius**\n\nDone.', 'Done.'), 'warning');
    assert.equal(stateAfter('Julius\n\nDone.', 'Done.', 'Done.', 'Julius'), 'tripped');
    assert.equal(stateAfter('**Summary**\n\nDone.', 'Done.', 'Done.'), 'absent');
  });

  it('adds and removes the standing form', () => {
    const box = sandbox();
    box.write('AGENTS.md', '# Shop\n');
    assert.match(
      box.surf(['canary', 'install', '--name', 'Julius', '--standing', 'AGENTS.md']).stdout,
      /no longer measures/,
    );
    assert.match(box.read('AGENTS.md'), /^# Shop\n[^]*Julius · t1/);
    box.surf(['canary', 'remove', 'AGENTS.md']);
    assert.equal(box.read('AGENTS.md'), '# Shop\n');
  });
});
