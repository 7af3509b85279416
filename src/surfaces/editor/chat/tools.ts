import * as vscode from 'vscode';
import { TOOL_LIST, type ToolDefinition } from '../../../actions/tools/definitions';
import type { Caller } from '../../../agents/agent';
import { SurfError } from '../../../base/errors';
import { asObject } from '../../../base/json';
import { clip } from '../../../base/text';
import { requireTrust } from '../commands';
import type { Host } from '../host';
import { chatIdIn } from './chat-id';
import { asCodeBlock } from './render';
import { thisPlace } from './this-place';

const LONGEST_PREVIEW = 4000;

export function registerTools(frame: Host): vscode.Disposable[] {
  return TOOL_LIST.map((tool) =>
    vscode.lm.registerTool<unknown>(tool.name, {
      prepareInvocation: ({ input }) => ({
        invocationMessage: `Context Surf: ${tool.title}`,
        // What will be refused needs no consent.
        confirmationMessages: vscode.workspace.isTrusted ? confirmationOf(tool, input) : undefined,
      }),
      async invoke({ input, toolInvocationToken }) {
        if (tool.writes) requireTrust();
        const caller = callerOf(frame, toolInvocationToken);
        const { text, isError } = await frame.inBackground('chat.runTool', tool.name, input, thisPlace(frame), caller);
        if (isError) throw new SurfError(text);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    }),
  );
}

function confirmationOf(
  { title, writes }: ToolDefinition,
  input: unknown,
): vscode.LanguageModelToolConfirmationMessages | undefined {
  if (writes === undefined) return undefined;
  const given = Object.entries(asObject(input)).map(([name, value]) => `${name}: ${String(value)}`);
  const preview = given.length > 0 ? `\n\n${asCodeBlock(clip(given.join('\n'), LONGEST_PREVIEW))}` : '';
  return { title: `Context Surf: ${title}`, message: new vscode.MarkdownString(writes + preview) };
}

/** A call from outside any chat has no session of its own, so it means what a command would. */
function callerOf({ sessions }: Host, token: unknown): Caller {
  if (token !== undefined) return { sessionId: chatIdIn(token) };
  return { sessionId: (sessions.pinned ?? (sessions.views.length === 1 ? sessions.views[0] : undefined))?.id };
}
