import { join } from 'node:path';

export const GEMINI = {
  id: 'gemini',
  shell: (command) => ({ call: { name: 'run_shell_command', input: { command, description: 'Run a command' } } }),

  prepare({ home, root, model, write }) {
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      model: { name: 'gemini-2.5-pro' },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    };
    write(join(home, '.gemini/settings.json'), JSON.stringify(settings, null, 2));
    write(join(home, '.gemini/trustedFolders.json'), JSON.stringify({ [root]: 'TRUST_FOLDER' }));
    return { GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: model.url, GEMINI_CLI_NO_RELAUNCH: 'true' };
  },

  /** One process for each turn, which resumes the session. */
  async open(world, { resume, args = [], env }) {
    let compactions = 0;
    async function type(prompt) {
      const lineage = session.id ? ['--resume', session.id] : [];
      const flags = ['--yolo', '--output-format=stream-json', ...lineage, ...args];
      const program = world.start('gemini', [...flags, '-p', prompt], { env });
      const status = await program.end();
      if (status !== 0) throw new Error(`gemini ended with ${status}.`);
      session.id = program.messages.find((message) => message.type === 'init').session_id;
    }
    const session = {
      /** Known after the first turn. */
      id: resume,
      type,
      say: (prompt, ...replies) => world.turn(prompt, replies, () => type(prompt)),
      // Headless, `/compress` is not awaited. A full window makes it compact before its next request instead.
      compact: () =>
        session.say(`Fill the window, part ${++compactions}.`, { ...GEMINI.shell('true'), tokens: 900_000 }),
      clear: async () => void (session.id = undefined),
      end: async () => 0,
    };
    return session;
  },
};
