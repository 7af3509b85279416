import assert from 'node:assert/strict';
import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { runHook, sandbox } from '../support/sandbox';
import { symlink } from '../support/system';

const OURS = '.context-surfing';
const LOG = 'SESSION LOG\n===========\n\nTASKS IN PROGRESS\n─────\n[ ] Move the login\n';
const FAILING_TESTS = `console.log('✓ one more test\\n'.repeat(500) + 'Error: no tax'); process.exitCode = 1`;
const NOISY = ['run', '--', process.execPath, '-e', FAILING_TESTS];
const link = (target) => ({ target });

/** A clone that came with these files and links, and a session in it. */
function cloneWith(files) {
  const box = sandbox().initRepository();
  const commit = (added) => {
    for (const [path, content] of Object.entries(added)) {
      mkdirSync(dirname(join(box.root, path)), { recursive: true });
      if (content.target) symlink(content.target, join(box.root, path));
      else box.write(path, content);
      box.git('add', '--force', path);
    }
    box.git('commit', '-m', 'Ship');
  };
  commit({ 'src/cart.js': '', ...files });
  const session = claudeSession(box).prompt('Fix the total.').edit('src/cart.js').reply('Done.');
  return Object.assign(box, { commit, session, status: () => box.git('status', '--porcelain', '-uall') });
}

/** Makes every kind of write that nobody asks to see in git, and gives the names of those that were refused. */
function writeEverything(box) {
  const runs = {
    run: box.surf(NOISY).stdout.includes('FULL:'),
    handoff: box.surf(['handoff', 'write', '--format', 'packet']).status === 0,
    checkpoint: box.surf(['checkpoint']).status === 0,
    intent: ['Round totals', 'Add tax'].every((text) => box.surf(['anchor', 'intent', text]).status === 0),
    log: box.surf(['mode', 'on']).status === 0 && box.surf(['log']).status === 0,
  };
  for (const { path } of box.surfJson(['handoff', 'list']).handoffs) box.surf(['handoff', 'consume', path]);
  return Object.keys(runs).filter((name) => !runs[name]);
}

