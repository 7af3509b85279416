// Reads a command line as the programs that it runs, and where.
import { baseName, resolvePath } from '../base/paths';
import { parseShell, quoteWord, type Joiner, type ShellCommand, type Word } from '../base/shell';
import { memoized } from '../base/text';

/** One program that a command line runs, seen through its wrappers, chains, groups and inner shells. */
export interface Step {
  /** Without its folder, or an ending such as `.exe`. */
  program: string;
  args: string[];
  /** The program and its arguments on one line, for patterns and for comparing. */
  text: string;
  /** The programs that it ran through, such as `sudo`. */
  wrappers: string[];
  /** Where it ran: absolute, or from where the line began. Null when that is computed, or on another machine. */
  folder: string | null;
  outputs: ShellCommand['outputs'];
  input: string;
  /** The steps that its output is piped through. */
  filters: Step[];
  /** It reads the output of the step before it. */
  isFilter: boolean;
  /** The line exits 0 only if this step ran and did. */
  decidesExit: boolean;
  /** It runs whether or not the steps before it succeed. */
  alwaysRuns: boolean;
  /** How to run it alone, from `folder`. Null when that depends on more than its own text, or reaches elsewhere. */
  alone: string | null;
}

/** What the earlier commands of a shell have left for the next. */
interface Shell {
  folder: string | null;
  /** The commands that set up its environment. Null after one that cannot be repeated. */
  setup: string[] | null;
  pipefail: boolean;
  exitsOnError: boolean;
}

/** What holds for all the commands of a group or an inner shell. */
interface Outer extends Pick<Step, 'decidesExit' | 'alwaysRuns' | 'wrappers'> {
  depth: number;
}

const DEEPEST_SHELL = 3;
const LONGEST_PIPE = 50;
const ENTERS = /^(?:cd|pushd|popd|chdir|Set-Location)$/i;
const SETS_UP = /^(?:export|unset|source|\.|eval|nvm|conda|mamba|micromamba|pyenv|workon)$/;
const KNOWN_SETUP =
  /^(?:export|unset|nvm use|\w+ activate|workon)\b|^(?:source|\.) (?:\S*[\\/])?(?:activate|\.env(?:\.test)?|env|nvm\.sh)$/;
/** These mean the same in a later shell. */
const STABLE_VARIABLES = /\$\{?(?:PWD|HOME|PATH|PYTHONPATH)\b\}?|\$\(pwd\)/g;

/** A program that only runs another. */
interface Wrapper {
  /** Its own first words, each followed by a space. */
  opening: RegExp;
  /** Its flags that take a value. */
  valued?: RegExp;
  /** How many operands of its own precede the command, such as a container's name. */
  operands?: number;
  /** The command is one string, for a shell. */
  takesScript?: boolean;
  /** The command runs in a container or on another machine. */
  isElsewhere?: boolean;
  /** Running it again has effects of its own, or depends on its input. */
  isOneOff?: boolean;
}

const CONTAINER_FLAGS =
  /^(?:-[euwvplmh]|--(?:env|env-file|user|workdir|volume|publish|name|network|entrypoint|platform|mount|index|gpus|memory|label|add-host|cpus))$/;
const CONTAINER = String.raw`^(?:docker|podman)(?:[ -]compose (?:(?:-[fp]|--(?:file|profile|env-file|project-name)) \S+ )*| )`;

