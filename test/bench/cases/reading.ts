// Reading one large session: in the hook, from its tail, and whole.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { HOOK } from '../../support/sandbox';
import { claudeCode } from '../inputs/claude-code';
import { codex, gemini } from '../inputs/other-agents';
import { sceneOf } from '../inputs/scene';
import { MB, WRITERS, writeTranscript } from '../inputs/transcript';
import {
  againstNode,
  forgetReadings,
  limitRow,
  mb,
  ms,
  race,
  ratioRow,
  REPORT_USAGE,
  surf,
  timeBareNode,
  timeLoop,
  timeNode,
  timeStatus,
} from '../measure';

const HOOK_EVENTS = {
  'claude-code': { call: 'PostToolUse', prompt: 'UserPromptSubmit' },
  gemini: { call: 'AfterTool', prompt: 'BeforeAgent' },
};
const HOOK_DETAILS = {
  call: { tool_name: 'Read', tool_input: { file_path: 'README.md' }, tool_response: {} },
  prompt: { prompt: 'Now add the totals.' },
};
/** Rounds that fill the code cache. */
const WARM_UPS = 3;
const WARM_ROUNDS = 21;

/** About one call in ten is a full one, which the median hides. */
export function hook(box) {
  box.initRepository();
  const session = writeTranscript(box, 100 * MB);
  const { first, bare } = race(3, {
    first: () => (forgetReadings(box), timeHook(box, 'claude-code', session, 'prompt', /^(?:\{.*\}\n?)?$/)),
    bare: () => timeBareNode(box),
  });
  const rows = [
    ...warmHookRows(box, 'claude-code', session, 'Hook call, 100 MB, Claude Code'),
    ...warmHookRows(box, 'gemini', writeTranscript(box, 100 * MB, { writer: gemini }), 'Hook call, 100 MB, Gemini CLI'),
    limitRow('First hook call on a transcript never seen before', ms, first.ms, againstNode(bare), 1000),
  ];
  // A hook that fails is silent, and fast.
  assert.ok(!existsSync(join(box.home, '.context-surf/surf.log')), 'The hook logged a fault.');
  return rows;
}

function warmHookRows(box, agent, session, work) {
  timeStatus(box, session);
  // The first health check needs the record, which the hook would make over several calls.
  assert.equal(box.surf(['rules', '--transcript', session.file]).status, 0);
  return warmRows(box, session, work, 1.4, (change) => {
    // The hook speaks only when the count of compactions is news, and with the reminder.
    const speech = `.*(?:Compactions: ${session.compactions}\\b|Context Surf reminder).*\\n?`;
    return timeHook(box, agent, session, change, new RegExp(`^(?:${speech})?$`));
  });
}

function timeHook(box, agent, { id, file }, change, expect) {
  const event = HOOK_EVENTS[agent][change];
  const payload = { session_id: id, transcript_path: file, cwd: box.root, hook_event_name: event };
  return timeNode(box, [HOOK, agent], { input: JSON.stringify({ ...payload, ...HOOK_DETAILS[change] }), expect });
}

/** Rows for `run(change)` on a session that was read before: unchanged, after a tool call and after a prompt. */
function warmRows(box, session, work, most, run) {
  const contenders = {
    bare: () => timeBareNode(box),
    prompt: () => (session.reply(), session.prompt(), run('prompt')),
    call: () => (session.call(), run('call')),
    same: () => run('call'),
  };
  race(WARM_UPS, contenders);
  const { bare, same, call, prompt } = race(WARM_ROUNDS, contenders);
  return [
    ratioRow(work, same.ms, againstNode(bare), most),
    ratioRow('… after a new tool call', call.ms, againstNode(bare), most),
    ratioRow('… after a new prompt', prompt.ms, againstNode(bare), most),
  ];
}

export function statusline(box) {
  box.initRepository();
  const session = writeTranscript(box, 100 * MB);
  timeStatus(box, session);
  const input = JSON.stringify({ session_id: session.id, transcript_path: session.file, cwd: box.root });
  return warmRows(box, session, '`surf statusline`, 100 MB', 1.4, () =>
    timeNode(box, surf('statusline'), { input, expect: new RegExp(`^t${session.turns} · ctx \\w`) }),
  );
}

export function tail(box) {
  return [claudeCode, codex].flatMap((writer) => {
    const session = writeTranscript(box, 100 * MB, { writer });
    const [percentage] = /\d+%/.exec(timeStatus(box, session).stdout);
    // The figure is that of a whole read, and no count of turns is claimed.
    const expect = new RegExp(`^(?!t\\d).* ${percentage}`);
    const args = surf('status', '--quick', '--transcript', session.file);
    const timeQuick = (options) => (forgetReadings(box, options), timeNode(box, args, { expect }));
    const { quick, bare } = race(21, { quick: () => timeQuick({ keepsCode: true }), bare: () => timeBareNode(box) });
    const first = race(11, { quick: () => timeQuick(), bare: () => timeBareNode(box) });
    const work = `Context figure of 100 MB never seen before, from its tail, ${writer.name}`;
    return [
      ratioRow(work, quick.ms, againstNode(bare), 2.5),
      ratioRow('… on the very first run of `surf`', first.quick.ms, againstNode(first.bare), 2.5),
    ];
  });
}

export function cold(box) {
  return WRITERS.flatMap((writer) => {
    const session = writeTranscript(box, 100 * MB, { writer });
    const times = raceTheLoop(box, session, 7);
    rmSync(session.file);
    const work = `Cold \`surf status\`, 100 MB, ${writer.name}`;
    return [ratioRow(work, times.status.ms, ['the loop', times.loop.ms], 1), memoryRow(times, 100)];
  });
}

export function warm(box) {
  const session = writeTranscript(box, 100 * MB);
  return warmRows(box, session, '`surf status`, 100 MB, read before', 2, () => timeStatus(box, session));
}

export function huge(box) {
  const ordinary = raceTheLoop(box, writeTranscript(box, 100 * MB, { seed: 1 }), 3).status.ms;
  const giant = raceTheLoop(box, writeTranscript(box, 1000 * MB, { seed: 2 }), 1);
  const lumpy = writeTranscript(box, 80 * MB, { seed: 3 });
  lumpy.record(longResult(box, 20 * MB));
  lumpy.reply();
  const withLine = raceTheLoop(box, lumpy, 3);
  return [
    ratioRow('Cold `surf status`, 1 GB', giant.status.ms, ['10 × 100 MB', ordinary * 10], 1.25),
    memoryRow(giant, 150),
    ratioRow('Cold `surf status`, 100 MB with a 20 MB line', withLine.status.ms, ['without', ordinary], 1.25),
    memoryRow(withLine, 150),
  ];
}

/** A tool's result, which is read and not skipped. It is not ASCII, so that its text takes two bytes a character. */
function longResult(box, size) {
  const piece = `→ ${sceneOf(1, box.root).text('log', 100_000)}`;
  const content = piece.repeat(size / JSON.stringify(piece).length + 1);
  const message = { role: 'user', content: [{ tool_use_id: 'toolu_long', type: 'tool_result', content }] };
  return { isSidechain: false, type: 'user', message };
}

function raceTheLoop(box, session, rounds) {
  return race(rounds, {
    loop: () => timeLoop(box, session, REPORT_USAGE),
    status: () => (forgetReadings(box), timeStatus(box, session, REPORT_USAGE)),
  });
}

function memoryRow({ status, loop }, limit) {
  return limitRow('… its peak memory', mb, status.peakMb, ['the loop', loop.peakMb], limit);
}
