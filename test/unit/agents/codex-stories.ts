// Small rollouts in the shapes that Codex's versions write.

const line = (type, payload) => ({ timestamp: '2026-01-02T03:04:05Z', type, payload });
export const header = (fields = {}) => line('session_meta', { id: 't1', cwd: '/shop', ...fields });
export const event = (type, fields = {}) => line('event_msg', { type, ...fields });
const response = (type, fields) => line('response_item', { type, ...fields });
const item = (type, fields) => event('item_completed', { item: { type, ...fields } });
export const said = (message) => event('user_message', { message });
export const call = (id, name, input) =>
  response('function_call', { call_id: id, name, arguments: JSON.stringify(input) });
const custom = (id, name, input) => response('custom_tool_call', { call_id: id, name, input });
const output = (id, ...texts) =>
  response('function_call_output', {
    call_id: id,
    output: texts.length === 1 ? texts[0] : texts.map((text) => ({ text })),
  });
const chunk = (status, text) => `Chunk ID: 1\nWall time: 1 seconds\nProcess ${status}\nOutput:\n${text}`;
const ran = (id, command, fields) =>
  item('CommandExecution', { id, command: ['/bin/bash', '-lc', command], ...fields });
const tokens = (input, spent) =>
  event('token_count', {
    info: {
      last_token_usage: { input_tokens: input, total_tokens: input + 9 },
      total_token_usage: { total_tokens: spent },
      model_context_window: 1000,
    },
  });
const COMPLETED = 'Script completed\nWall time 1 seconds\nOutput:\n';
const PATCH = '*** Begin Patch\n*** Add File: a.js\n+1\n*** End Patch';

export const STORIES = {
  prompts: [
    header(),
    event('task_started'),
    response('message', { role: 'user', content: [{ text: 'Injected' }] }),
    said('<environment_context>\n<cwd>/shop</cwd>\n</environment_context>'),
    said('# Context from my IDE setup:\n\n## Open tabs:\n- a.js\n\n## My request for Codex:\nFix this\n'),
    event('agent_message', { message: 'Looking' }),
    said('and add a test'),
    event('task_complete'),
    event('entered_review_mode', { user_facing_hint: 'current changes' }),
    said('Review the changes.'),
    said('Review the changes.'),
    event('exited_review_mode'),
    event('task_complete'),
    ran('u', 'ls', { source: 'user_shell' }),
    event('thread_goal_updated', { goal: { objective: 'Ship it' } }),
    event('thread_goal_updated', { goal: { objective: 'Ship it' } }),
    said('PLEASE IMPLEMENT THIS PLAN:\n# Tax\n\nNever round.'),
    call('q', 'request_user_input', { questions: [{ id: 'store', question: 'Which store?' }] }),
    output('q', JSON.stringify({ answers: { store: { answers: ['Redis', 'user_note: no TLS'] } } })),
    event('task_complete', { error: { message: 'Out of room' } }),
    event('thread_rolled_back', { num_turns: 1 }),
  ],
  usage: [
    header(),
    line('turn_context', { model: 'gpt-5.5' }),
    event('token_count', { info: null }),
    tokens(500, 500),
    line('compacted', { message: '', replacement_history: [{ role: 'user', content: [{ text: 'Old' }] }] }),
    tokens(500, 500),
    event('context_compacted'),
    tokens(0, 500),
    line('turn_context', { model: 'gpt-6' }),
    tokens(200, 700),
  ],
  commands: [
    header(),
    call('a', 'exec_command', { cmd: 'npm test' }),
    output('a', chunk('running with session ID 7', '')),
    call('b', 'write_stdin', { session_id: 7 }),
    output('b', chunk('exited with code 1', 'FAIL')),
    call('c', 'shell', { command: ['bash', '-lc', "sed -n '1,9p' 'docs/a b.md' | head"], workdir: 'C:\\shop' }),
    output('c', JSON.stringify({ output: 'Process exited with code 9', metadata: { exit_code: 0 } })),
    call('d', 'shell_command', { command: 'rm a' }),
    output('d', 'exec command rejected by user'),
    response('web_search_call', { action: { query: 'tax' } }),
  ],
  edits: [
    header(),
    custom('a', 'apply_patch', PATCH),
    event('patch_apply_end', { call_id: 'a', success: true, changes: { '/shop/a.js': { type: 'add' } } }),
    output('a', 'Exit code: 0\nOutput:\nSuccess.'),
    custom('b', 'apply_patch', PATCH.replace('Add', 'Update')),
    output('b', 'apply_patch verification failed: Failed to find expected lines in a.js:\n1'),
    call('c', 'shell', { command: ['bash', '-lc', `cd src && apply_patch <<'EOF'\n${PATCH}\nEOF`] }),
    output('c', JSON.stringify({ output: 'Success.', metadata: { exit_code: 0 } })),
  ],
  legacyScripts: [
    header(),
    custom(
      'a',
      'exec',
      `// it's tools.x()\nawait Promise.all([tools.exec_command({ cmd: "echo \\"tools.y()\\"" }), tools.exec_command({'cmd': \`make\`})])`,
    ),
    output('a', 'Script running with cell ID 4\n'),
    call('w', 'wait', { cell_id: '4' }),
    output('w', COMPLETED, '{"exit_code":0,"output":"y"}', '{"session_id":8,"output":""}'),
    custom('b', 'exec', 'text(await tools.write_stdin({ session_id: 8 }))'),
    output('b', COMPLETED, '{"exit_code":2,"output":"broken"}'),
    custom('c', 'exec', 'text((await tools.exec_command({ cmd: "npm test" })).output)'),
    output('c', COMPLETED, 'FAIL'),
    custom(
      'd',
      'exec',
      'const plan = [{ status: "completed", step: "Fix" }]; await tools.update_plan({ plan }); await tools.apply_patch(p)',
    ),
    output('d', 'Script failed\n', 'apply_patch verification failed: Failed to find expected lines in /shop/a.js:\n1'),
  ],
  paginatedScripts: [
    header({ history_mode: 'paginated' }),
    item('UserMessage', { content: [{ text: 'Go' }] }),
    custom(
      'a',
      'exec',
      'tools.exec_command({cmd:"npm test"}); tools.exec_command({cmd:`wc ${file}`}); tools.exec_command({cmd:"make"})',
    ),
    ran('exec-1', 'npm test', { exit_code: 1 }),
    ran('exec-2', 'wc a.js', { exit_code: 0 }),
    output('a', COMPLETED, ''),
    ran('exec-3', 'make', { exit_code: 0 }),
    call('b', 'exec_command', { cmd: 'ls' }),
    output('b', chunk('exited with code 0', '')),
    ran('b', 'ls', { exit_code: 0 }),
    call('c', 'exec_command', { cmd: 'sleep 99' }),
    output('c', chunk('running with session ID 5', '')),
    event('task_complete'),
    ran('c', 'sleep 99', { exit_code: 0, process_id: '5' }),
  ],
  bare: [
    { id: 't0', timestamp: '2025-08-01T00:00:00Z', instructions: null, git: { branch: 'main' } },
    { record_type: 'state' },
    {
      type: 'message',
      role: 'user',
      content: [{ text: '<environment_context>\nCurrent working directory: /shop\n</environment_context>' }],
    },
    { type: 'message', role: 'user', content: [{ text: 'List them' }] },
    { type: 'local_shell_call', call_id: 'a', action: { command: ['ls', 'a b'] } },
    { type: 'function_call_output', call_id: 'a', output: '{"output":"","metadata":{"exit_code":2}}' },
    { type: 'message', role: 'assistant', content: [{ text: 'None.' }] },
  ],
};
