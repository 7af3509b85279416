import assert from 'node:assert/strict';
import { join } from 'node:path';
import { journalPath } from '../../../src/base/journal';
import { saveUserSettings } from '../../../src/base/settings';
import { writeHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { handoffReceivedBy, readTransfers, takeSourceWarning, transferJournal } from '../../../src/transfer/journal';
import { startTransfer } from '../../../src/transfer/start';
import { claudeSession } from '../../support/claude-session';
import { fakeProgram, threadServer } from '../../support/fake-clients';
import { sandbox } from '../../support/sandbox';
import { IS_WINDOWS } from '../../support/system';

const THREAD = { agent: 'codex', way: 'thread' };

async function writtenHandoff() {
  const box = sandbox().initRepository().enter();
  const source = claudeSession(box).turn('Add cart totals');
  const { id, path: file } = await writeHandoff({ view: await viewOfFile(source.file), root: box.root });
  saveUserSettings({ 'agents.programs': { codex: join(box.home, 'bin/codex') } });
  const start = (route, reach) => startTransfer({ file, cwd: box.root, route, reach, isInteractive: true });
  return { box, source, id, start };
}

/** On Windows the program is Node, and the fake's script comes first. */
const argsOf = ({ client }) => client.args.slice(IS_WINDOWS ? 1 : 0);

describe('starting a transfer for a terminal or a view', () => {
  it('can be tried again after its server has died', async () => {
    const { box, start } = await writtenHandoff();
    fakeProgram(box, 'codex', 'process.exit(1)');
    await assert.rejects(start(THREAD), /codex app-server ended.*the handoff is still pending/);
    fakeProgram(box, 'codex', threadServer());
    assert.deepEqual(argsOf(await start(THREAD)).slice(0, 2), ['resume', 'thread-1']);
    assert.deepEqual(
      readTransfers(box.root).transfers.map(({ state }) => state),
      ['failed', 'starting'],
    );
  });

  it('asks nothing of a server that is too old, and can still start a plain session', async () => {
    const { box, start } = await writtenHandoff();
    const codex = fakeProgram(
      box,
      'codex',
      threadServer(`initialize: () => ({ userAgent: 'context-surf/0.99.0 (Linux)' })`),
    );
    await assert.rejects(start(THREAD), /is version 0\.99\.0, and threads need 0\.171\.0 or later.*still pending/);
    assert.deepEqual(
      codex.calls().flatMap(({ method }) => method ?? []),
      ['initialize'],
    );
    const plain = await start({ agent: 'codex', way: 'terminal' });
    assert.deepEqual(argsOf(plain), [plain.seed.prompt]);
  });

  it('names both places when a view or a server would use another folder', async () => {
    const { box, start } = await writtenHandoff();
    fakeProgram(box, 'codex', threadServer(`'thread/start': () => ({ thread: { id: 'a', cwd: '/elsewhere' } })`));
    for (const refused of [await start({ agent: 'copilot-chat', way: 'chat' }, ['/elsewhere']), await start(THREAD)]) {
      assert.deepEqual(
        [refused.outcome, refused.wanted, refused.available],
        ['incompatible', box.root, ['/elsewhere']],
      );
    }
  });

  it("leaves a newer version's records alone", async () => {
    const { box, start } = await writtenHandoff();
    const journal = box.write(journalPath(transferJournal(box.root)), '{"v":2}\n');
    await assert.rejects(start({ way: 'copy' }), /newer version/);
    assert.equal(box.read(journal), '{"v":2}\n');
  });

  it('lets a hook know the destination, and warn the source once', async () => {
    const { box, source, id, start } = await writtenHandoff();
    fakeProgram(box, 'codex', threadServer());
    await start(THREAD);
    assert.equal(handoffReceivedBy(box.root, { key: 'codex:thread-1' }), id);
    assert.equal(handoffReceivedBy(box.root, { key: 'codex:thread-2' }, { SURF_HANDOFF_ID: id }), undefined);
    claudeSession(box, { id: source.id, clock: () => Date.now() + 1000 }).edit('cart.js');
    const view = await viewOfFile(source.file);
    assert.match(takeSourceWarning(box.root, view), /cart\.js/);
    assert.equal(takeSourceWarning(box.root, view), undefined);
  });
});
