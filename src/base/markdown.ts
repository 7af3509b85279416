// The sections, fences and front matter of a Markdown text.
import matter from 'gray-matter';
import markdownIt from 'markdown-it';
import { causeOf } from './errors';
import { asObject, type JsonObject } from './json';

export interface Section {
  level: number;
  title: string;
  /** The title as `headingKey` gives it. */
  key: string;
  /** The heading's line, from 0. */
  line: number;
  /** The body is `lines.slice(bodyLine, endLine)`: up to the next heading of the same or a higher level. */
  bodyLine: number;
  endLine: number;
}

// Only block structure is needed, and the inline rules are the slow part.
const parser = markdownIt({ html: false }).disable(['inline', 'linkify', 'replacements', 'smartquotes', 'text_join']);

/** A title without case, emphasis, numbering, punctuation or a bracketed tail. */
export function headingKey(title: string): string {
  const words = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
  const short = title.slice(0, 300).replace(/^[\s*_]*\d+[.)]\s/, '');
  return words(short.replace(/[([][^()[\]]*[)\]][\s*_.:]*$/, '')) || words(short);
}

/** The headings of a Markdown text. One inside a fence, a quote or a list is not a section. */
export function readSections(text: string): Section[] {
  // Text that was copied from a web page or a chat has no-break spaces after its hashes.
  const tokens = parser.parse(text.replaceAll('#\u00a0', '# '), {});
  const lineCount = text.split('\n').length;
  const sections: Section[] = [];
  const open: Section[] = [];
  tokens.forEach((token, index) => {
    if (token.type !== 'heading_open' || token.level !== 0 || !token.map) return;
    const [line, bodyLine] = token.map;
    const level = Number(token.tag.slice(1));
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.endLine = line;
      open.pop();
    }
    const title = tokens[index + 1]?.content ?? '';
    const section = { level, title, key: headingKey(title), line, bodyLine, endLine: lineCount };
    sections.push(section);
    open.push(section);
  });
  return sections;
}

/** The lines, from 0, that lie in a code fence, the fence's own included. */
export function fencedLines(text: string): Set<number> {
  const lines = new Set<number>();
  for (const { type, map } of parser.parse(text, {})) {
    if (type === 'fence' && map) for (let line = map[0]; line < map[1]; line++) lines.add(line);
  }
  return lines;
}

/** The line, from 0, of a code fence that runs to the end of the text. */
export function unclosedFence(text: string): number | undefined {
  const last = parser.parse(`${text}\n\n# end`, {}).at(-1);
  return last?.type === 'fence' ? last.map?.[0] : undefined;
}

export interface FrontMatter {
  data: JsonObject;
  body: string;
  /** The line, from 0, on which `body` starts. */
  bodyLine: number;
  problem?: string;
}

const refuse = (): never => {
  throw new Error('front matter must be YAML');
};

// gray-matter runs `---js` front matter as code, and caches every text unless it is given options.
const OPTIONS = { language: 'yaml', engines: { javascript: refuse, js: refuse } };
const LIMIT = 256 * 1024;

/** Splits off YAML front matter. `text` has `\n` line ends. Bad YAML is a problem, and the body is still returned. */
export function readFrontMatter(text: string): FrontMatter {
  const lines = text.split('\n');
  const first = lines.findIndex((line) => line.trim() !== '');
  const isRule = (line: string | undefined): boolean => line?.trimEnd() === '---';
  const last = isRule(lines[first]) ? lines.findIndex((line, index) => index > first && isRule(line)) : -1;
  if (last === -1) return { data: {}, body: text, bodyLine: 0 };
  const rest = { body: lines.slice(last + 1).join('\n'), bodyLine: last + 1 };
  const yaml = lines.slice(first + 1, last).join('\n');
  if (yaml.length > LIMIT) return { ...rest, data: {}, problem: 'the front matter is larger than 256 KB' };
  try {
    return { ...rest, data: asObject(matter(`---\n${yaml}\n---\n`, OPTIONS).data) };
  } catch (error) {
    return { ...rest, data: {}, problem: `the front matter is not valid YAML: ${causeOf(error).split('\n')[0]}` };
  }
}
