import * as vscode from 'vscode';

/** Calls a declared tool that only reads. It fails when the extension has not registered the tool. */
export async function callStatusTool() {
  const { contributes } = vscode.extensions.getExtension('context-surf.context-surf').packageJSON;
  const { name } = contributes.languageModelTools.find((tool) => /status/i.test(tool.name));
  const { content } = await vscode.lm.invokeTool(name, { input: {} });
  return content.map(({ value }) => value).join('');
}
