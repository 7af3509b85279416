import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { HOUR } from '../../../src/base/time';
import { adviceOn } from '../../../src/health/advice';
import { briefCause } from '../../../src/health/causes';
import { recordPresence, recordSuccessor } from '../../../src/health/session-view';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

describe('the advice on a session', () => {
  let box;
  beforeEach(() => (box = sandbox().enter()));

  const begin = (options?) => claudeSession(box, options).turn('Add a cart');
  const keyOf = ({ id }) => `claude-code:${id}`;
  const failFourTimes = (session) => [1, 2, 3, 4].reduce((each) => each.run('npm test', '1 failing', 1), session);
  const anHourAgo = { clock: () => Date.now() - HOUR };

  /** The session; then the headline, the reasons and the next step in a row; the button; and the cause in brief. */
  const CASES = {
    healthy: [() => begin(), /is healthy \| .*10% full.*whole conversation.*no warning sign.*Carry on/, null],
    'fairly full': [
      () => begin().tokens(150_000).turn('More'),
      /is aging: still usable.*75% full, and an agent/,
      'checkpoint',
    ],
    'about to compact': [
      () => begin().tokens(162_000).turn('More'),
      /running thin: .* \| It holds 162,000 tokens, and at about 167,000 Claude Code will compact it.*81% full/,
      'handOffNow',
      'compacts soon',
    ],
    'compacted twice': [
      () => begin().compact().turn('More').compact().tokens(84_000).turn('More'),
      /running thin: .* \| It has been compacted twice, last in turn 2.*\| Room is not the problem: its context is only 42% full/,
      'handOffNow',
      '2 compactions',
    ],
    'stuck on a check': [
      () => failFourTimes(begin().prompt('Test it')),
      /may be going off track.*aging \| In turn 2 .*npm test failed 4 times/,
      'recover',
      'check failing',
    ],
    'with a tripped canary': [
      () => claudeSession(box).turn('Go', 'Julius · t1 · ctx ok').turn('More').turn('More'),
      /running thin: .*a line that says "Julius"\. That canary tripped in turn 3: two replies in a row lacked the line/,
      'handOffNow',
    ],
    'thin and at work': [
      () => {
        const session = begin().tokens(180_000).prompt('Build it');
        session.startTool('Bash', { command: 'npm run build' });
        return session;
      },
      /90% full.*It will wait while a command is running: npm run build\.$/,
      'handOffNow',
    ],
    'at a usage limit': [
      () => begin().prompt('More').usageLimit(),
      /limit resets .*at \d\d:\d\d.*another agent/,
      'handOffNow',
    ],
    'past its usage limit': [
      () =>
        begin(anHourAgo)
          .prompt('More')
          .usageLimit(Date.now() - HOUR / 2),
      /limit has reset \|.*\| Tell the agent to continue\.$/,
      null,
    ],
    'idle and aging': [
      () => begin(anHourAgo).tokens(150_000).turn('More'),
      /is idle, and was aging \|.*75% full.* \| There is nothing to do\.$/,
      null,
    ],
    'cut off': [() => begin(anHourAgo).prompt('More').run('ls'), /middle of a turn.*If you want/, 'handOffNow'],
    ended: [
      () => {
        const session = begin().tokens(180_000).turn('More');
        recordPresence(keyOf(session), true, 2);
        return session;
      },
      /was running thin when it ended.*If you want to go on/,
      'handOffNow',
    ],
    'taken over': [
      () => {
        const session = begin().tokens(180_000).turn('More');
        recordSuccessor(keyOf(session), { turn: 2, agentName: 'Codex' });
        return session;
      },
      /has been handed off \| A fresh Codex session/,
      null,
    ],
    unreadable: [
      () => {
        const session = claudeSession(box);
        appendFileSync(session.file, 'not a transcript\n'.repeat(5));
        return session;
      },
      /cannot be read \| .*\.jsonl/,
      'openTranscript',
    ],
  };

  for (const [name, [make, words, command, brief]] of Object.entries(CASES))
    it(`fits one that is ${name}`, async () => {
      const view = await viewOfFile(make().file);
      const { headline, reasons, todo, action } = adviceOn(view);
      assert.match([headline, ...reasons, todo].join(' | '), words);
      assert.deepEqual([action?.command ?? null, briefCause(view)], [command, brief]);
    });
});
