// What an action is: its names on each surface, its input, and a run that gives data and a report.
import type { ExtraHomes } from '../agents/list';
import { SurfError } from '../base/errors';
import type { SessionView } from '../health/session-view';
import type { Model } from '../model/model';
import type { Chunk } from '../output/deliver';
import type { Fields, InputOf } from './input';
import type { Report } from './report';

export interface Action<Name extends string = string, Declared extends Fields = Fields, Data = unknown> {
  /** Its key in the table, and its words on the command line: `status`, `handoff write`. */
  name: Name;
  /** Its line in `surf --help`. An action without one is not on the command line. */
  summary?: string;
  input: Declared;
  /** False for a command that has no `--json`. */
  json?: false;
  /** Whether it can change a file or start a program. An untrusted workspace then refuses it. */
  writes?: true;
  /** It needs no more than the session's summary, so a named transcript's record is not made for it. */
  needsOnlySummary?: true;
  /** The inputs with which an action that `writes` only reads. */
  onlyReads?(input: InputOf<Declared>): boolean;
  tool?: Tool<keyof Declared & string>;
  chat?: SlashCommand<InputOf<Declared>>;
  editor?: EditorCommand<keyof Declared & string>;
  run(input: InputOf<Declared>, context: Context): Result<Data> | Promise<Result<Data>>;
}

/** A tool for agents, over MCP and in the editor. Each word here is spent from the agent's context. */
export interface Tool<Key extends string = string> {
  name: string;
  title: string;
  description: string;
  /** The inputs that an agent may give. The session is added for an action that takes one. */
  input?: { [Name in Key]?: ToolArgument };
  /** What the editor asks the user before a tool that writes. */
  confirmation?: string;
}

export interface ToolArgument {
  description?: string;
  choices?: readonly string[];
  maxLength?: number;
  required?: true;
}

/** A command of `@surf`. Actions may share a name: the first whose `parse` takes the words is run. */
interface SlashCommand<Input = unknown> {
  name: string;
  /** One of the actions that share a name has it. */
  description?: string;
  /** The input for the words that follow the command. Without it, they are ignored. */
  parse?(words: string): Input | undefined;
}

/** `contextSurf.<command>`. Unless the editor registers a handler of its own, it asks, runs and shows the report. */
export interface EditorCommand<Key extends string = string> {
  command: string;
  title: string;
  /** A codicon's name. */
  icon?: string;
  /** A question for each input that the user types. */
  questions?: { [Name in Key]?: string };
  /** The report's verbatim text goes to the clipboard under this name, and is not shown. */
  copies?: string;
}

export interface Result<Data = unknown> {
  /** What `--json` prints. It is undefined when the action has printed as it went. */
  data: Data;
  report: Report;
  /** 1 for a failed check. */
  exitCode?: number;
}

/** What a surface gives to a run. */
export interface Context {
  surface: 'cli' | 'tool' | 'chat' | 'editor';
  /** Where a relative path starts. */
  cwd: string;
  /** The workspace folder that is meant, and all that are open. */
  root: string;
  roots: string[];
  isTrusted: boolean;
  /** Where Context Surf itself is installed. */
  packageFolder: string;
  homes?: ExtraHomes;
  /** False only on the command line, when neither `--session` nor `--transcript` is given. */
  namesSession: boolean;
  /** The one session that is meant. The surface's own error says when there is none, or several. */
  session(options?: { tailFirst?: boolean; withChain?: boolean }): Promise<SessionView>;
  /** Undefined when there is none, or with `mustBeLive` when none is named or live, or with `mustBeClear` when several could be meant. */
  optionalSession(options?: { mustBeLive?: true; mustBeClear?: true }): Promise<SessionView | undefined>;
  warn(text: string): void;
  /** Says how a long run is going. The surface decides when that is worth showing. */
  progress: (text: string, fraction?: number) => void;
  signal?: AbortSignal;
  /** Asks the user, and never the agent. Undefined where no user can be asked. */
  consent?: (question: string, detail: string) => Promise<boolean>;
  /** Only the command line has one. */
  terminal?: Terminal;
  editor?: Editor;
}

