import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { entireOf } from '../../../src/actions/anchor/entire';
import { viewOfFile } from '../../../src/actions/choose-session';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

describe('Entire CLI', () => {
  for (const [script, expected] of [
    [`echo '{"enabled":true}'`, /does not cover/],
    [`echo '{"enabled":false}'`, /not set up/],
    ['echo Enabled', /not JSON/],
    ['exit 3', /failed \(3\)/],
  ]) {
    it(`asks Entire once, and again when its settings change: ${script}`, async () => {
      const box = sandbox().enter();
      const session = claudeSession(box).turn('Build the cart totals.');
      box
        .initRepository()
        .write(
          `.git/entire-sessions/${session.id}.json`,
          JSON.stringify({ session_id: session.id, files_touched: ['a.ts'] }),
        );
      mkdirSync(join(box.base, 'bin'));
      writeFileSync(join(box.base, 'bin/entire'), `#!/bin/sh\necho "$@" >> calls\n${script}`, { mode: 0o755 });
      const { PATH } = process.env;
      process.env.PATH = [join(box.base, 'bin'), PATH].join(delimiter);
      const ask = async () => entireOf(await viewOfFile(session.file));
      try {
        await ask();
        const state = await ask();
        assert.match(state.note, expected);
        assert.deepEqual(state.session?.filesTouched, script.includes('true') ? ['a.ts'] : undefined);
        assert.equal(box.read('calls'), 'status --json\n');
        box.write('.entire/settings.json', '{}');
        await ask();
        assert.equal(box.read('calls'), 'status --json\n'.repeat(2));
      } finally {
        process.env.PATH = PATH;
      }
    });
  }
});
