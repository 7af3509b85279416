// npm run test:editor [-- NAME… [--grep TEXT] [--bail] [--patience SECONDS]]
// runs the suites in test/editor/suites inside a real editor.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PROJECT } from '../support/sandbox';
import { findEditor, NoEditor } from './harness/editors';
import { isolation } from './harness/launch';
import { report, runSuites } from './harness/run-suites';

const SUITES = join(__dirname, 'suites');
const OPTIONS = { grep: { type: 'string' }, bail: { type: 'boolean' }, patience: { type: 'string' } };
const WINDOWS = ['folder', 'multi-root', 'untrusted', 'linked', 'alone'];

/** `x.untrusted.test.ts`, `x.multi-root.test.ts` and `x.linked.test.ts` get such a window, and `x.alone.test.ts` a fresh one. */
const windowOf = (file) => WINDOWS.find((window) => file.endsWith(`.${window}.test.ts`)) ?? 'folder';

function chooseSuites(names) {
  const all = readdirSync(SUITES).filter((file) => file.endsWith('.test.ts'));
  const unknown = names.find((name) => !all.some((file) => file.startsWith(name)));
  if (unknown) throw new Error(`No suite starts with "${unknown}". There are: ${all.join(', ')}.`);
  return all.filter((file) => names.length === 0 || names.some((name) => file.startsWith(name))).sort();
}

async function main() {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: OPTIONS });
  const suites = chooseSuites(positionals);
  const editor = await findEditor();
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: PROJECT, stdio: 'inherit' });
  console.log(`Testing in ${editor.name}, ${isolation().length > 0 ? 'without' : 'not cut off from'} the network.`);
  const startedAt = Date.now();
  const patience = values.patience && Number(values.patience) * 1000;
  const results = [];
  for (const window of WINDOWS) {
    const files = suites.filter((file) => windowOf(file) === window).map((file) => join(SUITES, file));
    const groups = window === 'alone' ? files.map((file) => [file]) : [files];
    for (const group of groups.filter(({ length }) => length > 0)) {
      results.push(await runSuites(editor, group, { window, ...values, patience }));
    }
  }
  return report(results, startedAt);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

main().then(
  (code) => (process.exitCode = code),
  (error) => {
    const maySkip = error instanceof NoEditor && !process.env.CI;
    console.error(maySkip ? `${error.message}\nThe editor tests did NOT run.` : error.message);
    process.exitCode = maySkip ? 0 : 1;
  },
);
