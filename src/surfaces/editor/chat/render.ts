import * as vscode from 'vscode';
import { fenced, plainText } from '../../../base/text';
import { asLabel, asMarkdown, asMarkdownLines } from '../display';
import type { Item, Part } from './reply';

export function render(stream: vscode.ChatResponseStream, parts: Part[]): void {
  for (const part of parts) {
    if (part.kind === 'button') stream.button({ ...part.offer, title: asLabel(part.offer.title) });
    else if (part.kind === 'list') renderList(stream, part.title, part.items);
    else if (part.kind === 'message') stream.markdown(`${asCodeBlock(part.text)}\n\n`);
    else
      stream.markdown(
        part.kind === 'heading' ? `### ${asMarkdown(part.text)}\n\n` : `${asMarkdownLines(part.text)}\n\n`,
      );
  }
}

/** The Chat view takes its own `<vscode_…>` tags for markup, even in a code block. */
export function asCodeBlock(text: string): string {
  return fenced(plainText(text).replaceAll('<vscode_', '<\u200bvscode_'), 'text');
}

function renderList(stream: vscode.ChatResponseStream, title: string | undefined, items: Item[]): void {
  if (title !== undefined) stream.markdown(`**${asMarkdown(title)}**\n\n`);
  for (const { label, file, text } of items) {
    stream.markdown(label === undefined ? '- ' : `- **${asMarkdown(label)}**: `);
    if (file) stream.anchor(targetOf(file));
    stream.markdown(`${file ? ' ' : ''}${asMarkdown(text)}\n`);
  }
  stream.markdown('\n');
}

function targetOf({ path, line }: NonNullable<Item['file']>): vscode.Uri | vscode.Location {
  const uri = vscode.Uri.file(path);
  return line === undefined ? uri : new vscode.Location(uri, new vscode.Position(line - 1, 0));
}
