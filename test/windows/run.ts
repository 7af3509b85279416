// npm run test:windows [-- NAME… [--grep TEXT]]: runs NAME.test.ts, or all, in the Windows build of Node under wine.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import which from 'which';
import { installOnce } from '../editor/harness/editors';
import { isolation } from '../editor/harness/launch';
import { PROJECT, testCache } from '../support/sandbox';

const NODE_VERSION = '22.22.2';
/** As deep in the project as test/support, whose code finds the build from its own place. */
const BUNDLES = 'out/windows';
/** It only ends a hang. */
const DEADLINE = 900_000;
/** Node refuses the older Windows that wine pretends to be by default. */
const IN_NEW_WINDOWS = String.raw`{ wine wineboot -i && wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f; } >"$HOME/boot.log" 2>&1 || cat "$HOME/boot.log"; exec wine "$@"`;

function windowsNode() {
  if (!which.sync('wine', { nothrow: true })) throw new Error('They need wine (apt-get install wine wine64).');
  const prefix = testCache(`windows-node-${NODE_VERSION}`);
  installOnce(prefix, `nodejs=${NODE_VERSION}`, ['--platform', 'win-64', '--no-deps']);
  return join(prefix, 'node.exe');
}

/** tsx needs a native program of its own, so Windows is given plain JavaScript. Returns mocha's arguments. */
function bundleSuites(names) {
  const all = readdirSync(__dirname).flatMap((file) => /^(.+)\.test\.ts$/.exec(file)?.[1] ?? []);
  const unknown = names.find((name) => !all.includes(name));
  if (unknown) throw new Error(`No suite is named ${unknown}. There are: ${all.join(', ')}.`);
  const suites = (names.length > 0 ? names : all).map((name) => `${name}.test`);
  const entryPoints = Object.fromEntries(suites.map((suite) => [suite, join(__dirname, `${suite}.ts`)]));
  buildSync({
    entryPoints: { ...entryPoints, setup: join(PROJECT, 'test/support/setup.ts') },
    outdir: join(PROJECT, BUNDLES),
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
  return ['--require', `./${BUNDLES}/setup.js`, ...suites.map((suite) => `${BUNDLES}/${suite}.js`)];
}

/** Each run has a Windows of its own, without a network. */
function runUnderWine(command) {
  const home = mkdtempSync(join(tmpdir(), 'surf-wine-'));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    WINEPREFIX: join(home, 'windows'),
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };
  // Under wine, Node cannot write to a pipe from outside.
  const log = join(home, 'output.log');
  const output = openSync(log, 'a');
  try {
    const [program, ...args] = [...isolation(), 'sh', '-c', IN_NEW_WINDOWS, 'sh', ...command];
    const options = { cwd: PROJECT, env, stdio: ['ignore', output, output], timeout: DEADLINE };
    const { status, error } = spawnSync(program, args, options);
    console.log(readFileSync(log, 'utf8'), error?.message ?? '');
    return status ?? 1;
  } finally {
    closeSync(output);
    // This ends the programs of our own prefix only.
    for (const flag of ['--kill', '--wait']) spawnSync('wineserver', [flag], { env });
    rmSync(home, { recursive: true, force: true });
  }
}

let node;
try {
  node = windowsNode();
} catch (error) {
  console.log(`The Windows tests did NOT run. ${error.message}`);
  process.exit(process.env.CI ? 1 : 0);
}
const words = process.argv.slice(2);
const firstOption = words.findIndex((word) => word.startsWith('-'));
const options = firstOption < 0 ? [] : words.splice(firstOption);
const suites = bundleSuites(words);
execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: PROJECT, stdio: 'inherit' });
const mocha = [
  require.resolve('mocha/bin/mocha.js'),
  '--no-config',
  '--no-color',
  '--timeout=120000',
  '--forbid-only',
  '--exit',
];
process.exitCode = runUnderWine([node, '--disable-warning=ExperimentalWarning', ...mocha, ...suites, ...options]);
