import * as vscode from 'vscode';

const DEFAULT_ANSWER = () => 'Scripted answer.';

/** The editor's only language model. */
export const model = {
  /** The text of each request so far, with all its messages. */
  requests: [],
  /** Takes a request's text, and returns the reply or throws. A test replaces it. */
  answer: DEFAULT_ANSWER,
  reset() {
    model.requests = [];
    model.answer = DEFAULT_ANSWER;
  },
};

const INFORMATION = {
  id: 'scripted',
  name: 'Scripted',
  family: 'scripted',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 8000,
  capabilities: { toolCalling: true },
  // Not in the stable API, but the Chat view offers no model without them.
  isUserSelectable: true,
  isDefault: true,
};

const textOf = (message) =>
  typeof message === 'string' ? message : message.content.map((part) => part.value ?? '').join('');

export function registerScriptedModel() {
  const registration = vscode.lm.registerLanguageModelChatProvider('scripted', {
    provideLanguageModelChatInformation: () => [INFORMATION],
    provideTokenCount: async (_model, message) => Math.ceil(textOf(message).length / 4),
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      const request = messages.map(textOf).join('\n\n');
      model.requests.push(request);
      progress.report(new vscode.LanguageModelTextPart(await model.answer(request)));
    },
  });
  // The editor lists a provider's models only once somebody has asked for them.
  void vscode.lm.selectChatModels({ vendor: 'scripted' });
  return registration;
}
