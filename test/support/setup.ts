// Loaded before every test file, so that no test can reach the real agents' data or our own.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { running } from './system';

const KEPT = /^(PATH|LANG|CI|TMPDIR|SURF_TEST_.*|TSX_.*|ESBUILD_.*|MOCHA_.*)$/i;
const KEPT_FOR_WINDOWS = /^(SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|TEMP|TMP)$/i;
/** Its sample was recorded below /tmp, which is a link on macOS, and opens only at the same real path. */
const LINUX_ONLY = 'stored-formats.test.ts';

// A parallel worker's folder lies in its parent's. The native call also expands Windows' short names.
const scratch = realpathSync.native(mkdtempSync(join(process.env.SURF_TEST_SCRATCH ?? tmpdir(), 'surf-test-')));

for (const name of Object.keys(process.env)) {
  if (!KEPT.test(name) && !KEPT_FOR_WINDOWS.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  HOME: join(scratch, 'home'),
  USERPROFILE: join(scratch, 'home'),
  SURF_TEST_SCRATCH: scratch,
  GIT_CONFIG_NOSYSTEM: '1',
});
process.on('exit', () => {
  try {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    console.error(`Cannot remove ${scratch}: ${error.message}`);
  }
});

export const mochaHooks = {
  beforeEach() {
    running.test = this.currentTest;
    if (process.platform !== 'linux' && basename(this.currentTest.file) === LINUX_ONLY) this.skip();
  },
  afterEach() {
    const test = this.currentTest;
    if (test.isPassed() && test.currentRetry() > 0) console.log(`  flaky: ${test.fullTitle()}`);
  },
};
