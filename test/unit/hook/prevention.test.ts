import assert from 'node:assert/strict';
import { addNote } from '../../../src/anchor/notes';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { answerHook } from '../../support/hook';
import { sandbox } from '../../support/sandbox';

describe('what the hook says to prevent a loss', () => {
  let box, session;
  function fire(event, fields = {}, agent = 'claude-code') {
    const payload = { hook_event_name: event, session_id: session.id, transcript_path: session.file, cwd: box.root };
    return answerHook(JSON.stringify({ ...payload, ...fields }), agent);
  }
  beforeEach(() => {
    box = sandbox().enter();
    session = claudeSession(box).turn('Add refunds. Never touch the migrations.');
  });

  it('tells a new session every pinned rule, once, and a reopened one none', async () => {
    const rules = ['db', 'docs', 'infra', 'vendor', 'build', 'keys'].map((name) => `Never edit ${name}/`);
    for (const rule of rules) assert.equal(box.surf(['rules', 'add', rule]).status, 0);
    assert.equal(await fire('SessionStart', { source: 'resume' }), undefined);
    session = claudeSession(box);
    const { additionalContext } = (await fire('SessionStart', { source: 'startup' })).hookSpecificOutput;
    assert.ok(additionalContext.endsWith(`Active rules: ${rules.join('; ')}.`), additionalContext);
    assert.equal(await fire('SessionStart', { source: 'startup' }), undefined);
  });

  it('gives the summariser the job, rules, decisions and open work as plain text', async () => {
    session.prompt('Go on.').todos({ 'Send the refund mail': 'pending', 'Read the cart': 'completed' });
    session.reply('I chose cents instead of floats, because floats round badly.');
    addNote(await viewOfFile(session.file), 'dead-end', 'The old gateway has no refunds.');
    assert.deepEqual((await fire('PreCompact', { trigger: 'auto' })).split('\n').slice(1), [
      'Task: Add refunds. Never touch the migrations.',
      'Rules: Never touch the migrations.',
      'Decisions: I chose cents instead of floats, because floats round badly.',
      'Dead ends: The old gateway has no refunds.',
      'Open work: Send the refund mail.',
    ]);
  });

  it("warns on the user's screen once, with the slash command", async () => {
    box.surf(['install', 'claude-code', '--yes']);
    session.tokens(145_000).turn('More.');
    assert.equal(await fire('Stop'), undefined);
    session.tokens(165_000).turn('Yet more.');
    const answer = await fire('Stop');
    assert.deepEqual(Object.keys(answer), ['systemMessage']);
    assert.match(answer.systemMessage, /^Context Surf: this session is running thin \(.*\). Type \/surf:handoff /);
    session.compact().tokens(165_000).turn('Still more.');
    for (const event of ['UserPromptSubmit', 'Stop']) assert.equal((await fire(event))?.systemMessage, undefined);
  });
});
