// Condensing a command's output as it streams past.
import { setFlagsFromString } from 'node:v8';
import { causeOf, describeError, errorCode, UsageError } from '../base/errors';
import { quoteWord } from '../base/shell';
import { counted, oneLine, plainText } from '../base/text';
import { SECOND } from '../base/time';
import { asksForContent } from '../output/answers';
import { FILTERS } from '../output/condense';
import { condenseStream, jobHere, type Chunk, type OutputJob, type RunningOutput } from '../output/deliver';
import { startProgram, type Program } from '../output/run-program';
import { redactedStart } from '../secrets/redact';
import { defineAction, terminalOf, type Context, type Terminal } from './action';
import { field } from './input';

const FORWARDED_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const FILTER_MODE = field.choice(
  'MODE',
  'blocks keeps whole failures; keywords keeps the last 10 lines and lines with a failure word',
  FILTERS,
);

const RUN = defineAction({
  name: 'run',
  summary: 'Run a command, given after --, and print its output condensed',
  input: { words: field.words('CMD'), mode: FILTER_MODE },
  json: false,
  writes: true,
  async run({ words, mode }, context) {
    if (!words[0]) throw new UsageError('The program has no name. See surf run --help.');
    const job = jobHere(words.map(quoteWord).join(' '), mode);
    return { data: undefined, report: {}, exitCode: await runCondensed(words, job, context) };
  },
});

const FILTER = defineAction({
  name: 'filter',
  summary: 'Condense the output of a command from standard input',
  input: {
    command: field.text('CMD', 'The command that printed it'),
    // Windows gives a crash a negative code, and so does Python for a signal.
    exitCode: field.count('Its exit code', -(2 ** 31)),
    mode: FILTER_MODE,
  },
  json: false,
  writes: true,
  async run({ command = '', exitCode = null, mode }, context) {
    const job = jobHere(command, mode);
    if (process.stdin.isTTY) throw new UsageError('surf filter reads standard input: pipe a command into it.');
    await printCondensed(job, { chunks: standardInput(), ending: () => Promise.resolve({ exitCode }) }, context);
    process.stdin.destroy();
    return { data: undefined, report: {} };
  },
});

export const OUTPUT_ACTIONS = [RUN, FILTER];

/** Runs the program as a shell would, with its signals, and returns its exit code. */
async function runCondensed([name = '', ...args]: string[], job: OutputJob, context: Context): Promise<number> {
  const isContent = asksForContent(job.command) === 'surely';
  let program: Program | undefined;
  const forward = (signal: NodeJS.Signals): void => {
    // A terminal has sent its keys' signals to the program too, and many programs take a second one as "quit at once".
    const isFromKeys = process.stdin.isTTY && (signal === 'SIGINT' || signal === 'SIGQUIT');
    if (!isFromKeys) program?.signal(signal);
  };
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  try {
    program = await startProgram(name, args, !isContent);
  } catch (error) {
    const isMissing = errorCode(error) === 'ENOENT';
    context.warn(
      `Cannot run ${name}: ${isMissing ? 'command not found' : causeOf(error)}.${isMissing ? quotingHint(name, args) : ''}`,
    );
    return isMissing ? 127 : 126;
  }
  if (!isContent) {
    const { chunks, stop } = withProgressLine(job.command, program.chunks, terminalOf(context));
    await printCondensed(job, { chunks, ending: () => program.ending }, context, stop).finally(stop);
    if (program.release()) context.warn(`${name} left a process running. What that prints from now on is not shown.`);
  }
  const { exitCode, signal } = await program.ending;
  for (const forwarded of FORWARDED_SIGNALS) process.off(forwarded, forward);
  // Ending in the same way lets a shell's loop stop. A crash is left as its code, so that we dump no core of our own.
  if (signal && ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'].includes(signal)) process.kill(process.pid, signal);
  return exitCode;
}

/** `surf run "npm test"` names one program with a space in its name. No shell is started unasked. */
function quotingHint(name: string, args: string[]): string {
  if (!/\s/.test(name.trim())) return '';
  const line = [name.trim(), ...args.map(quoteWord)].join(' ');
  if (!/[|&;<>$`*?(\n]|^\w+=/.test(name)) return ` Leave out the quotes: surf run -- ${line}`;
  return ` It needs a shell: surf run -- ${process.platform === 'win32' ? `cmd /c "${line}"` : `sh -c ${quoteWord(line)}`}`;
}

/** Prints the condensed form, or the bytes as they came. Stops early when the reader has gone, as `head` does. */
async function printCondensed(
  job: OutputJob,
  output: Omit<RunningOutput, 'onFault'>,
  context: Context,
  beforePrinting?: () => void,
): Promise<void> {
  // Left alone, V8 answers a long stream of short-lived strings by adding 30 MB to its young generation.
  setFlagsFromString('--semi-space-growth-factor=1');
  const onFault = (error: unknown): void => context.warn(`The output is not condensed. ${describeError(error)}`);
  for await (const chunk of condenseStream(job, { ...output, onFault })) {
    beforePrinting?.();
    if (!(await terminalOf(context).write(chunk))) return;
  }
}

/** One line on a terminal, from the first second until `stop`, so that a quiet run is not taken for a hung one. */
function withProgressLine(
  command: string,
  source: AsyncIterable<Chunk>,
  terminal: Terminal,
): { chunks: AsyncGenerator<Chunk>; stop: () => void } {
  let [size, seconds] = [0, 0];
  const timer = setInterval(() => {
    const name = redactedStart(oneLine(plainText(command)), 40);
    terminal.rewriteLine(`Running ${name}: ${++seconds} s, ${counted(size, 'byte')} of output`);
  }, SECOND);
  async function* measured(): AsyncGenerator<Chunk> {
    for await (const chunk of source) {
      size += chunk.bytes.length;
      yield chunk;
    }
  }
  function stop(): void {
    clearInterval(timer);
    terminal.rewriteLine();
  }
  return { chunks: measured(), stop };
}

async function* standardInput(): AsyncGenerator<Chunk> {
  for await (const bytes of process.stdin) if (bytes instanceof Uint8Array) yield { stream: 'stdout', bytes };
}
