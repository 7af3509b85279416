// Loaded before every test file, so that no test can reach the real agents' data or our own.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const KEPT = /^(PATH|LANG|CI|SYSTEMROOT|SURF_TEST_.*|TSX_.*|ESBUILD_.*)$/i;
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'surf-test-')));

for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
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