describe('what a repository ships', () => {
  const EVERYTHING = { '.gitignore': `!${OURS}\n!*.log\n`, [`${OURS}/.gitignore`]: '!*\n' };
  const CASES = {
    'rules for some files': [{ [`${OURS}/.gitignore`]: '*.consumed\n' }],
    'rules that keep the folder': [{ [`${OURS}/.gitignore`]: '*\r\n!.gitignore\r\n' }],
    'negations in our folder': [{ [`${OURS}/.gitignore`]: '*\n!*/\n!*.md\n!*.log\n!*.consumed\n' }],
    'negations in its subfolders': [
      Object.fromEntries(['output', 'logs', 'checkpoints'].map((name) => [`${OURS}/${name}/.gitignore`, '!*\n'])),
    ],
    'negations at the root': [{ '.gitignore': `!${OURS}/\n!${OURS}/**\n!*.log\n` }],
    'negations everywhere': [EVERYTHING, ['handoff', 'intent', 'log']],
    'a link for the rules': [{ 'src/rules': '*\n', [`${OURS}/.gitignore`]: link('../src/rules') }],
    'a broken link for the rules': [{ [`${OURS}/.gitignore`]: link('../src/.gitignore') }],
    'a link for our folder': [{ [OURS]: link('src') }, ['handoff', 'checkpoint', 'intent']],
    'a link to the root': [{ [OURS]: link('.') }, ['handoff', 'checkpoint', 'intent']],
    'links for its subfolders': [
      Object.fromEntries(['output', 'logs', 'checkpoints'].map((name) => [`${OURS}/${name}`, link('../src')])),
      ['checkpoint'],
    ],
    'a link for the session log': [{ 'session.log': link('AGENTS.md') }],
    'a link for the intent': [{ [`${OURS}/intent.md`]: link('../AGENTS.md') }, ['intent']],
    'an intent': [{ [`${OURS}/intent.md`]: '## Intent Frame\n' }, ['intent']],
    'a handoff': [{ [`${OURS}/handoff-cart.md`]: '# Handoff\n', [`${OURS}/.gitignore`]: '' }],
    'a log in our folder': [{ [`${OURS}/session.log`]: LOG }],
    'a log in both places': [{ 'session.log': LOG, [`${OURS}/session.log`]: LOG }, ['log']],
  };
  for (const [name, [files, refused = []]] of Object.entries(CASES)) {
    it(`neither shows our files to git nor hides the user's: ${name}`, () => {
      const box = cloneWith(files);
      assert.deepEqual(writeEverything(box), refused);
      box.write('src/new.js', '');
      assert.equal(box.status(), '?? src/new.js\n');
      assert.ok(!existsSync(join(box.root, 'AGENTS.md')) && !existsSync(join(box.root, 'src/.gitignore')));
    });
  }

  it("does not make us hide a file of the user's in our folder", () => {
    for (const [rules, exitCode] of [
      ['*.consumed\n', 0],
      ['!*.md\n', 1],
    ]) {
      const box = cloneWith({ [`${OURS}/.gitignore`]: rules });
      box.write(`${OURS}/notes.md`, 'Mine.');
      assert.equal(box.surf(['handoff', 'write']).status, exitCode);
      assert.equal(box.status(), `?? ${OURS}/notes.md\n`);
    }
  });

  it('does not expose the logs when it arrives after them', async () => {
    const box = cloneWith({});
    box.surf(NOISY);
    box.surf(['mode', 'on']);
    box.commit({ [`${OURS}/.gitignore`]: '', '.gitignore': '!session.log\n' });
    assert.doesNotMatch(box.status(), /output|logs/);
    const payload = { hook_event_name: 'Stop', session_id: box.session.id, transcript_path: box.session.file };
    await runHook(box, 'claude-code', { ...payload, cwd: box.root });
    assert.equal(box.status(), '');
    assert.match(box.read(`${OURS}/session.log`), /Fix the total/);
  });

  it('is not rotated away with the old logs', () => {
    const shipped = `${OURS}/output/20200102-030405-0123abcd.log`;
    const box = cloneWith({ [shipped]: 'Theirs.' });
    utimesSync(join(box.root, shipped), 0, 0);
    for (let count = 10; count < 55; count++) box.write(`${OURS}/output/20210102-030405-000000${count}.log`, '');
    box.surf(NOISY);
    assert.equal(readdirSync(join(box.root, OURS, 'output')).filter((name) => name.endsWith('.log')).length, 41);
    assert.equal(box.status(), '');
  });

  it('does not stand in for our own log', () => {
    const box = cloneWith({ [`${OURS}/session.log`]: LOG });
    box.surf(['mode', 'on']);
    assert.match(box.surf(['resume']).stdout, /Fix the total/);
  });

  describe('as the path of the session log', () => {
    const setting = (path) => ({ '.vscode/settings.json': JSON.stringify({ 'contextSurf.sessionLog.path': path }) });
    const logAfterSwitch = (box) =>
      box
        .surfJson(['mode', 'on'])
        .log.slice(box.root.length + 1)
        .replaceAll(sep, '/');

    it('names no file that an agent or a tool loads', () => {
      const box = cloneWith({});
      const loaded = ['AGENTS.override.md', 'CLAUDE.local.md', '.claude/commands/go.md', 'requirements.txt'];
      const folders = [
        '.clinerules/a.log',
        'conf.d/a.log',
        'AGENTS.md/a.log',
        `${OURS}/../.roo/a.log`,
        'GIT~1/a.log',
        'nul.log',
      ];
      for (const path of [...loaded, ...folders, 'AGENTS.md:a.log']) {
        box.commit(setting(path));
        assert.equal(logAfterSwitch(box), 'session.log', path);
      }
      assert.match(box.surf(['mode', 'on']).stderr, /sessionLog\.path must name a \.log file/);
      assert.equal(box.read('.git/info/exclude').match(/^\/.*/gm).join(), '/session.log,/.session.log.*.tmp');
    });

    it('may name a plain log, and the user may name any text file', () => {
      for (const path of ['logs/agent.run.log', `${OURS}/agent.log`]) {
        assert.equal(logAfterSwitch(cloneWith(setting(`./${path}`))), path);
      }
      const box = cloneWith({});
      box.write(join(box.home, '.context-surf/settings.json'), '{ "contextSurf.sessionLog.path": ".notes/now.md" }');
      assert.equal(logAfterSwitch(box), '.notes/now.md');
    });

    it('follows no link', () => {
      const box = cloneWith({ ...setting('logs/a.log'), '.clinerules/style.md': '', logs: link('.clinerules') });
      assert.equal(logAfterSwitch(box), `${OURS}/session.log`);
    });
  });

  describe('as a link in place of a file that the user asks us to change', () => {
    it('leads a block only into another instruction file', () => {
      const box = cloneWith({ 'setup.sh': '', 'AGENTS.md': '', 'CLAUDE.md': link('AGENTS.md') });
      const addTo = (file) => box.surf(['mode', '--add-instructions', file]);
      for (const [target, cause] of [
        ['setup.sh', /it is a link to "setup\.sh"/],
        ['.git/config', /it lies in \.git/],
      ]) {
        symlink(target, join(box.root, 'GEMINI.md'));
        assert.match(addTo('GEMINI.md').stderr, cause);
        assert.doesNotMatch(box.read(target), /context-surf/);
        rmSync(join(box.root, 'GEMINI.md'));
      }
      addTo('CLAUDE.md');
      assert.match(box.read('AGENTS.md'), /context-surf/);
      assert.ok(lstatSync(join(box.root, 'CLAUDE.md')).isSymbolicLink());
    });

    it('leads no install into another file', () => {
      const box = cloneWith({ 'package.json': '{}', '.gemini/settings.json': link('../package.json') });
      assert.match(box.surf(['install', 'gemini', '--project', '--yes']).stderr, /it is a link to "package\.json"/);
      assert.equal(box.status(), '');
    });

    it('leads no learning into an instruction file', () => {
      const box = cloneWith({ 'AGENTS.md': '', '.learnings/LEARNINGS.md': link('../AGENTS.md') });
      const { id } = box.surfJson(['signal', 'hedging', 'It said perhaps.']);
      assert.match(box.surf(['signal', 'log', id]).stderr, /it is a link to "AGENTS\.md"/);
    });
  });
});
