import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readJournal, sessionJournal, workspaceJournal } from '../../src/base/journal';
import { bytesSaved } from '../../src/output/raw-log';
import { sessionKey } from '../../src/record/read-session';
import { eventually } from '../support/eventually';
import { sandbox } from '../support/sandbox';
import { IS_WINDOWS, skipOnWindows } from '../support/system';

const node = (script, ...args) => ['run', '--', process.execPath, '-e', script, '--', ...args];
const NOISY = `process.stdout.write('✓ one more test\\n'.repeat(500)); console.error('Error: no tax'); process.exitCode = 3;`;

describe('surf run', () => {
  it('condenses both streams and passes the exit code through', () => {
    const { status, stdout } = sandbox().surf(node(NOISY));
    assert.equal(status, 3);
    assert.match(stdout, /^STATUS: {2}exit 3 — failed\n[^]*^ {2}Error: no tax$[^]*^FULL: {4}\S+\n$/m);
  });

  it('keeps arguments as arguments, and short output on its own stream', () => {
    const args = ['two words', '$(touch x); *', '--help', ''];
    const script = `console.log(JSON.stringify(process.argv.slice(1))); process.stderr.write(fs.readFileSync(0))`;
    assert.deepEqual(sandbox().surf(node(script, ...args), { input: 'typed' }), {
      status: 0,
      stdout: `${JSON.stringify(args)}\n`,
      stderr: 'typed',
    });
  });

  it('lets a script write to /dev/stderr, and leaves content alone', () => {
    skipOnWindows(); // It has no /dev/stderr.
    const box = sandbox();
    assert.deepEqual(box.surf(['run', '--', 'sh', '-c', 'echo hi > /dev/stderr']), {
      status: 0,
      stdout: '',
      stderr: 'hi\n',
    });
    box.write('a.log', 'Error: again\n'.repeat(900));
    assert.equal(box.surf(['run', '--', 'cat', 'a.log']).stdout, box.read('a.log'));
  });

  it('exits 127 for a missing program, 126 for one that cannot run, and 2 without one', () => {
    const box = sandbox();
    const missing = box.surf(['run', '--', 'no-such-program']);
    assert.deepEqual([missing.status, missing.stderr], [127, 'surf: Cannot run no-such-program: command not found.\n']);
    // On Windows only a name with a program's extension is looked at.
    assert.equal(box.surf(['run', '--', box.root]).status, IS_WINDOWS ? 127 : 126);
    assert.equal(box.surf(['run']).status, 2);
  });

  it('passes a signal on, prints what came before it, and ends by it', async () => {
    skipOnWindows(); // It has no signals to pass on.
    const box = sandbox();
    const child = box.startSurf(
      node(`fs.writeSync(1, 'step\\n'.repeat(900)); fs.writeFileSync('ready', ''); process.stdin.resume()`),
    );
    let printed = '';
    child.stdout.on('data', (bytes) => (printed += bytes));
    const closed = once(child, 'close');
    await eventually(() => box.read('ready')).finally(() => child.kill('SIGTERM'));
    assert.deepEqual(await closed, [null, 'SIGTERM']);
    assert.match(printed, /exit 143 — stopped by SIGTERM/);
  });

  it('does not wait for a process that the program left running', () => {
    const script = `const left = child_process.spawn(process.execPath, ['-e', 'setTimeout(() => {}, 6e5)'], { stdio: 'inherit', detached: ${IS_WINDOWS} }); left.unref(); console.log(String(left.pid))`;
    const { status, stdout, stderr } = sandbox().surf(node(script));
    assert.match(stdout, /^\d+\n$/);
    process.kill(Number(stdout));
    assert.equal(status, 0);
    assert.match(stderr, /left a process running/);
  });

  it('gives the original output and exit code when no log can be saved', () => {
    const box = sandbox();
    box.write('.context-surfing', 'a file');
    const { status, stdout, stderr } = box.surf(node(NOISY), { env: { SURF_HOME: box.write('taken', '') } });
    assert.deepEqual([status, stdout], [3, '✓ one more test\n'.repeat(500)]);
    assert.match(stderr, /not condensed[^]*Error: no tax/);
  });

  it("counts the saving for the agent's session, else for the workspace", () => {
    const box = sandbox().enter();
    const journals = [sessionJournal(sessionKey('codex', 'thread-1')), workspaceJournal(box.root)];
    const counted = () => journals.map((journal) => bytesSaved(readJournal(journal)) > 0);
    box.surf(node(NOISY), { env: { CODEX_THREAD_ID: 'thread-1' } });
    assert.deepEqual(counted(), [true, false]);
    box.surf(node(NOISY));
    assert.deepEqual(counted(), [true, true]);
  });
});
