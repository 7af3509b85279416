import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { recitalOf } from '../../../src/anchor/reminder';
import { parentProcess } from '../../../src/base/programs';
import { draftHandoff, writeHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { recordHost } from '../../../src/transfer/fate';
import { readTransfers } from '../../../src/transfer/journal';
import { claudeSession } from '../../support/claude-session';
import { answerHook } from '../../support/hook';
import { sandbox } from '../../support/sandbox';

export const RULE = 'Never touch the migrations';
const OPEN = 'The refund mail is still to do.';

/** Call it in a `describe`. Each test gets a repository in which to play sessions and their hooks. */
export function workspaceWithHook() {
  const box = {};
  async function fire(session, event, fields = {}) {
    const payload = { hook_event_name: event, session_id: session.id, transcript_path: session.file, cwd: box.root };
    const answer = await answerHook(JSON.stringify({ ...payload, ...fields }), 'claude-code');
    return { agent: answer?.hookSpecificOutput?.additionalContext ?? '', user: answer?.systemMessage ?? '' };
  }
  const ago = (time) => ({ clock: () => Date.now() - time });
  const begun = (task = 'Add refunds', options = {}) =>
    claudeSession(box, options).prompt(`${task}. ${RULE}.`).edit('cart.js');
  const worked = (...args) => begun(...args).reply(OPEN);
  const handOff = async ({ file }) => (await writeHandoff({ view: await viewOfFile(file), root: box.root })).path;
  async function clear(session, next = claudeSession(box)) {
    await fire(session, 'Stop');
    await fire(session, 'SessionEnd', { reason: 'clear' });
    return { next, ...(await fire(next, 'SessionStart', { source: 'clear' })) };
  }
  const ask = (prompt, session = claudeSession(box)) => fire(session, 'UserPromptSubmit', { prompt });
  const inAnotherWindow = ({ id }) =>
    recordHost(`claude-code:${id}`, { process: `${parentProcess().split(':')[0]}:${process.pid}:`, isSure: true });
  const states = () => readTransfers(box.root).transfers.map(({ state }) => state);
  async function assertInherits({ file }) {
    const view = await viewOfFile(file);
    assert.deepEqual([view.title, recitalOf(view)], [`Handoff: Add refunds. ${RULE}.`, `Active rules: ${RULE}.`]);
    assert.match((await draftHandoff({ view, root: box.root })).text, new RegExp(`Task: .Add refunds[^]*> ${RULE}`));
  }

  beforeEach(() => Object.assign(box, sandbox().initRepository().enter()));
  afterEach(() => {
    const log = join(box.home, '.context-surf/surf.log');
    assert.equal(existsSync(log) && box.read(log), false);
  });

  return { box, fire, ago, begun, worked, handOff, clear, ask, inAnotherWindow, states, assertInherits };
}
