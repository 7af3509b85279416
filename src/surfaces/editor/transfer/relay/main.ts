// Stands between the editor's terminal and an agent whose arguments had to be hidden from the editor.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { causeOf } from '../../../../base/errors';
import { childEnvironment } from '../../../../base/programs';
import { restoreVariables } from './words';

const [program = '', ...args] = process.argv.slice(2).map(restoreVariables);
const child = spawn(program, args, { stdio: 'inherit', env: childEnvironment() });

// The terminal sends Ctrl+C to the agent too, and it is the agent's to act on.
process.on('SIGINT', () => undefined);
for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));

child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
child.on('error', (error) => {
  process.stderr.write(`Cannot start ${program}: ${causeOf(error)}.\n`);
  process.exit(127);
});
