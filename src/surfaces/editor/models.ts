// The editor's side of asking a model: who is asked, the user's consent, and requests to the editor's own models.
import * as vscode from 'vscode';
import { describeError, SurfError } from '../../base/errors';
import { LONGEST_ANSWER, LONGEST_PROMPT } from '../../model/limits';
import { orCancel, showProgress } from './commands';
import { asLabel } from './display';
import { confirm } from './notifications';
import type { JobControl } from './threads';
import type { HostCalls } from './worker/serve-jobs';
import { saveEdits } from './workspace';

/** Few texts have fewer bytes for each token. */
const BYTES_A_TOKEN = 2.5;

interface Asking {
  title: string;
  /** The model in the chat's picker, which leaves nothing to choose. */
  given?: vscode.LanguageModelChat;
  /** The user has not asked for this run, so only the default is taken. */
  isAutomatic?: boolean;
  /** The caller's own way to cancel, in place of a notification. */
  token?: vscode.CancellationToken;
}

/** Runs a job that may ask a model. It ends in silence when the user cancels or declines. */
export async function withModel<Result>(
  asking: Asking,
  run: (control: JobControl) => Promise<Result>,
): Promise<Result> {
  const requests = new vscode.CancellationTokenSource();
  const controller = new AbortController();
  const listening = asking.token?.onCancellationRequested(() => controller.abort());
  let model: vscode.LanguageModelChat | undefined;
  let isDeclined = false;
  const calls: HostCalls = {
    async chooseModel(agents, preferred) {
      const chosen = asking.given ?? (await pickModel(asking, agents, preferred));
      isDeclined = chosen === undefined;
      if (typeof chosen === 'string') return chosen;
      const { name, vendor, maxInputTokens } = (model = orCancel(chosen));
      const longestPrompt = Math.min(LONGEST_PROMPT, maxInputTokens * BYTES_A_TOKEN);
      return { name, recipient: `${name}, a language model of this editor from ${vendor}`, longestPrompt };
    },
    sendToModel: (prompt) => requestFromModel(orCancel(model), prompt, requests.token),
    async consent(question, detail) {
      isDeclined = !(await confirm(question, detail, 'Send'));
      return !isDeclined;
    },
    saveEdits,
  };
  try {
    return await (asking.token
      ? run({ calls, signal: controller.signal })
      : showProgress(asking.title, (control) => run({ ...control, calls })));
  } catch (error) {
    throw isDeclined || controller.signal.aborted ? new vscode.CancellationError() : error;
  } finally {
    requests.cancel();
    listening?.dispose();
  }
}

/** The session's own comes first. Undefined when the user dismisses the list. */
async function pickModel(
  { title, isAutomatic }: Asking,
  agents: { id: string; name: string }[],
  preferred: string | null,
): Promise<string | vscode.LanguageModelChat | undefined> {
  if (isAutomatic && preferred !== null) return preferred;
  const api: Partial<typeof vscode.lm> | undefined = vscode.lm;
  const models = ((await api?.selectChatModels?.()) ?? []).map((model) => ({
    label: asLabel(model.name),
    description: asLabel(`the editor's model, from ${model.vendor}`),
    choice: model,
  }));
  const programs = agents.map(({ id, name }) => ({
    label: name,
    description: id === preferred ? "this session's agent" : 'on this machine',
    choice: id,
  }));
  const own = programs.filter(({ choice }) => choice === preferred);
  const items = [...own, ...models, ...programs.filter((item) => !own.includes(item))];
  // The session's own agent is then named as missing.
  if (items.length === 0 && preferred !== null) return preferred;
  if (items.length === 0) throw new SurfError('This editor has no language model, and no agent is on the PATH.');
  const isDefault = own.length > 0 || (preferred === null && models.length > 0);
  if (items.length === 1 && isDefault) return items[0]?.choice;
  const options = { title, placeHolder: 'Which model should read the session?', ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, options))?.choice;
}

/** One request with no history. */
export async function requestFromModel(
  model: vscode.LanguageModelChat,
  prompt: string,
  token: vscode.CancellationToken,
): Promise<string> {
  let reply = '';
  try {
    const response = await model.sendRequest([vscode.LanguageModelChatMessage.User(prompt)], {}, token);
    for await (const part of response.text) if ((reply += part).length > LONGEST_ANSWER) break;
  } catch (error) {
    if (!token.isCancellationRequested) throw new SurfError(`${model.name} gave no answer: ${describeError(error)}`);
  }
  if (token.isCancellationRequested) throw new vscode.CancellationError();
  return reply;
}
