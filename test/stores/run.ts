// npm run test:stores [-- FILE… --grep TEXT]: the tests of agents' SQLite stores, on a Node that has node:sqlite.
// They use the built `surf`, so build first.
import { spawnSync } from 'node:child_process';
import { nodeWithSqlite } from '../support/new-node';
import { PROJECT } from '../support/sandbox';

let node;
try {
  node = nodeWithSqlite();
} catch (error) {
  console.log(`The tests of SQLite stores did NOT run: they need Node 22.13 or later. ${error.message}`);
  process.exit(process.env.CI ? 1 : 0);
}
const words = process.argv.slice(2);
const files = words.some((word) => word.endsWith('.test.ts')) ? [] : ['test/stores/*.test.ts'];
const mocha = ['--disable-warning=ExperimentalWarning', require.resolve('mocha/bin/mocha.js'), ...files, ...words];
process.exit(spawnSync(node, mocha, { cwd: PROJECT, stdio: 'inherit' }).status ?? 1);
