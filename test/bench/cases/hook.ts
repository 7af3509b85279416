import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../support/sandbox';
import { gemini } from '../inputs/gemini';
import { MB, writeTranscript } from '../inputs/transcript';
import { BARE_NODE, forgetReadings, race, timeNode, timeStatus } from '../measure';
import { limitRow, ms } from '../table';
import { warmRows } from './warm';

const EVENTS = {
  'claude-code': { call: 'PostToolUse', prompt: 'UserPromptSubmit' },
  gemini: { call: 'AfterTool', prompt: 'BeforeAgent' },
};
const DETAILS = {
  call: { tool_name: 'Read', tool_input: { file_path: 'README.md' }, tool_response: {} },
  prompt: { prompt: 'Now add the totals.' },
};

function timeHook(box, agent, { id, file }, change) {
  const payload = { session_id: id, transcript_path: file, cwd: box.root, hook_event_name: EVENTS[agent][change] };
  const input = JSON.stringify({ ...payload, ...DETAILS[change] });
  return timeNode(box, [join(PROJECT, 'dist/hook/main.js'), agent], { input });
}

function warmHookRows(box, agent, session, work) {
  timeStatus(box, session.file);
  return warmRows(box, session, work, 1.6, (change) => timeHook(box, agent, session, change));
}

export function hook(box) {
  box.initRepository();
  const session = writeTranscript(box, 100 * MB);
  const { first, bare } = race(3, {
    first: () => (forgetReadings(box), timeHook(box, 'claude-code', session, 'prompt')),
    bare: () => timeNode(box, BARE_NODE),
  });
  const rows = [
    limitRow('First hook call, 100 MB', ms, first.ms, ['`node -e 0`', bare.ms], 1000),
    ...warmHookRows(box, 'claude-code', session, 'Hook call, 100 MB, read before, Claude Code'),
    ...warmHookRows(box, 'gemini', writeTranscript(box, 100 * MB, { writer: gemini }), 'The same, Gemini CLI'),
  ];
  // A hook that fails is silent, and fast.
  assert.ok(!existsSync(join(box.home, '.context-surf/surf.log')), 'The hook logged a fault.');
  return rows;
}
