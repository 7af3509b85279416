import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { CLI, runHook, sandbox } from '../support/sandbox';
import { canMount, pinnedRules, runSandboxed } from '../support/writes';

const OUTBOX = '.context-surfing/outbox';
const NOTE = 'Round half up, as the bank does';

describe('an agent whose sandbox cannot write to the home folder', () => {
  let box, session;
  const run = (...args) => runSandboxed(box, { args: [CLI, ...args] });
  const waiting = () => readdirSync(join(box.root, OUTBOX)).filter((name) => name.endsWith('.entry'));
  function inSandbox(...args) {
    const { status, stdout, stderr } = run(...args, '--json');
    assert.deepEqual([status, stderr], [0, '']);
    return JSON.parse(stdout);
  }

  beforeEach(function () {
    box = sandbox().initRepository();
    if (!canMount(box)) this.skip();
    session = claudeSession(box).prompt('Build the cart.').edit('cart.ts').reply('Done.');
  });

  it('records notes, checkpoints and handoffs, though Context Surf has never run outside it', () => {
    inSandbox('note', 'decision', NOTE);
    inSandbox('anchor', 'task', 'Finish the cart');
    inSandbox('anchor', 'intent', 'A cart that adds up');
    const checkpoint = inSandbox('checkpoint').path;
    const older = inSandbox('handoff', 'write', '--note', 'First try').path;
    const [{ path, replaced }, again] = [inSandbox('handoff', 'write'), inSandbox('handoff', 'write')];
    assert.deepEqual([replaced, again.path], [[older], path]);
    for (const words of [NOTE, 'Finish the cart', 'A cart that adds up'])
      assert.ok(box.read(path).includes(words), words);
    assert.equal(inSandbox('handoff', 'list').handoffs[0].writtenHere, true);
    assert.ok(!existsSync(join(box.home, '.context-surf')));
    assert.equal(box.git('status', '--porcelain'), '');

    assert.equal(box.surfJson(['handoff', 'list']).handoffs[0].writtenHere, true);
    assert.equal(box.surf(['anchor']).stdout.split(NOTE).length, 2);
    assert.deepEqual(waiting(), []);
    box.surf(['handoff', 'write', '--checkpoint', checkpoint]);
    assert.ok(box.surfJson(['handoff', 'list']).handoffs.every(({ writtenHere }) => writtenHere));
  });

  it('has its handoff brought by the hook after a clear', async () => {
    const hook = ({ id, file }, fields) =>
      runHook(box, 'claude-code', { session_id: id, transcript_path: file, cwd: box.root, ...fields });
    await hook(session, { hook_event_name: 'SessionStart', source: 'startup' });
    inSandbox('note', 'decision', NOTE);
    inSandbox('handoff', 'write');
    await hook(session, { hook_event_name: 'SessionEnd', reason: 'clear' });
    const { stdout } = await hook(claudeSession(box), { hook_event_name: 'SessionStart', source: 'clear' });
    assert.ok(stdout.includes(NOTE), stdout);
  });

  it('has each entry counted once, also when it is collected twice', () => {
    inSandbox('note', 'decision', NOTE);
    const [name] = waiting();
    const entry = box.read(join(OUTBOX, name));
    box.surf(['status']);
    box.write(join(OUTBOX, name), entry);
    assert.equal(box.surf(['anchor']).stdout.split(NOTE).length, 2);
  });

  it('leaves nothing that counts in a copy of the folder, or once it is altered', () => {
    inSandbox('note', 'decision', NOTE);
    const [note] = waiting();
    box.write(join(OUTBOX, note), box.read(join(OUTBOX, note)).replace('Round', 'Never round'));
    assert.doesNotMatch(box.surf(['anchor']).stdout, /half up/);

    inSandbox('handoff', 'write');
    const [folder, copy] = [join(box.root, '.context-surfing'), join(box.base, 'copy')];
    cpSync(folder, copy, { recursive: true, preserveTimestamps: true });
    rmSync(folder, { recursive: true });
    renameSync(copy, folder);
    assert.equal(box.surfJson(['handoff', 'list']).handoffs[0].writtenHere, false);
  });

  it('cannot pin a rule, and is told why', () => {
    const { status, stderr } = run('rules', 'add', 'Never touch the migrations');
    assert.equal(status, 1);
    assert.match(stderr, /\.context-surf.*read-only/);
    assert.deepEqual(pinnedRules(box), []);
  });
});
