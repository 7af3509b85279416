import assert from 'node:assert/strict';
import { changeTransfer } from '../../src/transfer/journal';
import { claudeReplying, threadServer } from '../support/fake-clients';
import { sandbox } from '../support/sandbox';
import { workspace } from '../support/transfer-workspace';

describe('archiving the source', () => {
  /** A handoff that names a Codex thread as its source. */
  function fromCodex(box) {
    const file = box.handOff();
    return box.write(file, box.read(file).replace('"agent":"claude-code"', '"agent":"codex"'));
  }
  const methodsOf = (program) => program.calls().map(({ method }) => method);

  it('needs a verified destination, its visibility or a waiver, and a read-back', () => {
    const box = workspace();
    const file = fromCodex(box);
    const archive = (...more) => box.surf(['handoff', 'archive-source', file, ...more]).stdout;
    const codex = box.install('codex', threadServer());
    box.install('claude', claudeReplying('HANDOFF REGRESSION'));
    box.resume(file);
    assert.match(archive('--waive-visibility'), /^CHECKPOINTED/);
    box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    box.resume(file);
    assert.match(archive(), /STILL_ACTIVE\n.*VISIBILITY UNVERIFIED[^]*unfinished Goal.* may resume[^]*codex archive/);
    assert.ok(!methodsOf(codex).includes('thread/archive'));

    box.install('codex', threadServer(`'thread/archive': () => ({})`));
    assert.match(archive('--waive-visibility'), /STILL_ACTIVE\n.*did not read back/);
    box.install('codex', threadServer());
    assert.match(archive('--waive-visibility'), /^SOURCE_ARCHIVED_CONFIRMED/);
    assert.ok(!methodsOf(codex).some((method) => method === 'thread/goal/set' || method === 'thread/resume'));
  });

  it('is tried after the arrival under the standing preference, which waives nothing', () => {
    const box = workspace();
    box.configure({ 'contextSurf.handoff.archiveSource': true });
    box.install('codex', threadServer());
    box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    assert.match(
      box.resume(fromCodex(box)).stdout,
      /Goal status was active[^]*STILL_ACTIVE. HANDOFF MOBILE VISIBILITY/,
    );
  });

  /** A verified transfer from a Codex source, whose server has `changes`. */
  function arrived(changes, box = workspace()) {
    const file = fromCodex(box);
    const codex = box.install('codex', threadServer(changes));
    box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    const archive = () => box.surf(['handoff', 'archive-source', file, '--waive-visibility']);
    return { box, file, codex, archive, resumed: box.resume(file) };
  }
  const LOCKED = `'thread/archive': () => { throw new Error('already has an active writer'); },`;

  it('succeeds for an archived source without the backup, and keeps that result when the server breaks', () => {
    const { box, file, archive } = arrived(
      `'thread/list': (filter) => ({ data: [{ id: filter.includedThreadIds[0] }] })`,
    );
    box.surf(['handoff', 'remove-backup', file]);
    assert.equal(archive().stdout, 'SOURCE_ARCHIVED_CONFIRMED\n');
    box.install('codex', 'process.exit(3)');
    assert.match(archive().stderr, /exit code 3/);
    assert.equal(box.transfers()[0].archival.lifecycle, 'SOURCE_ARCHIVED_CONFIRMED');
  });

  it('goes by what the server knows, not by what the machine was called', () => {
    const { box, archive } = arrived(`'thread/read': undefined`);
    assert.match(archive().stdout, /STILL_ACTIVE\n.*does not know the source thread/);
    const [transfer] = box.enter().transfers();
    changeTransfer(box.root, transfer, { source: { ...transfer.source, hostName: 'its-name-on-another-network' } });
    box.install('codex', threadServer());
    assert.equal(archive().status, 0);
  });

  it('warns of a Goal that is unfinished, and of no other', () => {
    const { box, archive, resumed } = arrived(LOCKED);
    assert.match(resumed.stderr, /unfinished Goal \(active\)/);
    for (const [status, shown] of [
      ['paused', 'paused'],
      ['usageLimited', 'blocked'],
      ['complete', undefined],
    ]) {
      box.install('codex', threadServer(`${LOCKED} 'thread/goal/get': () => ({ goal: { status: '${status}' } })`));
      assert.equal(/unfinished Goal \W?(\w+)/.exec(archive().stdout)?.[1], shown);
    }
  });

  it("asks a locked thread's owner only while the thread's present file shows it at rest", () => {
    const { box, codex, archive } = arrived(LOCKED);
    const timesAsked = (path) => {
      box.install(
        'codex',
        threadServer(
          `${LOCKED} 'thread/read': ({ threadId }) => ({ thread: { id: threadId, path: ${JSON.stringify(path)} } })`,
        ),
      );
      assert.equal(archive().status, 1);
      return codex.calls().filter(({ args }) => args?.[0] === 'archive').length;
    };
    assert.equal(timesAsked('/no/such/file'), 0);
    assert.equal(timesAsked(box.source.file), 1);
    box.source.prompt('Think it over');
    assert.equal(timesAsked(box.source.file), 1);
  });

  it('prints its decisions, and refuses a contradictory call', () => {
    const box = sandbox();
    const verified = ['--goal-status', 'active', '--destination-verified'];
    const plan = box.surfJson(['archive-plan', ...verified]);
    assert.deepEqual([plan.archive, plan.goal_auto_resume_risk, plan.blockers.length], [false, true, 7]);
    assert.equal(box.surfJson(['archive-result', ...verified, '--failure', 'locked']).failure, 'locked');
    assert.equal(box.surf(['archive-plan', ...verified, '--destination-regression']).status, 2);
  });
});
