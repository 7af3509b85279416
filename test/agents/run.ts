// npm run test:agents [-- NAME… [--grep TEXT]]: runs suites/NAME.test.ts, or all, with the real clients and no network.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nodeWithSqlite } from '../support/new-node';
import { PROJECT, testCache } from '../support/sandbox';
import { installClients } from './rig/installed';

const SUITES = join(__dirname, 'suites');

function chosenSuites(names) {
  const all = readdirSync(SUITES).flatMap((file) => /^(.+)\.test\.ts$/.exec(file)?.[1] ?? []);
  const unknown = names.filter((name) => !all.includes(name));
  if (unknown.length > 0) throw new Error(`No suite is named ${unknown.join(' or ')}. There are: ${all.join(', ')}.`);
  return (names.length > 0 ? names : all).map((name) => join(SUITES, `${name}.test.ts`));
}

function run(program, args, env = process.env) {
  const { status, error } = spawnSync(program, args, { cwd: PROJECT, env, stdio: ['ignore', 'inherit', 'inherit'] });
  if (error) throw new Error(`Cannot start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

if (process.platform !== 'linux') {
  console.log('The tests with real clients did NOT run: they need Linux, to cut the clients off from the network.');
  process.exit(0);
}
const words = process.argv.slice(2);
const firstOption = words.findIndex((word) => word.startsWith('-'));
const mochaOptions = firstOption < 0 ? [] : words.splice(firstOption);
const suites = chosenSuites(words);

installClients();
// OpenCode's store needs it.
const node = nodeWithSqlite();
run(process.execPath, ['scripts/build.mjs']);

const namespace = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
// The clients have races of their own, so a test gets three tries. One that needs a second is reported as flaky.
const mocha = [require.resolve('mocha/bin/mocha.js'), '--reporter=spec', '--timeout=300000', '--retries=2', '--exit'];
run(
  'unshare',
  [...namespace, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', node, ...mocha, ...mochaOptions, ...suites],
  { PATH: `${dirname(node)}:/usr/bin:/bin:/usr/sbin:/sbin`, LANG: 'C.UTF-8', SURF_TEST_CACHE: testCache() },
);
