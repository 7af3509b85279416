import matter from 'gray-matter';
import { causeOf } from './errors';
import { asObject, type JsonObject } from './json';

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
