// npx tsx test/compatibility/record-stored-sample.ts VERSION: uses the built surf, and keeps all that it stored.
// Record a new sample when a format changes. An earlier one is never recorded again.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { claudeReplying, fakeProgram } from '../support/fake-clients';
import { fixture } from '../support/sandbox';
import { FORMATS } from './stored-sample';

const box = FORMATS.emptyPlace();
const session = claudeSession(box, { id: 'source-session' });
const own = ['--session', session.id];

function surf(...args) {
  const { status, stdout, stderr } = box.surf(args, { env: { CLAUDE_CODE_SESSION_ID: session.id } });
  assert.equal(status, 0, `surf ${args.join(' ')}: ${stdout}${stderr}`);
  return args.includes('--json') ? JSON.parse(stdout) : stdout;
}

function hook(event, fields = {}) {
  const input = JSON.stringify({
    hook_event_name: event,
    session_id: session.id,
    transcript_path: session.file,
    cwd: box.root,
    ...fields,
  });
  execFileSync(join(box.home, '.context-surf/bin/surf-hook'), ['claude-code'], { input, env: box.env, cwd: box.root });
}

box.write('cart.js', 'export const total = 0;\n');
box.write(
  'docs/plans/plan-001-cart.md',
  '# Cart\n\n## Implementation Checklist\n\n- [x] Round once\n- [ ] Add discounts\n',
);
box.write(join(box.home, '.claude/settings.json'), '{\n  "model": "opus"\n}\n');
session
  .prompt('Fix the cart total. Always answer in English.')
  .edit('cart.js')
  .run('npm test', '3 passing')
  .reply('Fixed.');
session.todos({ 'Add discounts': 'pending' }).compact().turn('Go on.');

surf('install', 'claude-code', '--yes');
surf('canary', 'install', '--name', 'Julius');
surf('mode', 'on');
hook('SessionStart', { source: 'compact' });
hook('Stop', { model: 'claude-opus-4-6', context_window: { context_window_size: 500_000 } });
surf('dismiss', ...own);
surf('run', '--', process.execPath, '-e', 'for (let n = 0; n < 400; n++) console.log(`ok ${n} - a test that passes`)');
surf('anchor', 'intent', 'Totals round once', ...own);
surf('anchor', 'plan', 'docs/plans/plan-001-cart.md', ...own);
surf('note', 'decision', 'Keep cents as integers', ...own);
surf('rules', 'add', 'Never touch the migrations', ...own);
const { pinned, suggested } = surf('rules', '--json', ...own);
surf('rules', 'tripwire', pinned[0].id, '--path', 'migrations/', '--yes', ...own);
surf('rules', 'dismiss', suggested[0].id, ...own);
surf('signal', 'hedging', 'Three maybes in a row', ...own);
surf('recover', ...own);
surf('checkpoint', ...own);
surf('log', ...own);

const claude = fakeProgram(box, 'claude', claudeReplying('HANDOFF VERIFIED'));
box.env.PATH = [dirname(claude.path), box.env.PATH].join(delimiter);
surf('handoff', 'now', ...own);
surf('handoff', 'write', '--note', 'Discounts come next', ...own);

FORMATS.save(fixture('stored', `${process.argv[2]}.json`));
