// The shares and sizes of records follow 31 public transcripts (41 MB). By bytes: results of edits 27%, of reads 23%
// and of commands 7%, progress 9%, thinking 7%.
const CALLS = { Read: 634, Edit: 460, Bash: 844, Grep: 530, Write: 30, TodoWrite: 86 };

export const claudeCode = {
  name: 'Claude Code',
  path: ({ cwd, id }) => `.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, '-')}/${id}.jsonl`,
  start(scene, write) {
    const { hex, odds, text, uuid } = scene;
    let parentUuid = null;
    const envelope = { isSidechain: false, userType: 'external', cwd: scene.cwd, sessionId: scene.id };
    const build = { version: '2.1.37', gitBranch: 'feature/split-the-invoice-totals', slug: 'calm-wandering-otter' };

    function record(before, after = {}) {
      const own = uuid();
      write({ parentUuid, ...envelope, ...build, ...before, uuid: own, timestamp: scene.timestamp(), ...after });
      parentUuid = own;
    }
    const user = (content, after) => record({ type: 'user', message: { role: 'user', content } }, after);
    function assistant(block, stop = null) {
      const usage = {
        input_tokens: 1,
        cache_creation_input_tokens: 540,
        cache_read_input_tokens: scene.tokens,
        cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 540 },
        output_tokens: 90,
        service_tier: 'standard',
        inference_geo: 'not_available',
      };
      const head = { model: 'claude-opus-4-6', id: `msg_${hex(24)}`, type: 'message', role: 'assistant' };
      const message = { ...head, content: [block], stop_reason: stop, stop_sequence: null, usage };
      record({ message, requestId: `req_${hex(24)}`, type: 'assistant' });
    }
    function progress(id) {
      const content = [{ tool_use_id: id, type: 'tool_result', content: text('code', 900, 2900) }];
      const data = odds(0.25)
        ? { type: 'agent_progress', message: { type: 'user', message: { role: 'user', content } } }
        : { type: 'hook_progress', hookEvent: 'PostToolUse', hookName: 'PostToolUse:Read', command: 'callback' };
      record({ type: 'progress', data, parentToolUseID: id, toolUseID: id });
    }
    function call() {
      if (odds(0.49)) {
        assistant({ type: 'thinking', thinking: text('prose', 170, 420), signature: text('opaque', 600, 970) });
      }
      if (odds(0.36)) assistant({ type: 'text', text: scene.remark() });
      const [id, name] = [`toolu_${hex(24)}`, scene.among(CALLS)];
      const { input, content, details } = TOOLS[name](scene);
      assistant({ type: 'tool_use', id, name, input });
      if (odds(0.97)) progress(id);
      const result = { tool_use_id: id, type: 'tool_result', content };
      const failure = odds(0.045) && `${name === 'Bash' ? 'Exit code 1\n' : ''}${text('log', 200, 750)}`;
      const block = failure ? { ...result, content: failure, is_error: true } : result;
      user([block], { toolUseResult: failure || details, sourceToolAssistantUUID: parentUuid });
      if (odds(0.14)) record({ attachment: { type: 'hook_success', content: scene.remark() }, type: 'attachment' });
      if (!scene.fills()) return;
      record({ type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } });
      user(scene.summary(), { isCompactSummary: true });
    }
    function prompt() {
      write({ type: 'file-history-snapshot', messageId: uuid(), snapshot: { backups: text('log', 500, 900) } });
      user(scene.prompt());
    }
    function reply() {
      assistant({ type: 'text', text: scene.reply() }, 'end_turn');
      record({ type: 'system', subtype: 'turn_duration', durationMs: 52_000 });
    }
    return { prompt, call, reply, callsInTurn: [5, 11.4] };
  },
};

const patchOf = (lines) => [{ oldStart: 44, oldLines: 8, newStart: 44, newLines: 9, lines: lines.split('\n') }];

const TOOLS = {
  Read({ path, text }) {
    const [filePath, content] = [path(), text('code', 2300, 5900)];
    const lines = content.split('\n');
    const numbered = lines.map((line, index) => `${String(index + 1).padStart(6)}\t${line}`).join('\n');
    const file = { filePath, content, numLines: lines.length, startLine: 1, totalLines: lines.length };
    return { input: { file_path: filePath }, content: numbered, details: { type: 'text', file } };
  },
  Edit({ path, text }) {
    const [filePath, oldString, newString] = [path(), text('code', 250, 480), text('code', 400, 720)];
    const change = { originalFile: text('code', 11_500, 19_000), structuredPatch: patchOf(oldString + newString) };
    return {
      input: { replace_all: false, file_path: filePath, old_string: oldString, new_string: newString },
      content: `The file ${filePath} has been updated successfully.`,
      details: { filePath, oldString, newString, ...change, userModified: false, replaceAll: false },
    };
  },
  Bash({ command, text, words }) {
    const stdout = text('log', 300, 1350);
    const details = { stdout, stderr: '', interrupted: false, isImage: false };
    return { input: { command: command(), description: words(6) }, content: stdout, details };
  },
  Grep({ cwd, text, words }) {
    const content = text('log', 350, 3100);
    const details = { mode: 'content', numFiles: 0, filenames: [], content, numLines: 20 };
    return { input: { pattern: words(2), path: cwd, output_mode: 'content' }, content, details };
  },
  Write({ path, text }) {
    const [filePath, content] = [path(), text('code', 3500, 5500)];
    const details = { type: 'create', filePath, content, structuredPatch: [], originalFile: null };
    return { input: { file_path: filePath, content }, content: `File created successfully at: ${filePath}`, details };
  },
  TodoWrite({ pick, words }) {
    const todo = () => ({ content: words(7), status: pick(['pending', 'completed']), activeForm: words(7) });
    const todos = Array.from({ length: 5 }, todo);
    return { input: { todos }, content: 'Todos have been modified.', details: { oldTodos: todos, newTodos: todos } };
  },
};
