import { startFold } from '../../src/record/fold';
import { emptyState } from '../../src/record/fold-state';
import { emptyHistory } from '../../src/record/history';
import { suggestedRules } from '../../src/record/stored-record';

let calls = 0;

export const prompt = (text = 'Go on.') => ({ kind: 'prompt', text });
export const reply = (text) => ({ kind: 'reply', text });
export const end = (outcome = 'done') => ({ kind: 'turn-end', outcome });
export const usage = (tokens, limit = undefined) => ({ kind: 'usage', tokens, limit });
export const turn = (text, asked = undefined) => [prompt(asked), reply(text), end()];

export function call(action, result = {}) {
  const id = `call-${calls++}`;
  return [
    { kind: 'tool-start', id, name: action.type, action },
    { kind: 'tool-end', id, outcome: 'ok', ...result },
  ];
}
export const run = (command, exitCode = 0, output = '') =>
  call({ type: 'command', command }, { outcome: exitCode ? 'failed' : 'ok', exitCode, output });
export const edit = (path, result = {}) => call({ type: 'edit', paths: [path] }, result);
export const read = (path) => call({ type: 'read', path });

/** A fold that keeps the history too. */
export const startRecord = () => startFold(emptyState(emptyHistory()));

export function recordFrom(fold) {
  const { session, history } = fold.save();
  return { ...session, ...history, rules: suggestedRules(history.userWords) };
}

/** The record that these events, in any nesting, fold into. */
export function sessionFrom(...events) {
  const fold = startRecord();
  events.flat(Infinity).forEach(fold.apply);
  return recordFrom(fold);
}
