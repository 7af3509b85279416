// Stands between the editor's terminal and an agent. It takes the command from a file, which it removes: the editor
// would expand `${env:TOKEN}` in an argument, and a terminal that is revived after a restart would send the packet again.
// It also tells the editor what an agent said that ended at once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { constants } from 'node:os';
import { causeOf } from '../../../../base/errors';
import { createFile } from '../../../../base/files';
import { childEnvironment } from '../../../../base/programs';
import { exitOf, type Exit } from '../../../../transfer/last-words';

const [commandFile = '', reportFile = ''] = process.argv.slice(2);
if (!existsSync(commandFile)) process.exit(0);
const [program = '', ...args] = JSON.parse(readFileSync(commandFile, 'utf8')) as string[];
rmSync(commandFile);
const child = spawn(program, args, { stdio: ['inherit', 'inherit', 'pipe'], env: childEnvironment() });
let isClosing = false;

// The terminal sends Ctrl+C to the agent too, and it is the agent's to act on.
process.on('SIGINT', () => undefined);
for (const signal of ['SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    isClosing = true;
    child.kill(signal);
  });
}
// A terminal that has closed takes no more output.
process.stderr.on('error', () => undefined);

async function relay(): Promise<number> {
  const ended = await exitOf(child, process).catch((error: unknown): Exit => ({
    exit: 127,
    isAtOnce: true,
    words: `Cannot start ${program}: ${causeOf(error)}.`,
  }));
  const { exit, isAtOnce } = ended;
  if (isClosing || !isAtOnce) return typeof exit === 'number' ? exit : 128 + constants.signals[exit as NodeJS.Signals];
  // Its standard output must stay a terminal, so what it wrote there is only on the screen.
  const isOnScreen = typeof exit === 'number' && exit !== 0;
  createFile(reportFile, JSON.stringify({ ...ended, isOnScreen }), { mode: 0o600, disposable: true });
  if (isOnScreen) {
    process.removeAllListeners('SIGINT').removeAllListeners('SIGTERM').removeAllListeners('SIGHUP');
    process.stdout.write(`\nIt ended with exit code ${exit}. Press Enter to close this terminal.\n`);
    await once(process.stdin, 'readable');
  }
  // For any other code the editor would add a notice of its own.
  return 0;
}

void relay().then((code) => process.exit(code));
