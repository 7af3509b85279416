import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { readHookCall } from '../../../src/agents/hook-dialect';
import { AGENTS, dialectOf } from '../../../src/agents/list';
import { fixture } from '../../support/sandbox';

const recorded = (agent) =>
  readFileSync(fixture('hooks', `${agent}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const callOf = (payload) => readHookCall(dialectOf(payload), payload, () => ['/data']);
const answerTo = (payload, answer) =>
  JSON.parse(JSON.stringify(dialectOf(payload).answer(answer, callOf(payload), payload)));

describe('hook dialects', () => {
  for (const {
    id: agent,
    hooks: { events },
  } of AGENTS.filter(({ hooks }) => hooks)) {
    it(`tells the recorded payloads of ${agent}, whichever agent's settings named the hook`, () => {
      for (const payload of recorded(agent)) assert.equal(dialectOf(payload, 'claude-code').agent, agent);
      assert.doesNotMatch(Object.keys(events).join(), /PreTool|BeforeTool|Permission/);
    });
  }

  it('replaces only the output of a Claude Code command that exited 0', () => {
    const [compaction, success, noMatch, failure] = recorded('claude-code');
    assert.equal(callOf(compaction).event, 'compaction');
    assert.deepEqual([callOf(success).window, callOf(success).command.output], [1_000_000, 'x']);
    assert.deepEqual([callOf(noMatch).command, callOf(failure).command], [undefined, undefined]);
    assert.deepEqual(answerTo(success, { output: 'short' }).hookSpecificOutput, {
      hookEventName: 'PostToolUse',
      updatedToolOutput: { stdout: 'short', stderr: '', interrupted: false, isImage: false },
    });
  });

  it('leaves the output of Codex, and knows its subagents and the end of its turn', () => {
    const [tool, compaction, subagent, stop] = recorded('codex').map(callOf);
    assert.deepEqual(
      [tool.command, compaction.event, subagent.subagent, stop.heard],
      [undefined, 'compaction', true, false],
    );
  });

  it("keeps Copilot's exit code in a replacement, and answers both harnesses", () => {
    const [start, failed] = recorded('copilot');
    assert.equal(callOf(start).transcript, `/data/session-state/${start.session_id}/events.jsonl`);
    assert.equal(callOf({ ...start, session_id: '../x' }).transcript, null);
    assert.deepEqual([callOf(failed).command.exitCode, callOf(failed).command.output], [3, '1\n2\n3\n4\n5']);
    assert.deepEqual(answerTo(failed, { output: 'short\n' }), {
      modifiedResult: { resultType: 'success', textResultForLlm: 'short\n<shellId: 1 completed with exit code 3>' },
    });
    const { additionalContext, hookSpecificOutput } = answerTo(start, { context: 'Hello' });
    assert.deepEqual([additionalContext, hookSpecificOutput.additionalContext], ['Hello', 'Hello']);
  });

  it('follows only a path to a file that Copilot saved', () => {
    const commandOf = (text) =>
      callOf({ ...recorded('copilot')[1], tool_result: { text_result_for_llm: text } }).command;
    const spilled = (path) =>
      `Output too large to read at once (99 KB). Saved to: ${path}\n…\n<shellId: 3 completed with exit code 0>`;
    assert.equal(commandOf(spilled('/t/17-copilot-tool-output-a1.txt')).savedTo, '/t/17-copilot-tool-output-a1.txt');
    assert.equal(commandOf(spilled('/shop/notes.txt')), undefined);
    assert.equal(commandOf('<shellId: 1 completed with exit code '.repeat(1e5)), undefined);
  });

  it("reads the editor's record of a Local chat, also from a second window", () => {
    const [payload] = recorded('copilot-chat');
    const second = { ...payload, transcript_path: payload.transcript_path.replace('1b3bf386', '1b3bf386-1') };
    for (const { transcript } of [payload, second].map(callOf)) {
      assert.ok(transcript.endsWith(`/workspaceStorage/1b3bf386/chatSessions/${payload.session_id}.jsonl`));
    }
  });

  it('gives a call or a cause for any damage to a payload', () => {
    const payloads = AGENTS.flatMap(({ id, hooks }) => (hooks ? recorded(id) : []));
    const field = fc.constantFrom(...new Set(payloads.flatMap(Object.keys)));
    const damage = fc.dictionary(field, fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant('constructor')));
    const property = fc.property(fc.constantFrom(...payloads), damage, (payload, changes) => {
      const damaged = { ...payload, ...changes };
      const call = readHookCall(dialectOf(damaged, 'codex'), damaged, () => []);
      if (call === undefined) return assert.ok(dialectOf(damaged, 'codex').translate);
      assert.ok(typeof call === 'string' || (typeof call.event === 'string' && typeof call.sessionId === 'string'));
    });
    fc.assert(property, { seed: 6, numRuns: 500 });
  });
});
