import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import MarkdownIt from 'markdown-it';

const parse = (text) => new MarkdownIt().parse(text, {});

/** As GitHub and the editor's preview name a heading. */
const anchorOf = ({ content }) =>
  content
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');

function anchorsIn(text) {
  return parse(text)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(anchorOf);
}

function linksIn(text) {
  const targets = parse(text)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'));
  return targets.filter((target) => target && !/^[a-z]+:/.test(target));
}

export const readerOf = (folder) => (path) =>
  existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : undefined;

/** The relative links and pictures of these Markdown pages that lead nowhere. `read` gives undefined for a missing file. */
export function deadLinks(pages, read) {
  return pages.flatMap((page) =>
    linksIn(read(page))
      .filter((link) => {
        const [path, anchor] = link.split('#');
        const text = read(path ? posix.join(posix.dirname(page), path) : page);
        return text === undefined || (anchor !== undefined && !anchorsIn(text).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
}
