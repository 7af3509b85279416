// Renders a report as an HTML page without scripts.
import { plainText } from '../../base/text';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const STYLE = `
  body { max-width: 70em; padding: 0 2em 2em; line-height: 1.5; overflow-wrap: anywhere; }
  h1 { margin-bottom: 0; font-size: 1.6em; font-weight: 500; }
  h2 { font-size: 1.1em; }
  header p { margin-top: 0; color: var(--vscode-descriptionForeground); }
  nav { display: flex; flex-wrap: wrap; gap: 0.6em; margin: 1.2em 0; }
  nav a, nav a:hover {
    padding: 0.3em 1em; border: 1px solid var(--vscode-button-border, var(--vscode-panel-border)); border-radius: 3px;
    color: var(--vscode-button-secondaryForeground); background: var(--vscode-button-secondaryBackground);
    text-decoration: none;
  }
  nav a:first-child { color: var(--vscode-button-foreground); background: var(--vscode-button-background); }
  nav a:focus { outline-offset: 2px; }
  .columns { display: flex; gap: 2em; }
  .columns section { flex: 1; }
  ul { padding-left: 1.2em; }
  pre {
    padding: 1em; white-space: pre-wrap; font-family: var(--vscode-editor-font-family);
    background: var(--vscode-textCodeBlock-background);
  }`;

export interface Button {
  title: string;
  press: () => unknown;
}

export interface List {
  title: string;
  items: (string | { link: Button; text: string })[];
}

/** What a page shows, from top to bottom. Every string is plain text. */
export interface Report {
  title: string;
  /** What it is about, such as a session. */
  subject?: string;
  paragraphs: string[];
  /** The first one is the suggested one. */
  buttons?: Button[];
  /** Lists that stand side by side. */
  columns?: List[];
  /** An empty one is left out. */
  lists?: List[];
  /** Shown as it is: a message to send, or a preview. */
  text?: string | null;
}

const escaped = (text: string): string => plainText(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

/** A page without scripts. `addressOf` gives the link that presses a button. */
export function reportHtml(report: Report, addressOf: (button: Button) => string): string {
  const { title, subject = '', paragraphs, buttons = [], columns = [], lists = [], text } = report;
  const link = (button: Button): string => `<a href="${escaped(addressOf(button))}">${escaped(button.title)}</a>`;
  const item = (each: List['items'][number]): string =>
    `<li>${typeof each === 'string' ? escaped(each) : `${link(each.link)}: ${escaped(each.text)}`}</li>`;
  const section = (list: List): string =>
    `<section><h2>${escaped(list.title)}</h2><ul>${list.items.map(item).join('')}</ul></section>`;
  return [
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>${STYLE}</style></head><body>`,
    `<header><h1>${escaped(title)}</h1><p>${escaped(subject)}</p></header>`,
    ...paragraphs.map((paragraph) => `<p>${escaped(paragraph)}</p>`),
    `<nav aria-label="Actions">${buttons.map(link).join('')}</nav>`,
    `<div class="columns">${columns.map(section).join('')}</div>`,
    ...lists.filter(({ items }) => items.length > 0).map(section),
    text ? `<pre>${escaped(text)}</pre>` : '',
    '</body></html>',
  ].join('\n');
}
