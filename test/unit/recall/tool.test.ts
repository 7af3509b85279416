import assert from 'node:assert/strict';
import { runTool } from '../../../src/actions/tools';
import { workspaceSessions } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

describe('surf_recall', () => {
  let box, session;
  beforeEach(() => {
    box = sandbox().initRepository().enter();
    session = claudeSession(box).turn('Pick a store.', 'We drop Redis, as the host has no volume.');
  });

  const ask = (input) =>
    runTool('surf_recall', input, {
      roots: [box.root],
      isTrusted: true,
      packageFolder: box.base,
      caller: { sessionId: session.id },
      sessions: async (idPrefix) => (await workspaceSessions([box.root], { idPrefix })).views,
    });

  it('leaves out the turn that asks, unless a compaction has taken part of it', async () => {
    session.prompt('Why did we drop Redis, again?').startTool('mcp__context-surf__surf_recall', {});
    const { text } = await ask({ question: 'why did we drop Redis?' });
    assert.match(text, /> We drop Redis, as the host has no volume\./);
    assert.doesNotMatch(text, /again\?/);
    session.compact().startTool('mcp__context-surf__surf_recall', {});
    assert.match((await ask({ question: 'why did we drop Redis?' })).text, /again\?/);
  });

  it('searches the workspace or another session when it is told to', async () => {
    const other = claudeSession(box).turn('Rewrite the mailer.', 'The mailer retries twice.');
    assert.match((await ask({ question: 'mailer' })).text, /No good match/);
    assert.match((await ask({ question: 'mailer', scope: 'workspace' })).text, /retries twice/);
    assert.match((await ask({ question: 'mailer', session: other.id.slice(0, 8) })).text, /retries twice/);
  });

  it('keeps an answer within 4,000 characters, and shortens a long turn from its longest message', async () => {
    const log = Array.from({ length: 2000 }, (_, line) => `Redis refused connection ${line}.`).join('\n');
    session.turn(log, 'The port was wrong.');
    const { length } = (await ask({ question: 'Redis refused' })).text;
    assert.ok(length > 3000 && length <= 4000, String(length));
    const { text } = await ask({ turn: '2' });
    assert.match(text, /connection 0\.[^]*…\nAgent:\n> The port was wrong\.\n\nThe turn was shortened.* --turn 2$/);
  });

  it('refuses a call without a question, or with a turn that is no number', async () => {
    assert.deepEqual(await ask({ turn: 'last' }), { text: 'The turn must be a whole number.', isError: true });
    assert.match((await ask({})).text, /^The question is empty/);
  });
});
