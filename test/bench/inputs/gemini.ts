export const gemini = {
  name: 'Gemini CLI',
  path: ({ id }) => `.gemini/tmp/shop/chats/session-2026-01-05T00-00-${id.slice(0, 8)}.jsonl`,
  start(scene, write) {
    const { hex, text, timestamp, uuid, words } = scene;

    function message(fields) {
      const written = { id: uuid(), timestamp: timestamp(), ...fields };
      write(written);
      write({ $set: { lastUpdated: written.timestamp } });
      return written;
    }
    function model(content) {
      const thoughts = [{ subject: words(4), description: text('prose', 350, 420), timestamp: timestamp() }];
      const tokens = { input: scene.tokens, output: 900, cached: 0, thoughts: 230, tool: 0, total: scene.tokens + 900 };
      return message({ type: 'gemini', content, thoughts, tokens, model: 'gemini-3-pro-preview' });
    }
    function call() {
      const [id, name] = [hex(8), scene.among({ read_file: 5, run_shell_command: 3, write_file: 2 })];
      const content = name === 'write_file' ? text('code', 2400, 3000) : undefined;
      const args = name === 'run_shell_command' ? { command: scene.command() } : { file_path: scene.path(), content };
      const output = content ? `Successfully wrote ${args.file_path}.` : text('code', 1500, 14_000);
      const result = [{ functionResponse: { id, name, response: { output } } }];
      const resultDisplay = content ? { fileDiff: content, originalContent: content, newContent: content } : '';
      const done = { id, name, args, result, status: 'success', timestamp: timestamp(), resultDisplay };
      write({ ...model(scene.odds(0.4) ? scene.remark() : ''), toolCalls: [{ ...done, description: words(8) }] });
      if (scene.fills()) message({ type: 'user', content: [{ text: `<state_snapshot>${scene.summary()}` }] });
    }
    write({ sessionId: scene.id, projectHash: hex(64), startTime: timestamp(), kind: 'main' });
    return {
      prompt: () => message({ type: 'user', content: [{ text: scene.prompt() }] }),
      call,
      reply: () => model(scene.reply()),
      callsInTurn: [4, 8],
    };
  },
};
