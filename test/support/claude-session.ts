import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes a Claude Code transcript record by record, where the real client would, dated now. */
export function claudeSession({ home, root }, { id = randomUUID(), model = 'claude-opus-4-6', clock = Date.now } = {}) {
  const file = join(home, '.claude', 'projects', root.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`);
  mkdirSync(dirname(file), { recursive: true });
  let parentUuid = null;
  let tokens = 20_000;
  let cwd = root;

  function record(type, fields) {
    const uuid = randomUUID();
    const envelope = { uuid, timestamp: new Date(clock()).toISOString(), cwd, sessionId: id, version: '2.1.170' };
    appendFileSync(file, `${JSON.stringify({ parentUuid, isSidechain: false, type, ...fields, ...envelope })}\n`);
    parentUuid = uuid;
    return session;
  }
  function assistant(block, stopReason) {
    const usage = {
      input_tokens: tokens,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: 50,
    };
    const message = {
      id: `msg_${randomUUID()}`,
      role: 'assistant',
      model,
      content: [block],
      stop_reason: stopReason,
      usage,
    };
    return record('assistant', { message });
  }

  const session = {
    id,
    file,
    record,
    /** The size of the requests from here on. */
    tokens(count) {
      tokens = count;
      return session;
    },
    /** The folder that the records name from here on. */
    moveTo(folder) {
      cwd = folder;
      return session;
    },
    prompt: (text) => record('user', { message: { role: 'user', content: text } }),
    /** Text in mid-turn. */
    remark: (text) => assistant({ type: 'text', text }, 'tool_use'),
    /** The turn's final reply. */
    reply: (text) => assistant({ type: 'text', text }, 'end_turn'),
    turn: (prompt, reply = 'Done.') => session.prompt(prompt).reply(reply),
    /** Leaves a call running, and returns the function that ends it. */
    startTool(name, input) {
      const callId = `toolu_${randomUUID()}`;
      assistant({ type: 'tool_use', id: callId, name, input }, 'tool_use');
      return (content, isError = false, toolUseResult = undefined) =>
        record('user', {
          message: {
            role: 'user',
            content: [{ tool_use_id: callId, type: 'tool_result', content, is_error: isError }],
          },
          toolUseResult,
        });
    },
    run(command, output = '', exitCode = 0) {
      const end = session.startTool('Bash', { command });
      if (exitCode === 0) return end(output, false, { stdout: output, stderr: '', interrupted: false, isImage: false });
      return end(`Exit code ${exitCode}\n${output}`, true, `Error: Exit code ${exitCode}\n${output}`);
    },
    edit: (path) =>
      session.startTool('Edit', { file_path: join(cwd, path), old_string: 'a', new_string: 'b' })('Updated.'),
    missEdit: (path) =>
      session.startTool('Edit', { file_path: join(cwd, path), old_string: 'a', new_string: 'b' })(
        '<tool_use_error>String to replace not found in file.</tool_use_error>',
        true,
      ),
    read: (path) => session.startTool('Read', { file_path: join(cwd, path) })('1\ttext'),
    todos: (items) =>
      session.startTool('TodoWrite', {
        todos: Object.entries(items).map(([content, status]) => ({ content, status })),
      })('Saved.'),
    /** Ends the turn at a usage limit that resets then, in milliseconds. */
    usageLimit: (resetsAt = clock() + 3_600_000) =>
      record('assistant', {
        message: { role: 'assistant', model: '<synthetic>', content: [{ type: 'text', text: 'No more for now.' }] },
        apiError: 'usage_limit_reached',
        quotaLimits: { status: 'rejected', resetsAt: Math.floor(resetsAt / 1000) },
        error: 'rate_limit',
        isApiErrorMessage: true,
      }),
    compact(summary = 'Summary of the work so far.') {
      const logicalParentUuid = parentUuid;
      parentUuid = null;
      const compactMetadata = { trigger: 'auto', preTokens: tokens };
      record('system', { subtype: 'compact_boundary', logicalParentUuid, compactMetadata });
      tokens = 20_000;
      return record('user', { isCompactSummary: true, message: { role: 'user', content: summary } });
    },
  };
  return session;
}
