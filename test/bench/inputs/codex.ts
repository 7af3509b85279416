const WINDOW = 258_400;
const RATE_LIMITS = {
  limit_id: 'codex',
  limit_name: null,
  primary: { used_percent: 4, window_minutes: 300, resets_at: 1782407153 },
  secondary: { used_percent: 11, window_minutes: 10080, resets_at: 1782942293 },
  credits: null,
  individual_limit: null,
  plan_type: 'pro',
  rate_limit_reached_type: null,
};

export const codex = {
  name: 'Codex',
  path: ({ id }) => `.codex/sessions/2026/01/05/rollout-2026-01-05T00-00-00-${id}.jsonl`,
  start(scene, write) {
    const { hex, odds, text } = scene;
    const metadata = { turn_id: scene.uuid() };
    let spent = 0;
    const record = (type, payload) => write({ timestamp: scene.timestamp(), type, payload });
    const event = (type, fields) => record('event_msg', { type, ...fields });
    const item = (type, fields) => record('response_item', { type, ...fields, metadata });
    const message = (role, said) => ({ role, content: [{ type: 'input_text', text: said }] });
    const usageOf = (tokens) => ({
      input_tokens: tokens,
      cached_input_tokens: tokens - 900,
      output_tokens: 270,
      reasoning_output_tokens: 40,
      total_tokens: tokens + 270,
    });

    function say(said, phase) {
      event('agent_message', { message: said, phase, memory_citation: null });
      item('message', { ...message('assistant', said), phase });
    }
    function command(id) {
      const input = { cmd: scene.command(), workdir: scene.cwd, yield_time_ms: 1000, max_output_tokens: 12_000 };
      item('function_call', { name: 'exec_command', arguments: JSON.stringify(input), call_id: id });
      const header = `Chunk ID: ${hex(6)}\nWall time: 0.2 seconds\nProcess exited with code ${odds(0.06) ? 1 : 0}`;
      item('function_call_output', { call_id: id, output: `${header}\nOutput:\n${text('log', 450, 4600)}` });
    }
    function patch(id) {
      const [path, diff] = [scene.path(), text('code', 700, 1800)];
      const input = `*** Begin Patch\n*** Update File: ${path}\n@@\n${diff}\n*** End Patch`;
      const output = `Success. Updated the following files:\nM ${path}\n`;
      item('custom_tool_call', { status: 'completed', call_id: id, name: 'apply_patch', input });
      const changes = { [path]: { type: 'update', unified_diff: diff, move_path: null } };
      event('patch_apply_end', { call_id: id, stdout: output, stderr: '', success: true, changes });
      item('custom_tool_call_output', { call_id: id, output });
    }
    function call() {
      if (odds(0.5)) item('reasoning', { id: `rs_${hex(50)}`, summary: [], encrypted_content: hex(8) });
      if (odds(0.38)) say(scene.remark(), 'commentary');
      (odds(0.92) ? command : patch)(`call_${hex(24)}`);
      if (odds(0.63)) {
        const totals = { total_token_usage: usageOf((spent += scene.tokens)), last_token_usage: usageOf(scene.tokens) };
        event('token_count', { info: { ...totals, model_context_window: WINDOW }, rate_limits: RATE_LIMITS });
      }
      if (!scene.fills()) return;
      const history = Array.from({ length: 12 }, () => message('user', text('prose', 900, 1600)));
      record('compacted', { message: '', replacement_history: history });
    }
    function prompt() {
      const said = scene.prompt();
      event('task_started', { ...metadata, model_context_window: WINDOW });
      if (odds(0.35)) item('message', message('developer', text('prose', 15_000)));
      record('turn_context', { ...metadata, cwd: scene.cwd, model: 'gpt-5.5', instructions: text('prose', 1300) });
      item('message', message('user', said));
      event('user_message', { message: said, images: [], local_images: [] });
    }
    function reply() {
      const said = scene.reply();
      say(said, 'final_answer');
      event('task_complete', { ...metadata, last_agent_message: said });
    }
    const instructions = { text: text('prose', 22_000) };
    record('session_meta', {
      id: scene.id,
      cwd: scene.cwd,
      originator: 'codex_cli_rs',
      base_instructions: instructions,
    });
    return { prompt, call, reply, callsInTurn: [7, 15.4] };
  },
};
