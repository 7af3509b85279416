import assert from 'node:assert/strict';
import fs, { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mock } from 'node:test';
import { readJournal, sessionJournal } from '../../../src/base/journal';
import { asksForContent } from '../../../src/output/answers';
import { condenseOutput, condenseStream } from '../../../src/output/deliver';
import { bytesSaved } from '../../../src/output/raw-log';
import { sandbox } from '../../support/sandbox';
import { noise } from '../secrets/samples';
import { passingTests, times } from './samples';
import { assertMode, symlink } from '../../support/system';

const OUTPUT = `${passingTests(200)}\n200 passed\n`;
const SUCCESS = { exitCode: 0 };
const logOf = (text) => /^FULL: {4}(.*)\n$/m.exec(text)[1];

describe('condensing for a hook', () => {
  let box, job;
  beforeEach(() => {
    box = sandbox().enter();
    job = { command: 'npm test', root: box.root, filter: 'blocks', journal: sessionJournal('agent:one') };
  });
  afterEach(() => mock.restoreAll());

  it('saves a private raw log that git ignores, and counts the saving', () => {
    box.initRepository();
    const text = condenseOutput(job, OUTPUT, SUCCESS);
    assert.equal(dirname(logOf(text)), join(box.root, '.context-surfing/output'));
    assert.equal(readFileSync(logOf(text), 'utf8'), OUTPUT);
    assertMode(logOf(text), 0o600);
    assert.equal(box.git('status', '--porcelain'), '');
    assert.equal(bytesSaved(readJournal(job.journal)), Buffer.byteLength(OUTPUT) - Buffer.byteLength(text));
  });

  it('passes short output, content, data and what is already condensed, and writes nothing', () => {
    const rows = times(200, (id) => JSON.stringify({ id, error: 'none' }));
    const answer = times(80, (index) => `${noise(10 + index, 'ghijklmnop')} is here`);
    const condensed = `COMMAND: make\nSTATUS:  exit 0 — success\n${OUTPUT}FULL:    /a.log\n`;
    const cases = [
      ['npm test', '1 passed'],
      ['cat out.log', OUTPUT],
      ['tool', rows],
      ['tool', `[${rows.replaceAll('\n', ',\n')}]`],
      ['tool', answer],
      ['make', condensed],
    ];
    for (const [command, output] of cases)
      assert.equal(condenseOutput({ ...job, command }, output, SUCCESS), undefined);
    assert.deepEqual(readdirSync(box.root), []);
  });

  it('condenses the log of a lookup that failed, but never what a known reader printed', () => {
    const log = `${times(200, (index) => `Downloading part ${index}`)}\nError: no such package\n`;
    const listing = `${times(200, (index) => `package-${index} 1.0`)}\nError: one is broken\n`;
    const condensed = (command, output, exitCode) => condenseOutput({ ...job, command }, output, { exitCode });
    for (const command of ['tool show cart', 'tool install --json', 'git status && git commit -m x']) {
      assert.match(condensed(command, log, 1), /ERRORS:\n.*\n {2}Error: no such package/);
      assert.equal(condensed(command, log, 0), undefined);
      assert.equal(condensed(command, listing, 1), undefined);
    }
    assert.equal(condensed('cd logs && cat a.log b.log', log, 1), undefined);
  });

  it('passes source code from an unknown program, and condenses the varied lines of an install', () => {
    const name = (index) => noise(12 + index, 'ghijklmnop');
    const source = times(60, (index) => `if (${name(index)}) {\n  go();\n}`);
    for (const command of ['unpack a.js', 'go build && ./unpack a.js'])
      assert.equal(condenseOutput({ ...job, command }, source, SUCCESS), undefined);
    const installed = times(100, (index) => `Using ${name(index)}`);
    assert.match(condenseOutput({ ...job, command: 'bundle install' }, installed, SUCCESS), /^COMMAND/);
  });

  it('shows a failure in unknown words behind exit 0', () => {
    const steps = times(2000, (index) => `copied part ${index}, 0 failed`);
    const text = condenseOutput(job, `${steps}\nupload of cart.js was refused\n${steps}\n`, SUCCESS);
    assert.match(text, /upload of cart.js was refused/);
    assert.doesNotMatch(text, /part 50,/);
  });

  it('keeps the newest 40 logs, and no file of the user is removed', () => {
    box.write('.context-surfing/output/notes.log', 'mine');
    const logs = Array.from({ length: 43 }, () => logOf(condenseOutput(job, OUTPUT, SUCCESS)));
    assert.equal(readdirSync(dirname(logs[0])).filter((name) => name.endsWith('.log')).length, 41);
    assert.equal(box.read(logs.at(-1)), OUTPUT);
    assert.equal(box.read('.context-surfing/output/notes.log'), 'mine');
  });

  it('uses our home when the folder leads out of the workspace, and gives up when that fails too', () => {
    symlink(box.home, join(box.root, '.context-surfing'));
    const folder = dirname(logOf(condenseOutput(job, OUTPUT, SUCCESS)));
    assert.equal(folder, join(box.home, '.context-surf/output'));
    fs.rmSync(folder, { recursive: true });
    box.write(folder, 'a file');
    assert.equal(condenseOutput(job, OUTPUT, SUCCESS), undefined);
  });

  it('gives back every byte of a stream when the disk fills halfway', async () => {
    const parts = Array.from({ length: 30 }, (_, index) => Buffer.from(`part ${index}\n`.repeat(10_000)));
    async function* chunks() {
      for (const bytes of parts) {
        if (bytes === parts[20]) mock.method(fs, 'writeSync', () => assert.fail('the disk is full'), { times: 1 });
        yield { stream: 'stdout', bytes };
      }
    }
    const [printed, faults] = [[], []];
    const output = { chunks: chunks(), ending: async () => SUCCESS, onFault: (error) => faults.push(error.message) };
    for await (const { bytes } of condenseStream(job, output)) printed.push(bytes);
    assert.deepEqual(faults, ['the disk is full']);
    assert.ok(Buffer.concat(printed).equals(Buffer.concat(parts)));
  });
});

describe('asksForContent', () => {
  it('knows commands that print what was asked for', () => {
    const commands = [
      'cat a',
      'cd x && git -C y diff | head -50',
      'rg "a|b" src 2>/dev/null',
      `bash -lc 'sed -n 1,9p a'`,
      'tool --help',
      'tracker --readonly show 12',
      'tracker ready --json | jq .',
      'find . | xargs grep x',
      'tmux capture-pane -p | tail -80',
      'cat a.json | python3 -m json.tool | tee b.json',
      'grep -l x * | while read f; do echo $f; done',
      './gen.sh; cat out',
      'for f in *; do cat $f; done',
    ];
    assert.deepEqual(
      commands.filter((command) => asksForContent(command) === 'no'),
      [],
    );
  });

  it('does not take a filter, a write or a test for one', () => {
    const commands = [
      './deploy.sh 2>&1 | tail -50',
      'cat a | python load.py',
      'go get ./...',
      'gh run view 12 --log-failed',
      'git status && npm test',
      'cat > a <<EOF\nx\nEOF',
      'sed -i s/a/b/ f && ./run',
      'git commit -m "cat; ls"',
      '',
    ];
    assert.deepEqual(
      commands.filter((command) => asksForContent(command) !== 'no'),
      [],
    );
  });
});
