// Codex's app server: a private JSON-RPC connection, and what we ask it about threads.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, on } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { version } from '../../package.json';
import { causeOf, SurfError } from '../base/errors';
import { MEGABYTE } from '../base/files';
import { asArray, asObject, asString, isObject, parseJson, type JsonObject } from '../base/json';
import { samePath } from '../base/paths';
import { childEnvironment, type Invocation } from '../base/programs';
import { isLaterVersion, oneLine, plainText } from '../base/text';
import { MINUTE, SECOND } from '../base/time';
import { realPath } from '../base/workspace';
import { redactedStart } from '../secrets/redact';
import { killTree, OWN_TREE } from './clients';
import type { GoalStatus, ThreadFacts } from './transfer';

/** The first Codex that pins a thread, stores it before its first turn, and lists threads by their id. */
const OLDEST_CODEX = '0.171.0';
const TIMEOUT = 20 * SECOND;
/** A server finishes its writes when its input closes. One that has failed gets less time for that. */
const TIME_TO_EXIT = { well: 5 * SECOND, failed: SECOND };
const LONGEST_MESSAGE = 64 * MEGABYTE;
const APPROVAL = /^item\/(?:commandExecution|fileChange)\/requestApproval$/;

export interface ServerOptions extends Invocation {
  /** What messages call it. */
  name: string;
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** How long a call may go unanswered. */
  timeout?: number;
  signal?: AbortSignal;
}

/** An id goes onto a command line, where it must not pass for an option. */
export const THREAD_ID = /^\w[\w-]{0,79}$/;
const TURN_SILENCE = 15 * MINUTE;
const PINNED = 'Pinned';

const GOALS = new Map<unknown, GoalStatus>([
  ['active', 'active'],
  ['complete', 'complete'],
  ['paused', 'paused'],
  ['blocked', 'blocked'],
  ['usageLimited', 'blocked'],
  ['budgetLimited', 'blocked'],
]);

type Thread = ThreadFacts & { id: string };

/** The server is well, and said no. */
class Refusal extends SurfError {}

/** Runs a private server for as long as `work` takes. It locks the threads that it loads, so it never outlives the call. */
export async function withAppServer<Result>(
  options: ServerOptions,
  work: (server: AppServer) => Promise<Result>,
): Promise<Result> {
  if (options.signal?.aborted) throw cancelled();
  const server = new AppServer(options);
  const cancel = (): void => server.fail(cancelled());
  options.signal?.addEventListener('abort', cancel);
  try {
    const clientInfo = { name: 'context-surf', title: 'Context Surf', version };
    refuseOldServer(options.name, await server.call('initialize', { clientInfo }));
    server.send({ method: 'initialized' });
    return await work(server);
  } finally {
    options.signal?.removeEventListener('abort', cancel);
    await server.stop();
  }
}

/** A build from source calls itself 0.0.0. */
function refuseOldServer(name: string, { userAgent }: JsonObject): void {
  const found = /^[^/]*\/(?!0\.0\.0)(\d+\.\d+\.\d+)/.exec(asString(userAgent) ?? '')?.[1];
  if (found === undefined || !isLaterVersion(OLDEST_CODEX, found)) return;
  throw new SurfError(
    `${name} is version ${found}, and threads need ${OLDEST_CODEX} or later. Update Codex, or start a plain session (--plain).`,
  );
}

const cancelled = (): Error => new SurfError('It was cancelled.');

/** JSON-RPC over a program's standard streams, one message a line. */
export class AppServer {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private readonly events = new EventEmitter<{ message: [JsonObject]; failure: [] }>();
  private failure: Error | undefined;
  private lastId = 0;
  private unfinished = '';
  private stderr = '';

