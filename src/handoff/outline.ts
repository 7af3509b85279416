import { asNumber } from '../base/json';
import {
  fencedLines,
  headingKey,
  readFrontMatter,
  readSections,
  type FrontMatter,
  type Section,
} from '../base/markdown';
import { bare } from '../rules/handoff-labels';
import {
  COMMON_FILE_HEADINGS,
  FILE_HEADINGS,
  FORMAT_VERSION,
  PACKET_HEADINGS,
  REST_HEADING,
  type Heading,
} from './layout';

/** `file` is one of ours, `packet` anyone's, and `newer` is from a later version of Context Surf. */
export type HandoffKind = 'file' | 'packet' | 'foreign' | 'newer';

export interface OutlineSection {
  title: string;
  key: string;
  /** Undefined for a section that the format does not have. */
  heading?: Heading;
  /** Lines of the whole text, from 0. The body ends where the next section starts. */
  line: number;
  bodyLine: number;
  endLine: number;
}

export interface Outline {
  kind: HandoffKind;
  lines: string[];
  frontMatter: FrontMatter;
  title: string | undefined;
  /** The line after the title, or after the front matter. */
  preambleLine: number;
  sections: OutlineSection[];
}

type FoundHeading = Omit<Section, 'endLine'>;

/** With fewer of a format's sections, a text only happens to share some of its headings. */
const SECTIONS_TO_RECOGNISE = 5;

/** What kind of handoff a text is, and where its sections lie. */
export function readOutline(given: string): Outline {
  const text = given.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const lines = text.split('\n');
  const frontMatter = frontMatterOf(text, lines);
  const offset = frontMatter.bodyLine;
  const all = headingsIn(lines.slice(offset));
  const keys = new Set(all.map(({ key }) => key));
  const kind = kindOf(frontMatter, lines, keys);
  const headings =
    kind === 'packet' ? PACKET_HEADINGS : kind === 'file' ? [...FILE_HEADINGS, REST_HEADING] : FILE_HEADINGS;
  const known = new Map(headings.map((heading) => [headingKey(heading.title), heading]));
  const tagged = kind === 'foreign' ? taggedSections(frontMatter.body) : [];
  const isInTag = ({ line }: FoundHeading): boolean => tagged.some((tag) => tag.line < line && line < tag.endLine);
  const [first] = all;
  // GSD may open with this heading, which is one section among those of the next level, and no title.
  const opensWithConstraints = kind === 'foreign' && first?.key.startsWith('blocking constraints') === true;
  const looksLikeTitle = ({ key, level, line }: FoundHeading): boolean =>
    line < (tagged[0]?.line ?? Infinity) && ((level === 1 && !opensWithConstraints) || /hand ?off/.test(key));
  const title = first && !known.has(first.key) && looksLikeTitle(first) ? first : undefined;
  const isSection = ({ key, line }: FoundHeading): boolean =>
    kind === 'foreign' || known.has(key) || /^\s*#/.test(lines[line + offset] ?? '');
  // In a known layout, a rule right under a line of text is a rule, and makes no heading of that line.
  const rest = (title ? all.slice(1) : all).filter((section) => isSection(section) && !isInTag(section));
  const ruling = kind === 'foreign' ? rest : rest.filter(({ key }) => known.has(key));
  const highest = ruling.reduce((level, section) => Math.min(level, section.level), 6);
  const topLevel = opensWithConstraints ? 2 : highest;
  const atTop = new Set(rest.filter(({ level }) => level <= topLevel).map(({ key }) => key));
  // A subheading such as "Plan" belongs to its section, unless the format's own section is nowhere else.
  const starts = rest
    .filter(({ key, level }) => level <= topLevel || (known.has(key) && !atTop.has(key)))
    .concat(tagged)
    .sort((one, other) => one.line - other.line);
  const sections = starts.map((section, index) => ({
    title: section.title,
    key: section.key,
    heading: known.get(section.key),
    line: section.line + offset,
    bodyLine: section.bodyLine + offset,
    endLine: (starts[index + 1]?.line ?? lines.length - offset) + offset,
  }));
  return { kind, lines, frontMatter, title: title?.title, preambleLine: (title?.bodyLine ?? 0) + offset, sections };
}

