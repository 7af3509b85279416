// Small transcripts in the shapes that Claude Code's versions write.

/** Chains records as the client does. A record's own fields win. */
export function chain(...records) {
  return records.flat().map((record, index) => ({
    parentUuid: index === 0 ? null : `u${index - 1}`,
    isSidechain: false,
    ...record,
    ...{ uuid: `u${index}`, sessionId: 's1', cwd: '/shop', timestamp: new Date(index * 1000).toISOString() },
    ...record,
  }));
}

export const user = (content, fields = {}) => ({ type: 'user', message: { role: 'user', content }, ...fields });
export const assistant = (block, message = {}) => ({
  type: 'assistant',
  message: { model: 'claude-opus-4-6', content: [block], stop_reason: null, ...message },
});
export const text = (words) => ({ type: 'text', text: words });
export const use = (id, name, input) => assistant({ type: 'tool_use', id, name, input });
const result = (id, content, toolUseResult = {}) =>
  user([{ type: 'tool_result', tool_use_id: id, content }], { toolUseResult });
const error = (id, content) => user([{ type: 'tool_result', tool_use_id: id, content, is_error: true }]);
const queue = (operation, content = undefined) => ({ type: 'queue-operation', operation, content });
const queued = (prompt, fields = {}) => ({
  attachment: { type: 'queued_command', prompt, ...fields },
  type: 'attachment',
});
const local = (name, args = '') => user(`<command-name>${name}</command-name>\n<command-args>${args}</command-args>`);
const printed = (output) => user(`<local-command-stdout>${output}</local-command-stdout>`);
const notice = (task, status, summary) =>
  `<task-notification>\n<task-id>${task}</task-id>\n<status>${status}</status>\n<summary>${summary}</summary>\n</task-notification>`;
const REJECTED = "The user doesn't want to proceed with this tool use.";

export const STORIES = {
  prompts: chain(
    user([text('<ide_opened_file>a.js is open</ide_opened_file>'), text('<ide_selection>x</ide_selection>Fix this')]),
    user('A skill’s body', { isMeta: true }),
    user(
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the cart</command-args>',
    ),
    local('/compact', 'keep the API notes'),
    printed('Compacted'),
    local('/ide'),
    user('<bash-input>ls</bash-input>'),
    user('<bash-stdout>a.js</bash-stdout>'),
    user('From a peer', { origin: { kind: 'peer' } }),
    user('<div>is this valid?</div>'),
    user([{ type: 'image' }]),
    user([text('[Request interrupted by user]')]),
    local('/exit'),
  ),
  plan: chain(
    user(
      'Implement the following plan:\n\n# Tax\n\nNever round.\n\nIf you need specific details from before exiting plan mode, see a.jsonl\n\nUser feedback on this plan: skip the docs',
    ),
    use('a', 'ExitPlanMode', { plan: '# Draft' }),
    result('a', 'Approved', { plan: '# Edited', filePath: '/plans/tax.md' }),
  ),
  midTurn: chain(
    user('Start', { version: '2.1.30' }),
    queue('enqueue', 'and add a test'),
    queue('enqueue', '/model'),
    queue('enqueue', '{"task_id":"b1","description":"Build"}'),
    queue('remove'),
    queued('and add a test'),
    queued([text('only an attachment')]),
    queued('a reminder', { commandMode: 'task-notification' }),
    user('Next', { version: '2.1.358' }),
    queue('enqueue', 'waits for its own turn'),
    queue('dequeue'),
    user('waits for its own turn'),
  ),
  answers: chain(
    use('a', 'AskUserQuestion', {}),
    result('a', 'Answered', {
      answers: { 'Which store?': 'Redis' },
      annotations: { 'Which store?': { notes: 'no TLS' } },
    }),
    use('b', 'AskUserQuestion', {}),
    result('b', 'User has answered your questions: "Port?"="80", "Host?"="a "b"". You can now continue.'),
    use('c', 'Bash', { command: 'git push' }),
    error('c', `${REJECTED} To tell you how to proceed, the user said:\nrebase first`),
    use('d', 'Bash', { command: 'cat notes' }),
    error('d', 'Exit code 1\nthe user said:\nnothing'),
    use('e', 'Bash', { command: 'git push' }),
    error('e', `${REJECTED} STOP what you are doing.`),
  ),
  results: chain(
    use('a', 'Bash', { command: 'npm test' }),
    error('a', 'Exit code 2\nFAIL'),
    use('b', 'Bash', { command: 'grep x a' }),
    result('b', '', { exitMeaning: 'no_match' }),
    use('c', 'Edit', { file_path: 'C:\\shop\\a.js' }),
    error('c', '<tool_use_error>String to replace not found in file.</tool_use_error>'),
    use('d', 'Bash', { command: 'rm -r a' }),
    error('d', 'Permission to use Bash has been denied.'),
    result('e', 'ok'),
    use('e', 'Bash', { command: 'make' }),
    use('f', 'Read', { file_path: '/shop/a.md' }),
    result('f', [text('words')]),
  ),
  background: chain(
    use('a', 'Bash', { command: 'npm test' }),
    result('a', 'Running', { backgroundTaskId: 'b1' }),
    use('b', 'Bash', { command: 'make' }),
    result('b', 'Command running in background with ID: b2'),
    use('c', 'Bash', { command: 'serve' }),
    result('c', 'Running', { backgroundTaskId: 'b3' }),
    queue('enqueue', notice('b1', 'failed', 'Background command "tests" failed with exit code 3')),
    user(notice('b1', 'failed', 'Background command "tests" failed with exit code 3')),
    use('d', 'TaskOutput', {}),
    result('d', '', { task: { task_id: 'b2', status: 'completed', exitCode: 0, output: 'built' } }),
    use('e', 'TaskStop', {}),
    result('e', '', { task_id: 'b3' }),
  ),
  todos: chain(
    use('a', 'TodoWrite', { todos: [{ content: 'Fix', status: 'in_progress' }] }),
    use('b', 'TaskCreate', { subject: 'Test' }),
    result('b', 'Task #7 created successfully: Test'),
    use('c', 'TaskUpdate', { taskId: '7', status: 'deleted' }),
  ),
  models: chain(
    { attachment: { type: 'model', identity: { modelId: 'claude-opus-4-6[1m]' } }, type: 'attachment' },
    user('Go'),
    assistant(
      { type: 'thinking', thinking: 'Hmm' },
      { stop_reason: 'end_turn', usage: { input_tokens: 5, cache_read_input_tokens: 95 } },
    ),
    assistant(text('Done'), { stop_reason: 'end_turn', usage: { input_tokens: 5, cache_read_input_tokens: 95 } }),
    { type: 'system', subtype: 'turn_duration' },
    { type: 'system', subtype: 'microcompact_boundary' },
    printed('Set model to \u001b[1mSonnet 4.6\u001b[22m'),
    user('Again'),
    assistant(text('Well'), {
      model: 'claude-sonnet-4-6',
      usage: {
        input_tokens: 700,
        iterations: [
          { type: 'message', input_tokens: 200 },
          { type: 'message', input_tokens: 300 },
          { type: 'advisor_message', input_tokens: 200 },
        ],
      },
    }),
    assistant(text('No response requested.'), { model: '<synthetic>', usage: { input_tokens: 0 } }),
    { ...assistant(text('API Error: 529'), { model: '<synthetic>' }), isApiErrorMessage: true },
  ),
};
