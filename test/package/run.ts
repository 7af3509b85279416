// npm run test:package [-- files|editors] packages the project, and uses the packages as a stranger would.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NoEditor } from '../editor/harness/editors';
import { report, runSuites } from '../editor/harness/run-suites';
import { PROJECT } from '../support/sandbox';
import { run } from './commands';
import { editorOf, NEWEST, OLDEST } from './editors';
import { repackWithoutChatApi } from './vsix';

const suite = (name) => join(__dirname, 'editor', `${name}.test.ts`);

/** Without the project's mocha settings, which would clear the registry's configuration from the environment. */
async function testFiles(vsix) {
  const flags = ['--no-config', '--require', 'tsx/cjs', '--timeout', '0', '--forbid-only'];
  const mocha = spawn(process.execPath, [require.resolve('mocha/bin/mocha.js'), ...flags, 'test/package/*.test.ts'], {
    cwd: PROJECT,
    env: { ...process.env, SURF_TEST_VSIX: vsix },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const [code] = await once(mocha, 'exit');
  return code === 0 ? 0 : 1;
}

async function testEditors([oldest, newest], vsix) {
  const startedAt = Date.now();
  const windows = [
    [oldest, vsix, [suite('installed'), suite('with-chat')]],
    [newest, vsix, [suite('installed'), suite('with-chat')]],
    [oldest, await repackWithoutChatApi(vsix), [suite('installed'), suite('without-chat')]],
  ];
  const results = [];
  for (const [editor, file, suites] of windows) {
    console.log(`\nInstalling ${file} in ${editor.name}.`);
    results.push(await runSuites(editor, suites, { vsix: file }));
  }
  return report(results, startedAt);
}

function reportMissingEditor(error) {
  const maySkip = error instanceof NoEditor && !process.env.CI;
  console.error(maySkip ? `${error.message}\nThe package was NOT tested in an editor.` : error.message);
  return maySkip ? 0 : 1;
}

async function main(only) {
  if (![undefined, 'files', 'editors'].includes(only)) throw new Error(`"${only}" is neither files nor editors.`);
  const scratch = mkdtempSync(join(tmpdir(), 'surf-package-'));
  process.env.SURF_TEST_SCRATCH = scratch;
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }));
  const vsix = join(scratch, 'context-surf.vsix');
  await run('npm', ['run', '-s', 'package', '--', vsix], { cwd: PROJECT });

  // The editors download while the other tests run.
  const files = only === 'editors' ? 0 : testFiles(vsix);
  if (only === 'files') return files;
  const installs = await Promise.allSettled([OLDEST, NEWEST].map(editorOf));
  const filesCode = await files;
  const failed = installs.find(({ status }) => status === 'rejected');
  if (failed) return Math.max(filesCode, reportMissingEditor(failed.reason));
  const editors = installs.map(({ value }) => value);
  return Math.max(filesCode, await testEditors(editors, vsix));
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

main(process.argv[2]).then(
  (code) => (process.exitCode = code),
  (error) => {
    console.error(error.message);
    process.exitCode = 1;
  },
);