const WRAPPERS: Wrapper[] = [
  { opening: /^(?:!|time|nohup|exec|caffeinate|unbuffer|cross-env|nyc|c8|command(?! -[vV])) / },
  { opening: /^(?:env|nice|ionice|stdbuf|xvfb-run|dotenv) /, valued: /^-[unscef]$/ },
  { opening: /^g?timeout /, valued: /^-[sk]$/, operands: 1 },
  { opening: /^(?:sudo|doas) /, valued: /^-[ug]$/, isOneOff: true },
  { opening: /^xargs /, valued: /^-[IdnPLs]$/, isOneOff: true },
  { opening: /^rtk (?:(?:test|err|proxy|summary) )?|^surf run /, valued: /^--mode$/ },
  {
    opening: /^(?:npx|pnpx|bunx|uvx|pipx run|(?:npm|pnpm|yarn|bun|bundle|composer) (?:exec|dlx|x)) /,
    valued: /^(?:-[pw]|--(?:package|from|with|python|workspace))$/,
  },
  { opening: /^pnpm (?:(?:--filter|-F|-C|--dir) \S+|-r) exec / },
  {
    opening: /^(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|conda|mamba|micromamba|coverage) run /,
    valued: /^(?:-[npe]|--(?:name|prefix|cwd|with|python|project|directory|package|extra|group|env-file|source))$/,
  },
  { opening: /^(?:python[\d.]*|py|pypy3?) (?:-[uBbOI3][\d.]* |-[WX] ?\S+ )*-m / },
  { opening: /^(?:(?:mise|asdf) (?:exec|x)|(?:op|doppler|dotenvx|infisical|devbox) run) (?:\S+ ){0,6}?-- / },
  { opening: /^nix (?:develop|shell) (?:\S+ ){0,4}?(?:-c|--command) / },
  { opening: /^direnv exec /, operands: 1 },
  { opening: new RegExp(`${CONTAINER}exec `), valued: CONTAINER_FLAGS, operands: 1, isElsewhere: true },
  { opening: new RegExp(`${CONTAINER}run `), valued: CONTAINER_FLAGS, operands: 1, isElsewhere: true, isOneOff: true },
  { opening: /^(?:kubectl|oc) (?:\S+ ){0,4}?exec (?:\S+ ){0,6}?-- /, isElsewhere: true, isOneOff: true },
  { opening: /^(?:sail|ddev exec|wsl) /, valued: /^-[du]$/, isElsewhere: true },
  { opening: /^ssh /, valued: /^-[ipolFJ]$/, operands: 1, takesScript: true, isElsewhere: true, isOneOff: true },
  { opening: /^(?:ba|z|da|k|fi)?sh (?:-\S+ |pipefail ){0,4}?-[a-z]*c[a-z]* |^nix-shell --run /, takesScript: true },
  { opening: /^(?:pwsh|powershell) (?:\S+ ){0,4}?-c(?:ommand)? |^cmd (?:\/\w )*\/c /i, takesScript: true },
];
const ANY_WRAPPER = new RegExp(WRAPPERS.map(({ opening }) => opening.source).join('|'), 'i');
const OPENING_WORDS = 14;
const MOST_WRAPPERS = 8;

interface Unwrapped {
  /** The program that does the work, and its arguments; or the words of `script`. */
  words: Word[];
  /** The line that an inner shell was given. */
  script?: string;
  wrappers: string[];
  isElsewhere: boolean;
  isRepeatable: boolean;
}

/** The steps of a command line, in order. A line cannot be fully understood without running it, so doubt is `null`. */
export const stepsOf = memoized(8, (line: string): Step[] => {
  const shell = { folder: '.', setup: [], pipefail: false, exitsOnError: false };
  return walk(parseShell(line), shell, { decidesExit: true, alwaysRuns: true, wrappers: [], depth: 0 });
});

function walk(commands: ShellCommand[], shell: Shell, outer: Outer): Step[] {
  const steps: Step[] = [];
  let piped: Step[] = [];
  let before: Joiner = ';';
  commands.forEach((command, index) => {
    const inner = {
      ...outer,
      decidesExit: outer.decidesExit && before !== '||' && passesOnFailure(commands, index, shell),
      alwaysRuns: outer.alwaysRuns && (before === ';' || before === '&'),
    };
    const own = command.group ? stepsOfGroup(command, shell, inner) : stepsOfCommand(command, shell, inner);
    piped = piped.slice(-LONGEST_PIPE);
    for (const step of piped) step.filters.push(...own);
    for (const step of piped.length > 0 ? own : []) step.isFilter = true;
    piped = command.next === '|' ? [...piped, ...own] : [];
    if (command.next !== '|') before = command.next;
    steps.push(...own);
  });
  return steps;
}

/** Whether a failure of this command becomes the exit code of its whole list. */
function passesOnFailure(commands: ShellCommand[], index: number, { pipefail, exitsOnError }: Shell): boolean {
  if (commands[index]?.next === '|' && !pipefail) return false;
  let isChained = false;
  for (let at = index; at < commands.length; at++) {
    const next = commands[at]?.next;
    if (next === '&') return false;
    if (next === '||') return /^exit(?: [1-9$].*)?$/.test(typed(commands[at + 1]?.words ?? []));
    if (next === ';') return at === commands.length - 1 || (exitsOnError && !isChained);
    isChained ||= next === '&&';
  }
  return true;
}

