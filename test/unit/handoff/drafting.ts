import { anchorOfRecord } from '../../../src/handoff/draft/anchor';
import { draftParts } from '../../../src/handoff/draft/draft';
import { unknownIdentity } from '../../../src/handoff/model';
import { effectiveOperations, latestRuns } from '../../../src/record/runs';
import { renderEntries } from '../../../src/rules/handoff-entries';
import { sessionFrom } from '../../support/events';

export const FACTS = {
  id: 'test-id',
  created: '2026-01-02T03:04:05Z',
  source: { agent: 'codex', sessionId: '0123456', transcript: '/logs/a.jsonl', cwd: '/shop', turn: 1 },
  host: 'laptop',
  identity: unknownIdentity('/shop', 'a test'),
  chosenModel: null,
  canary: { name: 'Ada', form: 'full', generation: 2 },
};

let calls = 0;
const call = (action, result) => {
  const id = `call-${calls++}`;
  return [{ kind: 'tool-start', id, name: 'Tool', action }, ...(result ? [{ kind: 'tool-end', id, ...result }] : [])];
};

export const prompt = (text) => ({ kind: 'prompt', text });
export const remark = (text) => ({ kind: 'reply', text });
export const reply = (text) => [remark(text), { kind: 'turn-end', outcome: 'done' }];
export const turn = (text, answer = 'Done.') => [prompt(text), reply(answer)];
export const edit = (path) => call({ type: 'edit', paths: [path] }, { outcome: 'ok' });
export const subagent = (task) => call({ type: 'subagent', task }, { outcome: 'ok' });
export const running = (command) => call({ type: 'command', command });
export const run = (command, output = '12 passing', exitCode = 0) =>
  call({ type: 'command', command }, { outcome: exitCode ? 'failed' : 'ok', exitCode, output });

/** The handoff of a session with these events. */
export function draft(events, anchor = {}, additions = {}, review = undefined) {
  const session = sessionFrom({ kind: 'meta', cwd: '/shop' }, events);
  const parts = draftParts(
    {
      session,
      id: FACTS.source.sessionId,
      runs: latestRuns(effectiveOperations(session), session.cwd),
      transcript: FACTS.source.transcript,
      anchor: { ...anchorOfRecord(session, []), ...anchor },
      identity: FACTS.identity,
      healthReasons: [],
      exitReason: 'a test',
      review,
    },
    additions,
  );
  return { facts: FACTS, parts };
}

/** One part of that handoff, as text. */
export const partOf = (name, ...events) => renderEntries(draft(events).parts[name]);