/** What only the editor can do for a run. */
export interface Editor {
  /** One of these agents by its id, or a model of the editor. `preferred` is an agent's id, or null for such a model. */
  chooseModel(agents: { id: string; name: string }[], preferred: string | null): Promise<string | Model>;
  /** Saves what the user has typed into this file. */
  saveEdits(path: string): Promise<void>;
}

/** What an action needs in order to ask, or to print as it goes. */
export interface Terminal {
  isJson: boolean;
  /** Whether a person is there to answer. */
  canAsk: boolean;
  /** Whether standard output is a screen. */
  isScreen: boolean;
  /** How many characters fit on a line of that screen. */
  columns: number | undefined;
  say(text: string): void;
  clearScreen(): void;
  /** Replaces the last line of standard error where that is a screen, or clears it. */
  rewriteLine(text?: string): void;
  /** Passes a program's output on. False once its reader has gone. */
  write(chunk: Chunk): Promise<boolean>;
  /** Resolves at Ctrl+C, or when nobody reads any more. */
  untilStopped(): Promise<unknown>;
  /** One line from the user, or none after Ctrl+C or Ctrl+D. Check `canAsk` first. */
  ask(question: string): Promise<string>;
  /** The index of the choice that the user picks. Undefined when they cancel, or when nobody can be asked. */
  pick(question: string, choices: string[]): Promise<number | undefined>;
  /** False when nobody can be asked: silence is never consent. */
  confirm(question: string): Promise<boolean>;
  /**
   * Turns the signals that would end this process into an abort, so that `work` can end what it started.
   * With `childHasKeys`, Ctrl+C is the child's to act on: the terminal sends it there too.
   */
  interruptible<Value>(work: (signal: AbortSignal) => Promise<Value>, childHasKeys?: boolean): Promise<Value>;
}

export class UntrustedError extends SurfError {
  constructor() {
    super('This workspace is not trusted, so Context Surf only displays. It writes and starts nothing.');
  }
}

/** Infers the types of an action's input and data. */
export function defineAction<const Name extends string, Declared extends Fields, Data>(
  action: Action<Name, Declared, Data>,
): Action<Name, Declared, Data> {
  return action;
}

/** The editor and its chat use plain words, where agents and the command line have the skill's terms. */
export function isInEditor({ surface }: Pick<Context, 'surface'>): boolean {
  return surface === 'editor' || surface === 'chat';
}

/** For an action that works only on the command line. */
export function terminalOf({ terminal }: Context): Terminal {
  if (!terminal) throw new SurfError('This works only on the command line.');
  return terminal;
}

/** Runs work that Ctrl+C, or the surface's own cancelling, can abort. */
export function cancellable<Value>(context: Context, work: (signal?: AbortSignal) => Promise<Value>): Promise<Value> {
  return context.terminal ? context.terminal.interruptible(work) : work(context.signal);
}

/** The part of a context that a tool, chat or the editor supplies. */
export interface Invocation extends Pick<
  Context,
  'surface' | 'roots' | 'isTrusted' | 'packageFolder' | 'homes' | 'signal' | 'consent' | 'editor'
> {
  findSession(): Promise<SessionView | undefined>;
  progress?: Context['progress'];
}

/** Runs an action off the command line. Its warnings join its report, and `view` is the session that it was about. */
export async function runAction<Declared extends Fields, Data>(
  action: Action<string, Declared, Data>,
  input: InputOf<Declared>,
  invocation: Invocation,
): Promise<Result<Data> & { view?: SessionView }> {
  if (action.writes && !invocation.isTrusted && !action.onlyReads?.(input)) throw new UntrustedError();
  const warnings: string[] = [];
  let view: SessionView | undefined;
  const optionalSession = async (): Promise<SessionView | undefined> => (view ??= await invocation.findSession());
  const result = await action.run(input, {
    progress: () => undefined,
    ...invocation,
    get root() {
      const root = view?.root ?? invocation.roots[0];
      if (root === undefined) throw new SurfError('Open a folder first.');
      return root;
    },
    get cwd() {
      return this.root;
    },
    namesSession: true,
    optionalSession,
    async session() {
      const found = await optionalSession();
      if (found) return found;
      throw new SurfError('No agent session was found in this workspace. A new chat can take a minute to be saved.');
    },
    warn: (text) => warnings.push(text),
  });
  return { ...result, report: { ...result.report, warnings: [...warnings, ...(result.report.warnings ?? [])] }, view };
}
