// The chat participant `@surf` and the language model tools. Their names come from the manifest.
import * as vscode from 'vscode';
import { block, layOut, offersOf, textAroundFile, type Item, type Offer, type Report } from '../../actions/report';
import type { Caller } from '../../agents/agent';
import { describeError, SurfError } from '../../base/errors';
import { asObject, asString } from '../../base/json';
import { clip, fenced, plainText } from '../../base/text';
import { asLabel, asMarkdown, asMarkdownLines } from './display';
import type { Host } from './host';
import { requestFromModel, withModel } from './models';
import { pickFolder } from './pickers';
import type { JobControl } from './threads';
import type { ChatMessage, ChatReply } from './worker/action-jobs';
import { saveEdits, uriOf } from './workspace';

const NAMED_SESSION = /(?<!\S)session:(\S+)/;
const MOST_ITEMS = 20;
const LONGEST_PREVIEW = 4000;

type AskModel = (prompt: string) => Promise<string>;

/** Kept with the turn, so that its follow-ups and its session survive a restart. */
interface ChatResult extends vscode.ChatResult {
  metadata?: { followups?: vscode.ChatFollowup[]; named?: string };
}

export function registerChat(host: Host): vscode.Disposable {
  const { chatParticipants, languageModelTools } = host.contributes;
  // Some forks of the editor lack these APIs, or refuse them. Nothing else depends on them.
  const ifSupported = (what: string, register: () => vscode.Disposable[]): vscode.Disposable[] => {
    try {
      return register();
    } catch {
      host.log.info(`This editor does not support ${what}.`);
      return [];
    }
  };
  return vscode.Disposable.from(
    host.displayCommand('copyFromChat', async (text) => {
      await vscode.env.clipboard.writeText(asString(text) ?? '');
      vscode.window.setStatusBarMessage('Copied.', 3000);
    }),
    ...ifSupported('chat participants', () => chatParticipants.map(({ id }) => registerParticipant(host, id))),
    ...ifSupported('language model tools', () => languageModelTools.map((tool) => registerTool(host, tool))),
  );
}

function registerParticipant(host: Host, id: string): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant(id, async (request, { history }, stream, token) => {
    const last = history.findLast((turn) => turn instanceof vscode.ChatResponseTurn);
    const message: ChatMessage = {
      place: host.place(),
      words: request.prompt.replace(NAMED_SESSION, '').trim(),
      named: NAMED_SESSION.exec(request.prompt)?.[1] ?? asString(last?.result.metadata?.named),
      chatId: chatIdIn(request.toolInvocationToken),
      pinnedKey: host.sessions.pinned?.key,
    };
    try {
      const { command, model: given } = request;
      const reply = await (command
        ? withModel({ title: `/${command}`, given, token }, (control) =>
            runSlashCommand(host, command, message, control),
          )
        : answerQuestion(host, message, modelOf(request, token)));
      render(stream, reply);
      return { metadata: { followups: followupsOf(reply), named: message.named } } satisfies ChatResult;
    } catch (error) {
      if (error instanceof vscode.CancellationError) return {};
      if (!(error instanceof SurfError)) host.log.error(`@surf: ${describeError(error)}`);
      // Not `errorDetails`, which the Chat view shows as Markdown.
      render(stream, { report: { blocks: block.text(describeError(error)) } });
      return {};
    }
  });
  participant.iconPath = new vscode.ThemeIcon('pulse');
  participant.followupProvider = { provideFollowups: ({ metadata }: ChatResult) => metadata?.followups };
  return participant;
}

async function runSlashCommand(
  host: Host,
  command: string,
  given: ChatMessage,
  control: JobControl,
): Promise<ChatReply> {
  const { isTrusted } = given.place;
  const { writes, hasSession } = await host.inBackground('action.ofSlashCommand', command, given.words);
  const changesFolder = writes && !hasSession;
  const message = changesFolder ? { ...given, place: host.place(await pickFolder(`/${command}`)) } : given;
  if (command === 'validate' && isTrusted) await Promise.all(host.handoffs.pending.map(({ path }) => saveEdits(path)));
  const reply = await host.withControl(control, 'chat.reply', command, message);
  if (changesFolder) host.quietly(host.refresh);
  return reply;
}

async function answerQuestion(host: Host, message: ChatMessage, ask: AskModel): Promise<ChatReply> {
  if (message.words === '') return { report: helpReport(host) };
  const { prompt, readings } = await host.inBackground('chat.question', message);
  const said = await ask(prompt).catch((error: unknown) => {
    if (error instanceof SurfError) return error.message;
    throw error;
  });
  // A model can be talked into links and images by what the state quotes, so its answer is shown as plain text too.
  return { report: { blocks: [...block.text(said), ...readings] } };
}

function helpReport({ contributes }: Host): Report {
  const commands = contributes.chatParticipants.flatMap((participant) => participant.commands);
  const blocks = [
    ...block.lines(commands.map(({ name, description }) => ({ label: `/${name}`, text: description }))),
    ...block.text('Or ask a question, such as "did you lose context?"'),
    ...block.offers({ title: 'Show the status', slash: 'status' }),
  ];
  return { title: 'Context Surf', blocks };
}