/**
 * The headings, as `readSections` finds them. Most of a large handoff is long runs of bullets and quotations, and the
 * inside of such a run changes no heading, so the Markdown parser is spared it.
 */
export function headingsIn(lines: string[]): FoundHeading[] {
  const isItem = (line = ''): boolean => /^- [\p{L}`][^|]*$/u.test(line);
  const isInRun = (line = ''): boolean => line.startsWith('>') || isItem(line);
  const kept: number[] = [];
  // What came before an item or a blank line has no effect beyond it.
  let isSettled = true;
  for (let at = lines.length - 1; at >= 0; at--) {
    const line = lines[at];
    const isPlain = isInRun(line);
    if (!(isPlain && isSettled && isInRun(lines[at - 1]) && isInRun(lines[at + 1]))) kept.push(at);
    isSettled = line === '' || isItem(line) || (isPlain && isSettled);
  }
  kept.reverse();
  return readSections(kept.map((at) => lines[at]).join('\n')).map(({ endLine, ...section }) => ({
    ...section,
    line: kept[section.line] ?? 0,
    bodyLine: (kept[section.bodyLine - 1] ?? 0) + 1,
  }));
}

/** GSD writes `<next_action>` for a heading. HTML has no tag with an underscore, or with one of these names. */
const SECTION_TAG = /^ {0,3}<([a-z]+(?:_[a-z]+)+|blockers|context|objective|decisions)>/;
const MOST_TAGS = 100;

/** A tag may share its line with its text, so such a section's body starts at the tag. */
function taggedSections(body: string): Section[] {
  if (!body.includes('</')) return [];
  const lines = body.split('\n');
  const fenced = fencedLines(body);
  const sections: Section[] = [];
  for (let line = 0, tried = 0; line < lines.length && tried < MOST_TAGS; line++) {
    const tag = fenced.has(line) ? undefined : SECTION_TAG.exec(lines[line] ?? '')?.[1];
    if (tag === undefined) continue;
    tried++;
    const start = line;
    const end = lines.findIndex((text, at) => at >= start && text.includes(`</${tag}>`));
    if (end === -1) continue;
    const title = tag.replaceAll('_', ' ');
    sections.push({ level: 1, title, key: title, line, bodyLine: line, endLine: end + 1 });
    line = end;
  }
  return sections;
}

/** A section's text, without the tags that enclose it. */
export function bodyOf({ lines }: Outline, { title, line, bodyLine, endLine }: OutlineSection): string {
  const text = lines.slice(bodyLine, endLine).join('\n');
  const tag = title.replaceAll(' ', '_');
  return (bodyLine === line ? text.replace(`<${tag}>`, '').replace(`</${tag}>`, '') : text).trim();
}

/** A file that opens with a rule has no front matter, and what follows the rule must not be lost. */
function frontMatterOf(text: string, lines: string[]): FrontMatter {
  const read = readFrontMatter(text);
  const enclosed = lines.slice(0, read.bodyLine);
  const isProse =
    Object.keys(read.data).length === 0 &&
    enclosed.some((line) => /^#{1,6} /.test(line)) &&
    !enclosed.some((line) => line.startsWith('surf:'));
  return isProse ? { data: {}, body: text, bodyLine: 0 } : read;
}

function kindOf({ data, problem, bodyLine }: FrontMatter, lines: string[], keys: Set<string>): HandoffKind {
  const version = asNumber(data.surf);
  if (version !== undefined) return version > FORMAT_VERSION ? 'newer' : 'file';
  if (problem && lines.slice(0, bodyLine).some((line) => line.startsWith('surf:'))) return 'file';
  const found = (headings: Heading[]): number => headings.filter(({ title }) => keys.has(headingKey(title))).length;
  if (found(COMMON_FILE_HEADINGS) >= SECTIONS_TO_RECOGNISE) return 'foreign';
  // A packet that was cut short must be reported as one, and not pass as a free-form note.
  const hasHead = lines.slice(bodyLine, bodyLine + 12).some((line) => /^source thread:/i.test(bare(line)));
  return found(PACKET_HEADINGS) >= (hasHead ? 1 : SECTIONS_TO_RECOGNISE) ? 'packet' : 'foreign';
}
