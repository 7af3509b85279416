import { asArray, asObject, asString, type JsonObject } from '../../base/json';

const INJECTED = new RegExp(
  `^(?:${[
    '<session_context>',
    'System: (?:Please continue|Potential loop detected)',
    '\\[Function Response: ',
    'This is the Gemini CLI\\. We are setting up the context',
    "Here is (?:a summary of changes in )?the user's editor context",
    'I ran the following shell command:\\n',
  ].join('|')})`,
);
const REFERENCED_FILES = '--- Content from referenced files ---';
const [HOOK_START, HOOK_END] = ['<hook_context>', '</hook_context>'];

/** The text of a string or a list of parts, without thoughts. */
export function spokenText(content: unknown): string {
  const parts = Array.isArray(content) ? asArray(content) : [content];
  return parts
    .map((part) => asString(part) ?? (asObject(part).thought ? '' : (asString(asObject(part).text) ?? '')))
    .join('');
}

/** What was sent to the model, without what hooks and `@` references added. */
export function sentText(message: JsonObject): string {
  const [text = ''] = spokenText(message.content).split(REFERENCED_FILES, 1);
  const [first = '', ...hooked] = text.split(HOOK_START);
  const afterHook = (piece: string): string => {
    const end = piece.indexOf(HOOK_END);
    return end === -1 ? HOOK_START + piece : piece.slice(end + HOOK_END.length);
  };
  return (first + hooked.map(afterHook).join('')).trim();
}

/** What a person typed, or `''` for a record that the client wrote in the user's name. */
export function typedText(message: JsonObject): string {
  const { content, displayContent } = message;
  const answersCall = [...asArray(content), ...asArray(displayContent)].some((part) => asObject(part).functionResponse);
  const sent = sentText(message);
  if (answersCall || INJECTED.test(sent)) return '';
  // A slash command's expansion is sent, and what was typed is displayed.
  return sentText({ content: displayContent }) || sent;
}

/** The folder that the client's opening message names. */
export function folderIn(message: JsonObject): string | undefined {
  const text = spokenText(message.content).slice(0, 2000);
  if (!text.startsWith('<session_context>')) return undefined;
  return /(?:working in the directory: |Workspace Directories:\*\*\n *- )(.+)/.exec(text)?.[1]?.trim();
}
