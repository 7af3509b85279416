import assert from 'node:assert/strict';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceInsights } from '../../src/actions/insights';
import { changeTransfer, readTransfers } from '../../src/transfer/journal';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';

const LONG_AGO = { clock: () => Date.now() - 3 * 86_400_000 };

function handOff(box, session) {
  const { status, stderr } = box.surf(['handoff', 'write', '--session', session.id]);
  assert.equal(status, 0, stderr);
}

describe('surf insights', () => {
  it('says that an empty workspace is empty', () => {
    const { status, stdout } = sandbox().surf(['insights']);
    assert.equal(status, 0);
    assert.match(stdout, /^0 sessions in .*\n$/);
  });

  it('says what fills the contexts and how often sessions compact, and keeps no record for it', () => {
    const box = sandbox();
    const secret = ['ghp', 'aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5'].join('_');
    const many = claudeSession(box, LONG_AGO).prompt('Read it all');
    for (let file = 0; file < 30; file++) many.run(`cat src/${file}.js`, 'x'.repeat(1000));
    many.compact('So far.').compact('So far.').reply('Read.');
    const one = claudeSession(box).prompt('Build');
    one.run(`cd app && make TOKEN=${secret}`, 'x'.repeat(9000)).reply('Built.');
    const { stdout } = box.surf(['insights']);
    assert.match(
      stdout,
      /^File reads took the most room .*: 77%\.\n1 of 2 sessions compacted, 1 of them more than once/m,
    );
    assert.match(stdout, new RegExp(`9k {2}make TOKEN=\\[REDACTED.*, in turn 1 of Build \\(${one.id.slice(0, 13)}\\)`));
    assert.equal(existsSync(join(box.home, '.context-surf/records')), false);

    one.run('npm test', 'x'.repeat(40_000));
    const { contexts, compactions } = box.surfJson(['insights']);
    assert.deepEqual(compactions, { total: 2, sessions: 1, repeatedly: 1 });
    assert.deepEqual(contexts.kinds.slice(0, 2), [
      { kind: 'commands', characters: 49_000 },
      { kind: 'reads', characters: 30_000 },
    ]);
  });

  it('sorts every session by its ending, beyond the usual twenty and past an unreadable one', () => {
    const box = sandbox();
    for (let task = 0; task < 22; task++) claudeSession(box, LONG_AGO).turn(`Task ${task}`);
    claudeSession(box, LONG_AGO).tokens(190_000).turn('Too much');
    claudeSession(box, LONG_AGO).prompt('Never answered');
    claudeSession(box).turn('Just now');
    appendFileSync(claudeSession(box).file, 'not a transcript\n'.repeat(5));
    handOff(box, claudeSession(box, LONG_AGO).turn('Passed on'));
    assert.deepEqual(box.surfJson(['insights']).sessions, {
      total: 27,
      finishedCleanly: 22,
      handedOff: 1,
      endedThin: 1,
      stoppedMidTurn: 1,
      live: 1,
      unreadable: 1,
    });
  });

  it('names what lay behind the handoffs, even once the transcript is gone', () => {
    const box = sandbox();
    const session = claudeSession(box, LONG_AGO).prompt('Fix the tests').read('CLAUDE.md');
    for (let run = 0; run < 4; run++) session.run('npm test', '1 failing', 1);
    handOff(box, session.tokens(180_000).reply('They still fail.'));
    box.write('.context-surfing/handoff-by-hand.md', '# Notes\n\nFinish the cart.\n');
    rmSync(session.file);
    assert.deepEqual(box.surfJson(['insights']).handoffs, {
      total: 2,
      recorded: 1,
      exitReasons: [{ name: "the session's context is thin", count: 1 }],
      signals: [{ name: 'the same check keeps failing', count: 1 }],
      missingAnchorFiles: [{ name: 'CLAUDE.md', count: 1 }],
    });
    assert.match(box.surf(['insights']).stdout, /Plans and instruction files that were missing\n +1 {2}CLAUDE\.md/);
  });

  it('counts the transfers that were verified, among those that were started', () => {
    const box = sandbox().enter();
    for (const task of ['Add a cart', 'Add a total']) {
      const { path } = box.surfJson(['handoff', 'write', '--session', claudeSession(box, LONG_AGO).turn(task).id]);
      assert.equal(box.surf(['handoff', 'resume', path, '--copy']).status, 0);
    }
    changeTransfer(box.root, readTransfers(box.root).transfers[0], { state: 'verified' });
    assert.deepEqual(box.surfJson(['insights']).transfers, { started: 2, verified: 1 });
  });

  it('counts the output that was saved', () => {
    const box = sandbox();
    const input = Array.from({ length: 3000 }, (_, index) => `ok ${index + 1} - adds item ${index}\n`).join('');
    const { stdout } = box.surf(['filter', '--command', 'npm test', '--exit-code', '0'], { input });
    assert.equal(box.surfJson(['insights']).output.bytesSaved, input.length - Buffer.byteLength(stdout));
    assert.match(box.surf(['insights']).stdout, /Condensing kept [\d.]+ kB/);
  });

  it('reports progress, and stops when it is cancelled', async () => {
    const box = sandbox().enter();
    for (let task = 0; task < 5; task++) claudeSession(box).turn(`Task ${task}`);
    const scan = async (after) => {
      const [controller, seen] = [new AbortController(), []];
      const onProgress = (done, total) => seen.push(`${done}/${total}`) && after(controller);
      const { name = 'done' } = await workspaceInsights([box.root], { signal: controller.signal, onProgress }).catch(
        (error) => error,
      );
      return [name, seen.at(-1)];
    };
    assert.deepEqual(await scan((controller) => controller.abort()), ['AbortError', '0/5']);
    assert.deepEqual(await scan(() => {}), ['done', '5/5']);
  });
});