  constructor(private readonly options: ServerOptions) {
    const { program, args, cwd, env = childEnvironment() } = options;
    const child = (this.child = spawn(program, args, { cwd, env, ...OWN_TREE }));
    this.exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
    child.on('error', (error) => this.failBecause(`cannot be started: ${causeOf(error)}`));
    // What it leaves behind could hold its streams open.
    child.on('exit', () => killTree(child));
    child.on('close', (code, signal) => this.failBecause(this.describeExit(signal ?? `exit code ${code}`)));
    // A broken pipe is followed by the exit, which says more.
    child.stdin.on('error', () => undefined);
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.take(text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (this.stderr.length < MEGABYTE) this.stderr += text;
    });
  }

  /** Throws a `Refusal` for an error that the server answers with. */
  async call(method: string, params: JsonObject): Promise<JsonObject> {
    const id = ++this.lastId;
    const answer = this.wait(method, (message) => message.id === id && !message.method);
    this.send({ id, method, params });
    const { result, error } = await answer;
    if (isObject(result)) return result;
    if (!isObject(error)) throw this.nonsense(method);
    const cause = asString(error.message) ?? 'no reason given';
    throw new Refusal(`${this.options.name} refused ${method}: ${excerpt(cause)}.`);
  }

  /** The parameters of the next such notification. `silence` is how long the server may send nothing at all. */
  async notification(method: string, fits: (params: JsonObject) => boolean, silence: number): Promise<JsonObject> {
    const accepts = (message: JsonObject): boolean => message.method === method && fits(asObject(message.params));
    return asObject((await this.wait(method, accepts, silence)).params);
  }

  /** For an answer that lacks what it must hold. */
  nonsense(method: string): Error {
    return new SurfError(`${this.options.name} gave an answer to ${method} that makes no sense.`);
  }

  send(message: JsonObject): void {
    if (!this.failure) this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  fail(error: Error): void {
    this.failure ??= error;
    this.events.emit('failure');
  }

  async stop(): Promise<void> {
    const time = this.failure ? TIME_TO_EXIT.failed : TIME_TO_EXIT.well;
    this.failBecause('was stopped');
    this.child.stdin.end();
    await Promise.race([this.exited, sleep(time, undefined, { ref: false })]);
    killTree(this.child);
    await this.exited;
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  private async wait(what: string, accepts: (message: JsonObject) => boolean, silence?: number): Promise<JsonObject> {
    if (this.failure) throw this.failure;
    const timeout = silence ?? this.options.timeout ?? TIMEOUT;
    const timer = setTimeout(() => this.failBecause(`hangs: ${what} got no answer in ${timeout / SECOND} s`), timeout);
    const messages = on(this.events, 'message', { close: ['failure'] }) as AsyncIterable<[JsonObject]>;
    try {
      for await (const [message] of messages) {
        if (accepts(message)) return message;
        // Any message shows that the work goes on.
        if (silence !== undefined) timer.refresh();
      }
      throw this.failure;
    } finally {
      clearTimeout(timer);
    }
  }

  private take(text: string): void {
    if (this.failure) return;
    const pieces = text.split('\n');
    const rest = pieces.pop() ?? '';
    for (const piece of pieces) {
      this.receive(this.unfinished + piece);
      this.unfinished = '';
    }
    this.unfinished += rest;
    if (this.unfinished.length > LONGEST_MESSAGE) this.failBecause('sent a message of more than 64 MB');
  }

  private receive(line: string): void {
    if (this.failure || line.trim() === '') return;
    const message = parseJson(line);
    if (!isObject(message)) return this.failBecause(`answered nonsense: "${excerpt(line)}"`);
    const { id, method } = message;
    // Nobody is there to grant anything, and an unanswered request would wait for ever.
    if (id !== undefined && typeof method === 'string') {
      const refusal = { error: { code: -32601, message: 'Context Surf cannot answer this.' } };
      this.send({ id, ...(APPROVAL.test(method) ? { result: { decision: 'decline' } } : refusal) });
    }
    this.events.emit('message', message);
  }

  private describeExit(how: string): string {
    const lines = this.stderr.split('\n').filter((line) => line.trim() !== '');
    const said = lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1);
    return `ended (${how})${said ? `: ${excerpt(said)}` : ''}`;
  }

  private failBecause(what: string): void {
    this.fail(new SurfError(`${this.options.name} ${what}.`));
  }
}

function excerpt(text: string): string {
  return oneLine(redactedStart(plainText(text), 200)).replace(/\.$/, '');
}

/**
 * The server must run in `folder`. Naming the folder, or a sandbox, would make it write trust for the project into the
 * user's settings, which is theirs to give.
 */
export async function createThread(
  server: AppServer,
  { folder, title, model }: { folder: string; title: string; model: string | null },
): Promise<Thread> {
  const thread = asObject((await server.call('thread/start', model ? { model } : {})).thread);
  const threadId = asString(thread.id) ?? '';
  if (!THREAD_ID.test(threadId)) throw server.nonsense('thread/start');
  const placed = asString(thread.cwd) ?? folder;
  if (!samePath(realPath(placed), realPath(folder))) throw new Misplaced(placed);
  const named = await orRefusal(server.call('thread/name/set', { threadId, name: title }));
  const pinned = await orRefusal(pin(server, threadId));
  const facts = await readBack(server, threadId, title);
  return { ...facts, doubts: facts.doubts.length > 0 ? [...named.refusals, ...pinned.refusals, ...facts.doubts] : [] };
}