function stepsOfGroup(command: ShellCommand, shell: Shell, outer: Outer): Step[] {
  const { kind, commands = [] } = command.group ?? {};
  if (kind !== 'construct')
    return redirected(walk(commands, kind === 'subshell' ? { ...shell } : shell, outer), command);
  const inside = { ...shell };
  const steps = walk(commands, inside, { ...outer, decidesExit: false, alwaysRuns: false });
  if (inside.folder !== shell.folder) shell.folder = null;
  if (inside.setup !== shell.setup) shell.setup = null;
  return redirected(steps, command);
}

/** A group's redirections count as those of its last step. */
function redirected(steps: Step[], { outputs }: ShellCommand): Step[] {
  const last = steps.at(-1);
  if (last) last.outputs = [...last.outputs, ...outputs];
  return steps;
}

function stepsOfCommand(command: ShellCommand, shell: Shell, outer: Outer): Step[] {
  const call = unwrap(command.words);
  const wrappers = [...outer.wrappers, ...call.wrappers];
  const decidesExit = outer.decidesExit && !call.wrappers.includes('!');
  const [first, ...rest] = call.words;
  const program = baseName(first?.text ?? '').replace(/\.(?:exe|cmd|bat)$/i, '');
  const script = call.script ?? (/^(?:ba|z|da)?sh$/.test(program) && rest.length === 0 ? command.input : '');
  if (script && outer.depth < DEEPEST_SHELL)
    return redirected(stepsOfScript(script, command, call, shell, { ...outer, wrappers, decidesExit }), command);
  const args = rest.map(({ text }) => text);
  const isRepeatable = call.isRepeatable && command.input === '' && command.words.every(isLiteral);
  const step: Step = {
    program,
    args,
    text: [program, ...args].join(' '),
    wrappers,
    folder: call.isElsewhere ? null : shell.folder,
    outputs: command.outputs,
    input: command.input,
    filters: [],
    isFilter: false,
    decidesExit,
    alwaysRuns: outer.alwaysRuns,
    alone: isRepeatable && shell.setup ? [...shell.setup, typed(command.words)].join(' && ') : null,
  };
  followShell(shell, step, command.words);
  return [step];
}

function stepsOfScript(script: string, { words }: ShellCommand, call: Unwrapped, shell: Shell, outer: Outer): Step[] {
  const opening = words.slice(0, words.length - call.words.length);
  const isPlainShell = call.wrappers.length <= 1 && !call.isElsewhere && !/^\w+=/.test(words[0]?.text ?? '');
  const inside: Shell = {
    folder: isPlainShell ? shell.folder : '.',
    setup: isPlainShell ? shell.setup : [],
    pipefail: opening.some(({ text }) => text === 'pipefail'),
    exitsOnError: opening.some(({ text }) => /^-[a-z]*e[a-z]*$/.test(text)) && !call.isElsewhere,
  };
  const steps = walk(parseShell(script), inside, { ...outer, depth: outer.depth + 1 });
  if (isPlainShell) return steps;
  const isRepeatable = call.isRepeatable && call.script !== undefined && opening.every(isLiteral);
  for (const step of steps) {
    const inner = aloneFrom(step, step.folder);
    const again = isRepeatable && inner && `${typed(opening)} ${quoteWord(inner)}`;
    step.alone = again && shell.setup ? [...shell.setup, again].join(' && ') : null;
    // The inner `cd` is part of `alone` now.
    step.folder = call.isElsewhere || step.folder !== '.' ? null : shell.folder;
    if (step.folder === null && shell.folder !== '.') step.alone = null;
  }
  return steps;
}

