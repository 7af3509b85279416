import * as vscode from 'vscode';
import { describeError, SurfError } from '../../../base/errors';
import { orCancel } from './commands';
import { asLabel } from './escape';

/** The only model, else the one that the user picks. Undefined where the editor has none, or no API for them. */
export async function pickModel(title: string): Promise<vscode.LanguageModelChat | undefined> {
  const api: Partial<typeof vscode.lm> | undefined = vscode.lm;
  const models = (await api?.selectChatModels?.()) ?? [];
  if (models.length <= 1) return models[0];
  const items = models.map((model) => ({ label: asLabel(model.name), description: asLabel(model.vendor), model }));
  return orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: 'Which model?' })).model;
}

/** One request with no history, behind a notification that can cancel it. */
export async function askModel(model: vscode.LanguageModelChat, title: string, prompt: string): Promise<string> {
  const options = { location: vscode.ProgressLocation.Notification, title: asLabel(title), cancellable: true };
  return vscode.window.withProgress(options, async (_progress, token) => {
    let reply = '';
    try {
      const response = await model.sendRequest([vscode.LanguageModelChatMessage.User(prompt)], {}, token);
      for await (const part of response.text) reply += part;
    } catch (error) {
      if (!token.isCancellationRequested) throw new SurfError(`${model.name} gave no answer: ${describeError(error)}`);
    }
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    return reply;
  });
}
