import { oneLine, plainText } from '../../../base/text';

const INVISIBLE = '\u200b';

/** One line for a label, a quick pick or a notification, where `$(name)` is an icon and `[a](b)` is a link. */
export function asLabel(text: string): string {
  return oneLine(plainText(text)).replace(/([$\]])\(/g, `$1${INVISIBLE}(`);
}

/** One line of Markdown that shows exactly this text: no link, image, HTML, emphasis or icon. */
export function asMarkdown(text: string): string {
  return asLabel(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** Several lines of Markdown that show exactly this text. */
export function asMarkdownLines(text: string): string {
  return text.split('\n').map(asMarkdown).join('  \n');
}