/** The model in the chat's picker, with no history. The chat's own Stop button cancels it. */
function modelOf({ model }: vscode.ChatRequest, token: vscode.CancellationToken): AskModel {
  return async (prompt) => {
    const said = (await requestFromModel(model, prompt, token)).trim();
    if (said === '') throw new SurfError(`${model.name} gave no answer: its reply was empty`);
    return said;
  };
}

/** Each names its session, so that it means the same one whenever it is clicked. */
function followupsOf({ report, session }: ChatReply): vscode.ChatFollowup[] {
  return offersOf(report).flatMap((offer) => {
    if (!('slash' in offer)) return [];
    const prompt = `${offer.words ?? ''} ${session ? `session:${session.id}` : ''}`.trim();
    return { label: asLabel(offer.title), command: offer.slash, prompt };
  });
}

/** The only place where a report becomes Markdown. All of its text is escaped here. */
function render(stream: vscode.ChatResponseStream, { report, session }: ChatReply): void {
  const { heading, paragraphs, blocks } = layOut(report);
  const paragraph = (text: string): void => stream.markdown(`${asMarkdownLines(text)}\n\n`);
  if (heading !== undefined) stream.markdown(`### ${asMarkdown(heading)}\n\n`);
  if (session) paragraph(`${session.agentName}: ${session.title}`);
  paragraphs.forEach(paragraph);
  for (const each of blocks) {
    if (each.kind === 'text') paragraph(each.text);
    else if (each.kind === 'verbatim') stream.markdown(`${asCodeBlock(each.text)}\n\n`);
    else if (each.kind === 'offers') each.offers.forEach((offer) => renderButton(stream, offer));
    else for (const list of each.kind === 'columns' ? [each.left, each.right] : [each]) renderList(stream, list);
  }
}

function renderButton(stream: vscode.ChatResponseStream, offer: Offer): void {
  const title = asLabel(offer.title);
  if ('command' in offer) stream.button({ ...offer, title });
  if ('copy' in offer) stream.button({ title, command: 'contextSurf.copyFromChat', arguments: [offer.copy] });
}

function renderList(stream: vscode.ChatResponseStream, { title, items }: { title?: string; items: Item[] }): void {
  if (title !== undefined) stream.markdown(`**${asMarkdown(title)}**\n\n`);
  for (const item of items.slice(0, MOST_ITEMS)) {
    const { label, file } = item;
    const [before, after] = textAroundFile(item);
    stream.markdown(`- ${label === undefined ? '' : `**${asMarkdown(label)}**: `}${asMarkdown(before)}`);
    if (file) {
      const uri = uriOf(file.path);
      if (before.endsWith(' ')) stream.markdown(' ');
      stream.anchor(file.line === undefined ? uri : new vscode.Location(uri, new vscode.Position(file.line - 1, 0)));
    }
    stream.markdown(`${after.startsWith(' ') ? ' ' : ''}${asMarkdown(after)}\n`);
  }
  stream.markdown(items.length > MOST_ITEMS ? `- and ${items.length - MOST_ITEMS} more\n\n` : '\n');
}

/** The Chat view takes its own `<vscode_…>` tags for markup, even in a code block. */
function asCodeBlock(text: string): string {
  return fenced(plainText(text).replaceAll('<vscode_', '<\u200bvscode_'), 'text');
}

function registerTool(host: Host, { name, displayName }: { name: string; displayName: string }): vscode.Disposable {
  return vscode.lm.registerTool<unknown>(name, {
    async prepareInvocation({ input }) {
      // What will be refused needs no consent.
      const question = vscode.workspace.isTrusted ? await host.inBackground('tool.confirmation', name) : undefined;
      if (question === undefined) return { invocationMessage: displayName };
      const given = Object.entries(asObject(input)).map(([key, value]) => `${key}: ${String(value)}`);
      const preview = given.length > 0 ? `\n\n${asCodeBlock(clip(given.join('\n'), LONGEST_PREVIEW))}` : '';
      const message = new vscode.MarkdownString(question + preview);
      return { invocationMessage: displayName, confirmationMessages: { title: displayName, message } };
    },
    async invoke({ input, toolInvocationToken }, token) {
      const caller = callerOf(host, toolInvocationToken);
      const { text, isError } = await withModel({ title: displayName, isAutomatic: true, token }, (control) =>
        host.withControl(control, 'tool.run', name, input, host.place(), caller),
      );
      if (isError) throw new SurfError(text);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    },
  });
}

/** A call from outside any chat has no session of its own, so it means what a command would. */
function callerOf({ sessions }: Host, token: unknown): Caller {
  if (token !== undefined) return { sessionId: chatIdIn(token) };
  return { sessionId: (sessions.pinned ?? (sessions.views.length === 1 ? sessions.views[0] : undefined))?.id };
}

/**
 * The id of the chat that a request or a tool call belongs to. No stable API gives it. The invocation token holds it,
 * but its shape is not promised, so any other shape gives undefined.
 */
export function chatIdIn(token: unknown): string | undefined {
  const { sessionId, sessionResource } = asObject(token);
  const { scheme, path } = asObject(sessionResource);
  const name = asString(path)?.split('/').at(-1);
  if (!name) return asString(sessionId);
  return scheme === 'vscode-chat-session' ? Buffer.from(name, 'base64url').toString() : name;
}
