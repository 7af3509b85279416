import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from './claude-session';
import { fakeProgram } from './fake-clients';
import { sandbox } from './sandbox';

export const TASK = 'Add cart totals; keep $(touch pwned) and "quotes" as they are';

/** A repository with a session that has run one passing check. No client is installed but those that `install` adds. */
export function workspace({ folder = '', reply = 'The totals are half done.' } = {}) {
  const box = sandbox().initRepository();
  box.write(
    join(folder, 'check.js'),
    `const { existsSync, writeFileSync } = require('node:fs');
writeFileSync(process.env.HOME + '/checked', '');
require('node:test')('the cart', () => require('node:assert').ok(!existsSync(process.env.HOME + '/broken')));
`,
  );
  const source = claudeSession({ home: box.home, root: join(box.root, folder) });
  source.prompt(TASK).run('node --test check.js', '# pass 1').reply(reply);
  const bin = { 'claude-code': 'claude', codex: 'codex', copilot: 'copilot', cursor: 'cursor-agent', gemini: 'gemini' };
  const programs = Object.fromEntries(Object.entries(bin).map(([agent, name]) => [agent, join(box.home, 'bin', name)]));
  const configure = (more) =>
    box.write(
      join(box.home, '.context-surf/settings.json'),
      JSON.stringify({ 'contextSurf.agents.programs': programs, ...more }),
    );
  configure();
  return Object.assign(box, {
    source,
    configure,
    install: (name, main) => fakeProgram(box, name, main),
    handOff: () => box.surfJson(['handoff', 'write', '--session', source.id]).path,
    resume: (file, agent = 'claude-code', ...more) => box.surf(['handoff', 'resume', file, '--agent', agent, ...more]),
    transfers: () => box.surfJson(['handoff', 'transfers']).transfers,
  });
}

export const isConsumed = (file) => existsSync(`${file}.consumed`);

export function inBackground(box, args) {
  const child = box.startSurf(args);
  const run = { child, output: '', status: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
  return run;
}
