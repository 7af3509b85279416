import assert from 'node:assert/strict';
import { invocationOf } from '../../../src/base/programs';
import { createThread, Misplaced, playTurn, withAppServer } from '../../../src/transfer/app-server';
import { eventually } from '../../support/eventually';
import { fakeProgram, isAlive, STAYS, threadServer } from '../../support/fake-clients';
import { sandbox } from '../../support/sandbox';

/** Like npm's launcher, it is only the parent of the process that matters. Neither leaves when asked. */
const STUBBORN = `
const child = require('node:child_process').spawn(process.execPath, ['-e', '${STAYS}'], { stdio: 'inherit' });
note({ pid: child.pid });
process.on('SIGTERM', () => {});
`;

function serve(main, work, options = {}) {
  const box = sandbox();
  const { path, calls } = fakeProgram(box, 'server', main);
  const create = (server) => createThread(server, { folder: box.root, title: 'Handoff: totals', model: null });
  const server = {
    name: 'The server',
    ...invocationOf(path, ['app-server']),
    cwd: box.root,
    timeout: 100_000,
    ...options,
  };
  const noneIsLeft = () => eventually(() => assert.ok(!calls().some(({ pid }) => pid && isAlive(pid))));
  return { calls, result: withAppServer(server, work ?? create).finally(noneIsLeft) };
}

describe('a thread server', () => {
  it('makes a thread, and reads back its title and pin', async () => {
    const { result, calls } = serve(threadServer());
    const { id, title, pinned, doubts } = await result;
    assert.deepEqual([id, title, pinned, doubts], ['thread-1', 'Handoff: totals', true, []]);
    assert.deepEqual(calls().find(({ method }) => method === 'thread/start').params, {});
  });

  it('doubts what it was told but cannot read back', async () => {
    const facts = await serve(threadServer(`'threadSection/list': undefined, 'thread/name/set': () => ({})`)).result;
    assert.deepEqual([facts.title, facts.pinned], [null, false]);
    assert.match(
      facts.doubts.join(' '),
      /refused threadSection\/list: unknown variant. The title did not read back. The pin/,
    );
  });

  const faults = {
    'cannot serve': [`console.error('error: unrecognized subcommand'); process.exit(2)`, /exit code 2.*unrecognized/],
    'dies, leaving a child': [
      STUBBORN + threadServer(`'thread/start': () => process.exit(3)`),
      /ended \(exit code 3\)\./,
    ],
    'prints nonsense': [`console.log('<html>'); ${STAYS}`, /answered nonsense: "<html>"/],
    'answers without a result': [threadServer(`'thread/start': () => 7`), /thread\/start that makes no sense/],
    'gives an option as an id': [
      threadServer(`'thread/start': () => ({ thread: { id: '--yolo' } })`),
      /makes no sense/,
    ],
    'uses another folder': [
      threadServer(`'thread/start': () => ({ thread: { id: 'a', cwd: '/elsewhere' } })`),
      Misplaced,
    ],
  };
  for (const [name, [main, message]] of Object.entries(faults)) {
    it(`is reported and gone when it ${name}`, () => assert.rejects(serve(main).result, message));
  }

  it('is reported and gone when it hangs', () =>
    assert.rejects(serve(STUBBORN, undefined, { timeout: 300 }).result, /hangs: initialize got no answer/));

  it('is reported when it is missing', () =>
    assert.rejects(serve('', undefined, { program: '/no/such/program' }).result, /cannot be started: no such file/));

  it('is gone when the wait is cancelled', async () => {
    const controller = new AbortController();
    const { result, calls } = serve(STUBBORN + threadServer(`'thread/start': () => {}`), undefined, {
      signal: controller.signal,
    });
    await eventually(() => assert.equal(calls().at(-1).method, 'thread/start'));
    controller.abort();
    await assert.rejects(result, /cancelled/);
  });

  it('is granted nothing during a turn, whose failure is reported', async () => {
    const main = threadServer(`
      'turn/start': () => (send({ id: 2, method: 'item/commandExecution/requestApproval' }), {}),
      answered: () => send({ method: 'turn/completed', params: { threadId: 'a', turn: { error: { message: 'No quota' } } } }),`);
    const { result, calls } = serve(main, (server) => playTurn(server, 'a', 'Go on'));
    await assert.rejects(result, /did not complete: No quota/);
    assert.deepEqual(calls().at(-1), { id: 2, result: { decision: 'decline' } });
  });
});
