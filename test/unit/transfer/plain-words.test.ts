import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { saveUserSettings } from '../../../src/base/settings';
import { consumeHandoff } from '../../../src/handoff/folder';
import { writeHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { archiveSource } from '../../../src/transfer/archive';
import { judgeTransfer } from '../../../src/transfer/handshake';
import { changeTransfer } from '../../../src/transfer/journal';
import { canArchive, inPlainWords, resultOf, storyOf, warningsOf } from '../../../src/transfer/plain-words';
import { cancelTransfer } from '../../../src/transfer/settle';
import { startTransfer } from '../../../src/transfer/start';
import { CANCELLED, GOAL_STATUSES } from '../../../src/transfer/transfer';
import { claudeSession } from '../../support/claude-session';
import { fakeProgram, threadServer } from '../../support/fake-clients';
import { assertPlain } from '../../support/jargon';
import { PROJECT, sandbox } from '../../support/sandbox';

const STARTED = {
  agent: 'claude-code',
  source: { agent: 'claude-code' },
  way: 'terminal',
  state: 'started',
  reason: null,
  startedAt: 0,
  owner: null,
  ending: null,
  differences: [],
  sentinelRun: null,
  archival: null,
};
const LATE = 86_400_000;

function judged(facts, session, arrival = {}) {
  const transfer = { ...STARTED, ...facts, sentinelRun: arrival.sentinelRun ?? null };
  return { ...transfer, ...judgeTransfer(transfer, session && { session, arrival }, LATE) };
}
const told = (transfer) => `${resultOf(transfer)}: ${storyOf(transfer, '"Cart"').join(' ')}`;

describe("the editor's words for a transfer", () => {
  it('hold no status word or term, however it ends', () => {
    const endings = [null, { isFault: true, cause: CANCELLED }, { isFault: false, cause: 'Codex ended.' }];
    const sessions = ['working', 'done', 'interrupted', 'closed', 'failed'].flatMap((activity) =>
      [1, 9].flatMap((turns) => [0, LATE].map((lastActivityAt) => ({ activity, turns, lastActivityAt, running: [] }))),
    );
    const verdicts = [
      undefined,
      { verified: true },
      { verified: false, detail: '' },
      { verified: false, detail: 'no' },
    ];
    const states = new Set();
    for (const ending of endings)
      for (const session of [undefined, ...sessions])
        for (const verdict of verdicts)
          for (const sentinelRun of ['none', 'ran', 'failed', 'not-run'])
            for (const facts of [
              { differences: null },
              { differences: ['branch: was a, is b'] },
              { state: 'copied' },
            ]) {
              const transfer = judged({ ending, ...facts }, session, { verdict, sentinelRun });
              states.add(transfer.state);
              assertPlain(told(transfer));
            }
    assert.deepEqual([...states].sort(), ['arrived', 'copied', 'failed', 'regression', 'silent', 'verified']);
    for (const goalStatus of GOAL_STATUSES)
      assertPlain(warningsOf({ ...STARTED, goalStatus, thread: { doubts: ['No pin.'] } }).join(' '));
  });

  it('say what happened and to which session, and quote the agent as it spoke', () => {
    const done = { activity: 'done', turns: 1 };
    assert.equal(
      told(judged({}, done, { verdict: { verified: true }, sentinelRun: 'ran' })),
      'Taken over: A fresh Claude Code session checked the handoff of "Cart" and took over. Go on there, and close the old session.',
    );
    assert.equal(
      told(judged({}, done, { verdict: { verified: false, detail: 'The source map is gone. So is a.ts.' } })),
      'Workspace differs: The fresh Claude Code session could not take over "Cart": the workspace no longer matches the handoff. It said: “The source map is gone. So is a.ts”.',
    );
    assert.match(told(judged({}, done, { verdict: { verified: true }, sentinelRun: 'failed' })), /^Check failed: /);
    assert.match(told({ ...STARTED, way: 'hook', state: 'copied' }), /^Needs a prompt: .*cleared session/);
    const commit = 'There is 1 new commit: 8834639 "Read the source of the packet".';
    assert.equal(inPlainWords(commit), commit);
  });

  it('offer archiving only for an agent that has it', () => {
    const verified = (agent, archival = null) => ({ ...STARTED, state: 'verified', source: { agent }, archival });
    const tried = { lifecycle: 'HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE', notes: ['It has no archive API.'] };
    assert.deepEqual(
      [verified('codex'), verified('codex', { lifecycle: 'SOURCE_ARCHIVED_CONFIRMED' }), verified('gemini')].map(
        canArchive,
      ),
      [true, false, false],
    );
    assert.doesNotMatch(told(verified('claude-code', tried)), /archiv/i);
  });

  it('hold none in what stops a start, or an archiving', async () => {
    const box = sandbox().initRepository().enter();
    const { root } = box;
    const session = claudeSession(box).turn('Add cart totals');
    const { path: file } = await writeHandoff({ view: await viewOfFile(session.file), root });
    saveUserSettings({ 'agents.programs': { codex: join(box.home, 'bin/codex') } });
    const start = (more) =>
      startTransfer({ file, cwd: root, route: { agent: 'codex', way: 'thread' }, isInteractive: true, ...more });
    const said = [(await start({ reach: [] })).message];
    const refuse = (call) => assert.rejects(call, ({ message }) => said.push(message) > 0);
    await refuse(cancelTransfer(root, file));
    fakeProgram(box, 'codex', 'process.exit(1)');
    await refuse(start());
    fakeProgram(box, 'codex', threadServer(`'thread/archive': () => ({})`));
    session.turn('Now the tax');
    said.push(...(await start()).moved);
    const { transfer } = await start({ accepts: 'changes' });
    await refuse(start());
    changeTransfer(root, transfer, { state: 'verified', source: { ...transfer.source, agent: 'codex' }, thread: null });
    for (const waiveVisibility of [false, true])
      said.push(...(await archiveSource({ root, file, isRequested: true, waiveVisibility })).notes);
    consumeHandoff(file);
    await refuse(start());
    assert.match(said.join('\n'), /COMPATIBLE[^]*more turn[^]*already started[^]*VISIBILITY[^]*Goal[^]*is consumed/);
    for (const text of said) assertPlain(inPlainWords(text).replaceAll(root, ''));
  });

  it("hold none in the editor's own sentences", () => {
    const editor = join(PROJECT, 'src/surfaces/editor');
    const files = ['handoffs', 'transfer'].flatMap((folder) =>
      readdirSync(join(editor, folder))
        .filter((name) => name.endsWith('.ts'))
        .map((name) => join(editor, folder, name)),
    );
    const sentences = [];
    function collect(node) {
      // Names of jobs, states and actions have no capital, and no space at an end.
      if ((ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) && /^[A-Z]\w* |^ | $|\.$/.test(node.text))
        sentences.push(node.text);
      ts.forEachChild(node, collect);
    }
    for (const file of [...files, join(editor, 'connect.ts')])
      collect(ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest));
    assert.ok(sentences.includes('Start a fresh session with it'));
    sentences.forEach(assertPlain);
  });
});