/** The server put the thread in another folder, which is the message. */
export class Misplaced extends Error {}

async function pin(server: AppServer, threadId: string): Promise<JsonObject> {
  const sections = asArray((await server.call('threadSection/list', {})).data).map(asObject);
  const sectionId = asString(sections.find(({ name }) => name === PINNED)?.id);
  if (sectionId === undefined) throw new Refusal(`The server lists no "${PINNED}" section.`);
  return server.call('thread/section/move', { threadId, sectionId });
}

/** What the server itself says of a thread that should be pinned under this title. */
export async function readBack(server: AppServer, threadId: string, title: string): Promise<Thread> {
  const { answer, refusals } = await orRefusal(server.call('thread/read', { threadId }));
  const thread = asObject(answer.thread);
  const isSame = thread.id === threadId;
  const name = isSame ? (asString(thread.name) ?? null) : null;
  const pinned = isSame && asObject(thread.section).name === PINNED;
  const doubts = isSame
    ? [...(name === title ? [] : ['The title did not read back.']), ...(pinned ? [] : ['The pin did not read back.'])]
    : [...refusals, 'The thread did not read back.'];
  return { id: threadId, title: name, pinned, hostName: hostname(), doubts };
}

/** Plays one turn to its end: stopping the server any sooner would abort it. */
export async function playTurn(server: AppServer, threadId: string, text: string): Promise<void> {
  const [{ turn }] = await Promise.all([
    server.notification('turn/completed', (params) => params.threadId === threadId, TURN_SILENCE),
    server.call('turn/start', { threadId, input: [{ type: 'text', text }] }),
  ]);
  const { status, error } = asObject(turn);
  if (status === 'completed') return;
  throw new SurfError(
    `The first turn did not complete: ${asString(asObject(error).message) ?? asString(status) ?? 'no reason given'}`,
  );
}

/** Only reads: the thread is not loaded, which would set an active Goal going. */
export async function readGoalStatus(server: AppServer, threadId: string): Promise<GoalStatus> {
  const { answer } = await orRefusal(server.call('thread/goal/get', { threadId }));
  return answer.goal === null ? 'none' : (GOALS.get(asObject(answer.goal).status) ?? 'unknown');
}

/** Undefined for a thread that the server does not know. A revert moves a thread on to another file. */
export async function findThread(server: AppServer, threadId: string): Promise<{ file?: string } | undefined> {
  const { answer } = await orRefusal(server.call('thread/read', { threadId }));
  const { id, path } = asObject(answer.thread);
  return id === threadId ? { file: asString(path) } : undefined;
}

export async function isArchived(server: AppServer, threadId: string): Promise<boolean> {
  // By default the list leaves out other providers' threads, and those of `exec`.
  const sourceKinds = ['cli', 'vscode', 'exec', 'appServer', 'unknown'];
  const filter = { archived: true, includedThreadIds: [threadId], modelProviders: [], sourceKinds };
  const { data } = await server.call('thread/list', filter);
  if (!Array.isArray(data)) throw server.nonsense('thread/list');
  return data.some((thread) => asObject(thread).id === threadId);
}

/** Undefined once it reads back as archived, else why it is not. `askOwner` is tried when another program has it. */
export async function archiveThread(
  server: AppServer,
  threadId: string,
  askOwner: () => Promise<void>,
): Promise<string | undefined> {
  const { refusals } = await orRefusal(server.call('thread/archive', { threadId }));
  const isLocked = refusals[0]?.includes('active writer');
  if (isLocked) await askOwner();
  if (await isArchived(server, threadId)) return undefined;
  if (isLocked) return 'The source thread is locked: another program still has it open.';
  return refusals[0] ?? 'The source did not read back as archived.';
}

/** A refused call gives an empty answer, and its reason. Any other failure is thrown. */
async function orRefusal(call: Promise<JsonObject>): Promise<{ answer: JsonObject; refusals: string[] }> {
  try {
    return { answer: await call, refusals: [] };
  } catch (error) {
    if (error instanceof Refusal) return { answer: {}, refusals: [error.message] };
    throw error;
  }
}
