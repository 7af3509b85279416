// What a user does with a release before they update. It keeps to the commands of 0.1.0.
import assert from 'node:assert/strict';
import { delimiter, dirname, join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { claudeReplying, fakeProgram } from '../support/fake-clients';

export const AGENTS = ['claude-code', 'codex', 'copilot', 'gemini'];

const OWN_HOOKS = { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }], PreCompact: [] };
const OWN_SERVERS = { mcpServers: { docs: { command: 'docs-server', args: [] } } };
const indented = (value, indent = '  ') => `${JSON.stringify(value, null, indent)}\n`;
const crlf = (text) => text.replaceAll('\n', '\r\n');

/** The user's files as they were before, by their path from the sandbox. The agents' other files do not exist. */
export const OWN_FILES = {
  'home/.claude/settings.json': crlf(indented({ model: 'opus', hooks: OWN_HOOKS }, '\t')),
  'home/.claude.json': JSON.stringify({ numStartups: 3, ...OWN_SERVERS }),
  'home/.codex/config.toml': crlf('# Mine\nmodel = "gpt"\n\n[mcp_servers.docs]\ncommand = "docs-server" # no line end'),
  'home/.copilot/mcp-config.json': `\uFEFF${indented(OWN_SERVERS, '    ')}`,
  'home/.gemini/settings.json': '{\n  // Mine\n  "ui": { "theme": "dark" } /* for now */\n}\n',
  'shop/.claude/settings.json': '{}',
  'shop/.codex/hooks.json': indented({ hooks: { Stop: OWN_HOOKS.Stop } }),
  'shop/AGENTS.md': crlf('\uFEFF# Shop\n\nPrices are in cents.'),
  'shop/cart.js': 'export const total = 0;\n',
};

/** Gives the same commit each time, so that a stored sample need not hold the repository. */
export function commitOwnFiles(box) {
  for (const [file, content] of Object.entries(OWN_FILES)) box.write(join(box.base, file), content);
  Object.assign(box.env, { GIT_AUTHOR_DATE: '2026-01-01T00:00:00Z', GIT_COMMITTER_DATE: '2026-01-01T00:00:00Z' });
  return box.initRepository();
}

/** `run` is the release's `surf`. Each session is named after the state in which its handoff's transfer is left. */
export function useRelease(box, run) {
  function surf(...args) {
    const { status, stdout, stderr } = run(args);
    assert.equal(status, 0, `surf ${args.join(' ')}: ${stdout}${stderr}`);
    return args.includes('--json') ? JSON.parse(stdout) : stdout;
  }
  for (const agent of AGENTS) {
    surf('install', agent, '--yes');
    surf('install', agent, '--project', '--yes');
  }
  surf('canary', 'install', '--name', 'Julius', '--standing', 'AGENTS.md');
  surf('mode', 'on', '--add-instructions', 'AGENTS.md');
  box.write('cart.js', 'export const total = 1;\n');

  const work = (id, task) =>
    claudeSession(box, { id }).prompt(task).edit('cart.js').run('npm test', '3 passing').reply('It is done.');
  const own = ['--session', 'pending'];
  work('pending', 'Round the cart total once. Always answer in English.');
  surf('anchor', 'intent', 'Totals round once', '--criteria', 'The cart tests pass', ...own);
  surf('note', 'decision', 'Keep cents as integers', ...own);
  surf('note', 'dead-end', 'Floats lose a cent', ...own);
  surf('anchor', 'scope', 'Leave the tax alone', ...own);
  surf('rules', 'add', 'Never touch the migrations', ...own);
  const { pinned, suggested } = surf('rules', '--json', ...own);
  surf('rules', 'tripwire', pinned[0].id, '--path', 'migrations/', '--yes', ...own);
  surf('rules', 'pin', suggested[0].id, ...own);
  surf('checkpoint', ...own);
  surf('log', ...own);
  surf('handoff', 'write', '--note', 'Discounts come next', ...own);

  function handoffOf(id, task) {
    work(id, task);
    return surf('handoff', 'write', '--session', id, '--json').path;
  }
  box.env.PATH = [dirname(fakeProgram(box, 'claude').path), box.env.PATH].join(delimiter);
  for (const [state, task, main] of [
    ['verified', 'Export the orders as CSV', claudeReplying('HANDOFF VERIFIED')],
    ['regression', 'Add gift cards to the checkout', claudeReplying('HANDOFF REGRESSION: the cart is missing')],
    ['silent', 'Send a receipt by mail', claudeReplying('I had a look around.')],
    ['failed', 'Translate the product pages', 'process.exit(3);'],
  ]) {
    fakeProgram(box, 'claude', main);
    run(['handoff', 'resume', handoffOf(state, task), '--agent', 'claude-code']);
  }
  const copy = (state, task) => surf('handoff', 'resume', handoffOf(state, task), '--copy');
  box.write(join(box.home, 'clipboard.txt'), copy('copied', 'Show the stock of each product'));
  claudeSession(box, { id: 'destination' }).prompt(copy('arrived', 'Sort the search by price')).remark('Reading.');
  surf('handoff', 'transfers');
}
