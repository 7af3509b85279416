import assert from 'node:assert/strict';
import { join } from 'node:path';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CODEX } from '../rig/codex';
import { COPILOT } from '../rig/copilot';
import { GEMINI } from '../rig/gemini';
import { withClient } from '../rig/world';

const saved = (file, change) => (world) =>
  world.write(join(world.home, file), change(world.read(join(world.home, file))));
const withComment = (text) => text.replace('{', '{ // Mine\n');
const withComma = (text) => text.replace(/\s*\}\s*$/, ',}');
const withMark = (text) => `\uFEFF${text}`;
const inUtf16 = (text) => Buffer.from(withMark(text), 'utf16le');
const CLAUDES = '.claude/settings.json';
const OFF = '{ "disableAllHooks": true }';

const CASES = [
  [CLAUDE_CODE, 'a comment', saved(CLAUDES, withComment), false],
  [CLAUDE_CODE, 'a trailing comma', saved(CLAUDES, withComma), false],
  [CLAUDE_CODE, 'a byte order mark', saved(CLAUDES, withMark), true],
  [CLAUDE_CODE, 'UTF-16', saved(CLAUDES, inUtf16), true],
  [CLAUDE_CODE, "a project's off switch", (world) => world.write('.claude/settings.local.json', OFF), false],
  [CODEX, 'approved hooks', () => {}, true],
  [CODEX, 'unapproved hooks', () => {}, false, { trustHooks: false }],
  [CODEX, 'a byte order mark', saved('.codex/hooks.json', withMark), false],
  [CODEX, "a project's off switch", (world) => world.write('.codex/config.toml', '[features]\nhooks = false'), false],
  [COPILOT, 'a comment', saved('.copilot/hooks/context-surf.json', withComment), false],
  [COPILOT, "a project's off switch", (world) => world.write('.github/copilot/settings.local.json', OFF), false],
  [GEMINI, 'a comment', saved('.gemini/settings.json', withComment), true],
];

describe('the doctor', () => {
  for (const [client, name, prepare, isCalled, options] of CASES) {
    it(
      `knows that ${client.id} ${isCalled ? 'calls' : 'skips'} the hook with ${name}`,
      withClient(client, async (world) => {
        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        prepare(world);
        await (await world.open(options)).say('Fix the basket total.');
        const { isConnected, hookLastRan } = world.surfJson(['doctor']).agents.find(({ agent }) => agent === client.id);
        assert.deepEqual([hookLastRan !== null, isConnected], [isCalled, isCalled]);
      }),
    );
  }
});
