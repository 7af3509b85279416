// Renders a report as an HTML page without scripts.
import { itemText, layOut, textAroundFile, type Block, type Item, type Report } from '../../actions/report';
import { plainText } from '../../base/text';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const STYLE = `
  body { max-width: 70em; padding: 0 2em 2em; line-height: 1.5; overflow-wrap: anywhere; }
  h1 { margin-bottom: 0; font-size: 1.6em; font-weight: 500; }
  h2 { font-size: 1.1em; }
  header p { margin-top: 0; color: var(--vscode-descriptionForeground); }
  nav { display: flex; flex-wrap: wrap; gap: 0.6em; margin: 0.5em 0; padding: 0.7em 0; }
  nav { position: sticky; top: 0; background: var(--vscode-editor-background); }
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

/** What a page has besides its report. */
interface PageParts {
  /** What it is about, such as a session. */
  subject?: string;
  /** The first one is the suggested one. */
  buttons: Button[];
  /** The address of a link that presses a button, or opens a file. */
  addressOf: (target: Button | NonNullable<Item['file']>) => string;
}

const escaped = (text: string): string => plainText(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

/** The prose comes first, so that the buttons below it are in sight. */
export function reportHtml(report: Report, { subject = '', buttons, addressOf }: PageParts): string {
  const { heading = '', paragraphs, blocks } = layOut(report);
  const link = (text: string, target: Parameters<typeof addressOf>[0]): string =>
    `<a href="${escaped(addressOf(target))}">${escaped(text)}</a>`;
  const itemHtml = (item: Item): string => {
    const [before, after] = textAroundFile(item);
    const file = item.file ? link(item.file.name, item.file) : '';
    return `<li>${escaped(itemText({ ...item, text: before }))}${file}${escaped(after)}</li>`;
  };
  const listHtml = ({ title, items }: { title?: string; items: Item[] }): string =>
    `<section>${title === undefined ? '' : `<h2>${escaped(title)}</h2>`}<ul>${items.map(itemHtml).join('') || '<li>none</li>'}</ul></section>`;
  const detailHtml = (each: Block): string => {
    if (each.kind === 'verbatim') return `<pre>${escaped(each.text)}</pre>`;
    if (each.kind === 'columns') return `<div class="columns">${listHtml(each.left)}${listHtml(each.right)}</div>`;
    return 'items' in each ? listHtml(each) : '';
  };
  const prose = [...paragraphs, ...blocks.flatMap((each) => (each.kind === 'text' ? each.text : []))];
  return [
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>${STYLE}</style></head><body>`,
    `<header><h1>${escaped(heading)}</h1><p>${escaped(subject)}</p></header>`,
    ...prose.map((paragraph) => `<p>${escaped(paragraph)}</p>`),
    `<nav aria-label="Actions">${buttons.map((button) => link(button.title, button)).join('')}</nav>`,
    ...blocks.map(detailHtml),
    '</body></html>',
  ].join('\n');
}