function followShell(shell: Shell, step: Step, words: Word[]): void {
  const { program, args, text } = step;
  if (ENTERS.test(program)) {
    const target = words.findLast((word, index) => index > 0 && !/^(?:-.+|\/d)$/i.test(word.text));
    const isKnown = target && !target.expands && target.text !== '-' && shell.folder !== null;
    const isFromHome = target?.typed.startsWith('~');
    shell.folder = isKnown ? (isFromHome ? target.text : resolvePath(shell.folder, target.text)) : null;
    if (shell.folder === null) shell.setup = null;
    // What was sourced by a relative path cannot be found from the new folder.
    else if (shell.setup?.some((line) => /^(?:source|\.) [^/~$]|\$\{?PWD|\(pwd/.test(line))) shell.setup = null;
  } else if (program === 'set') {
    shell.pipefail ||= args.includes('pipefail');
    if (args.some((arg) => /^[-+][a-z]*e/.test(arg))) shell.exitsOnError = text.startsWith('set -');
  } else if ((SETS_UP.test(program) && !/^\w*(?:conda|mamba) (?!activate)/.test(text)) || /^\$env:/i.test(program)) {
    const isKnown = KNOWN_SETUP.test(text) && words.every(isLiteral);
    shell.setup = isKnown && shell.setup ? [...shell.setup, typed(words)] : null;
  }
}

function isLiteral({ expands, text }: Word): boolean {
  return !text.includes('\n') && !(expands && /[$`(…]/.test(text.replace(STABLE_VARIABLES, '')));
}

function typed(words: Word[]): string {
  return words.map((word) => word.typed).join(' ');
}

/** The step alone, as a line that first enters `folder` unless that is the current one. */
export function aloneFrom({ alone }: Step, folder: string | null): string | null {
  if (alone === null || folder === null || folder === '.') return alone;
  const path = folder.startsWith('~/') ? `~/${quoteWord(folder.slice(2))}` : quoteWord(folder);
  return `cd ${path} && ${alone}`;
}

/** Where a command line began, given the session's folder. */
export function startOf({ folder }: { folder?: string }, cwd: string | null): string | null {
  return folder === undefined ? cwd : resolvePath(cwd, folder);
}

/** Where a step ran, given where its line began. */
export function folderOf({ folder }: Pick<Step, 'folder'>, start: string | null): string | null {
  return folder === null || folder.startsWith('~') ? folder : resolvePath(start, folder);
}

/** The arguments that are neither a flag nor the value of one of the `valued` flags, up to a bare `--`. */
export function operandsOf(args: string[], valued?: RegExp): string[] {
  const end = args.indexOf('--');
  return (end === -1 ? args : args.slice(0, end)).filter(
    (arg, index) => !arg.startsWith('-') && !valued?.test(args[index - 1] ?? ''),
  );
}

/** A git step's subcommand and what follows it, past options such as `-C folder`. */
export function gitCall({ program, args, folder }: Step): { verb: string; args: string[]; folder: string | null } {
  const isVerb = (arg: string, index: number): boolean =>
    !arg.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? '');
  const at = program === 'git' ? args.findIndex(isVerb) : -1;
  if (at === -1) return { verb: '', args: [], folder };
  const entered = args.find((_, index) => index < at && args[index - 1] === '-C');
  const inside = entered?.includes('$') || folder === null ? null : resolvePath(folder, entered ?? '.');
  return { verb: args[at] ?? '', args: args.slice(at + 1), folder: inside };
}

/** A command without its variables and the programs around it, such as `conda run` or `docker compose exec`. */
function unwrap(all: Word[]): Unwrapped {
  const call: Unwrapped = { words: all, wrappers: [], isElsewhere: false, isRepeatable: true };
  while (call.wrappers.length < MOST_WRAPPERS) {
    const start = call.words.findIndex(({ typed }) => !/^\w+=/.test(typed));
    const words = (call.words = start === -1 ? [] : call.words.slice(start));
    const name = baseName(words[0]?.text ?? '').replace(/\.(?:exe|cmd)$/i, '');
    const line = `${[name, ...words.slice(1, OPENING_WORDS).map(({ text }) => text.slice(0, 100).replace(/\s/g, '_'))].join(' ')} `;
    const wrapper = ANY_WRAPPER.test(line) ? WRAPPERS.find(({ opening }) => opening.test(line)) : undefined;
    if (!wrapper) break;
    const opened = (wrapper.opening.exec(line)?.[0] ?? '').split(' ').length - 1;
    const inner = words.slice(commandStart(words, opened, wrapper));
    if (inner.length === 0) break;
    call.words = inner;
    call.wrappers.push(name);
    call.isElsewhere ||= wrapper.isElsewhere === true;
    call.isRepeatable &&= !wrapper.isOneOff && name !== '!';
    if (wrapper.takesScript) return { ...call, script: inner.map(({ text }) => text).join(' ') };
  }
  return call;
}

function commandStart(words: Word[], from: number, { valued, operands = 0 }: Wrapper): number {
  let at = from;
  for (let word; (word = words[at]?.text)?.startsWith('-') && word !== '--';) at += valued?.test(word) ? 2 : 1;
  at += operands;
  return words[at]?.text === '--' ? at + 1 : at;
}
