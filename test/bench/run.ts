// npm run bench [-- NAME…] measures the built product and prints one Markdown table. See docs/measurements.md.
import { rmSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { sandbox } from '../support/sandbox';
import { added } from './cases/added';
import { commands } from './cases/commands';
import { editor } from './cases/editor';
import { figures } from './cases/figures';
import { large, many, review, untracked, write } from './cases/handoffs';
import { cold, hook, huge, statusline, tail, warm } from './cases/reading';
import { recall } from './cases/recall';
import { rivals } from './cases/rivals';
import { store } from './cases/store';
import { condense, find, idle } from './cases/workspace';
import { markdownTable } from './measure';

const MAIN_TARGETS = { hook, statusline, tail, cold, write, many, large, untracked, recall, added };
const CASES = { ...MAIN_TARGETS, review, warm, huge, condense, find, idle, store, figures, editor, rivals, commands };

async function rowsOf(name) {
  const box = sandbox();
  const startedAt = Date.now();
  try {
    return await CASES[name](box);
  } catch (error) {
    console.error(error.message);
    return [{ work: name, measured: 'failed to run', holds: false }];
  } finally {
    rmSync(box.base, { recursive: true, force: true });
    console.error(`${name}: ${Math.round((Date.now() - startedAt) / 1000)} s`);
  }
}

async function main(names) {
  const unknown = names.find((name) => !Object.hasOwn(CASES, name));
  if (unknown) {
    console.error(`No benchmark is named "${unknown}". There are: ${Object.keys(CASES).join(', ')}.`);
    return 2;
  }
  const rows = [];
  for (const name of names.length > 0 ? names : Object.keys(CASES)) rows.push(...(await rowsOf(name)));
  const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`\n${machine}, ${process.platform}, Node ${process.versions.node}.\n\n${markdownTable(rows)}`);
  return rows.some(({ holds }) => holds === false) ? 1 : 0;
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

main(process.argv.slice(2)).then((code) => (process.exitCode = code));
