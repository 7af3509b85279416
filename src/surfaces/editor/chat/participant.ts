import * as vscode from 'vscode';
import { describeError, SurfError } from '../../../base/errors';
import { asString } from '../../../base/json';
import { requireTrust } from '../commands';
import { asLabel } from '../display';
import type { Host } from '../host';
import { pickFolder } from '../pickers';
import { saveEdits } from '../workspace';
import type { Asking } from './asking';
import { chatIdIn } from './chat-id';
import { render } from './render';
import { heading, list, text, type Followup, type Reply } from './reply';
import { isSlashCommand, PARTICIPANT, SLASH_COMMANDS, type SlashCommand } from './slash-commands';
import { thisPlace } from './this-place';

const NAMED = /(?<!\S)session:(\S+)/;

type AskModel = (prompt: string) => Promise<string>;

/** Kept with the turn, so that its follow-ups and its session survive a restart. */
interface Result extends vscode.ChatResult {
  metadata?: { followups?: Followup[]; named?: string };
}

export function registerParticipant(frame: Host): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant(PARTICIPANT, async (request, context, stream, token) => {
    const asking = askingOf(frame, request, context);
    try {
      const { parts, followups } = await answer(frame, request.command, asking, modelOf(request, token));
      render(stream, parts);
      return { metadata: { followups, named: asking.named } } satisfies Result;
    } catch (error) {
      if (error instanceof vscode.CancellationError) return {};
      if (!(error instanceof SurfError)) frame.log.error(`@surf: ${describeError(error)}`);
      // Not `errorDetails`, which the Chat view shows as Markdown.
      render(stream, [text(describeError(error))]);
      return {};
    }
  });
  participant.iconPath = new vscode.ThemeIcon('pulse');
  participant.followupProvider = {
    provideFollowups: ({ metadata }: Result) =>
      metadata?.followups?.map((followup) => ({ ...followup, label: asLabel(followup.label) })),
  };
  return participant;
}

function askingOf(frame: Host, request: vscode.ChatRequest, { history }: vscode.ChatContext): Asking {
  const last = history.findLast((turn) => turn instanceof vscode.ChatResponseTurn);
  return {
    place: thisPlace(frame),
    words: request.prompt.replace(NAMED, '').trim(),
    named: NAMED.exec(request.prompt)?.[1] ?? asString(last?.result.metadata?.named),
    chatId: chatIdIn(request.toolInvocationToken),
    pinnedKey: frame.sessions.pinned?.key,
  };
}

async function answer(frame: Host, command: string | undefined, asking: Asking, ask: AskModel): Promise<Reply> {
  if (isSlashCommand(command)) return runCommand(frame, command, asking, ask);
  if (asking.words === '') return help();
  const { prompt, parts, followups } = await frame.inBackground('chat.question', asking);
  const said = await ask(prompt).catch((error: unknown) => {
    if (error instanceof SurfError) return error.message;
    throw error;
  });
  // A model can be talked into links and images by what the state quotes, so its answer is shown as plain text too.
  return { parts: [text(said), ...parts], followups };
}

async function runCommand(frame: Host, command: SlashCommand, asking: Asking, ask: AskModel): Promise<Reply> {
  if (mustWrite(command, asking.words)) requireTrust();
  if (command === 'mode') return switchMode(frame, asking);
  if (command === 'validate' && asking.place.isTrusted)
    await Promise.all(frame.handoffs.pending.map(({ path }) => saveEdits(path)));
  const reply = await frame.inBackground('chat.reply', command, asking);
  if (!reply.review) return reply;
  const { brief, sessionId } = reply.review;
  return frame.inBackground('chat.reply', command, { ...asking, named: sessionId, review: await ask(brief) });
}

/** `/recover` and `/mode` by themselves only display where they may not write. */
function mustWrite(command: SlashCommand, words: string): boolean {
  if (command === 'mode') return /^(?:on|off)$/i.test(words);
  return command === 'handoff' || (command === 'recover' && words !== '');
}

async function switchMode(frame: Host, asking: Asking): Promise<Reply> {
  const place = { ...asking.place, roots: [await pickFolder('Context Mode')] };
  const reply = await frame.inBackground('chat.reply', 'mode', { ...asking, place });
  frame.quietly(frame.refresh);
  return reply;
}

/** The model in the chat's picker, with no history. The chat's own Stop button cancels it. */
function modelOf({ model }: vscode.ChatRequest, token: vscode.CancellationToken): AskModel {
  return async (prompt) => {
    let [said, fault] = ['', 'its reply was empty'];
    try {
      const response = await model.sendRequest([vscode.LanguageModelChatMessage.User(prompt)], {}, token);
      for await (const part of response.text) said += part;
    } catch (error) {
      [said, fault] = ['', describeError(error)];
    }
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    if (said.trim() === '') throw new SurfError(`${model.name} gave no answer: ${fault}`);
    return said.trim();
  };
}

function help(): Reply {
  const commands = Object.entries(SLASH_COMMANDS).map(([name, about]) => ({ label: `/${name}`, text: about }));
  return {
    parts: [
      heading('Context Surf'),
      ...list(undefined, commands),
      text('Or ask a question, such as "did you lose context?"'),
    ],
    followups: [{ label: 'Show the status', command: 'status', prompt: '' }],
  };
}
