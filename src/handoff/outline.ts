import { type FrontMatter, readFrontMatter } from '../text/front-matter';
import { asNumber } from '../text/json';
import { headingKey, readSections, type Section } from '../text/sections';
import { bare } from './entries';
import {
  COMMON_FILE_HEADINGS,
  FILE_HEADINGS,
  FORMAT_VERSION,
  type Heading,
  PACKET_HEADINGS,
  REST_HEADING,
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

/** With fewer of a format's sections, a text only happens to share some of its headings. */
const SECTIONS_TO_RECOGNISE = 5;

/** What kind of handoff a text is, and where its sections lie. */
export function readOutline(given: string): Outline {
  const text = given.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const lines = text.split('\n');
  const frontMatter = frontMatterOf(text, lines);
  const offset = frontMatter.bodyLine;
  const all = readSections(frontMatter.body);
  const keys = new Set(all.map(({ key }) => key));
  const kind = kindOf(frontMatter, lines, keys);
  const headings =
    kind === 'packet' ? PACKET_HEADINGS : kind === 'file' ? [...FILE_HEADINGS, REST_HEADING] : FILE_HEADINGS;
  const known = new Map(headings.map((heading) => [headingKey(heading.title), heading]));
  const title =
    all[0] && !known.has(all[0].key) && (all[0].level === 1 || /hand ?off/.test(all[0].key)) ? all[0] : undefined;
  const isSection = ({ key, line }: Section): boolean =>
    kind === 'foreign' || known.has(key) || /^\s*#/.test(lines[line + offset] ?? '');
  // In a known layout, a rule right under a line of text is a rule, and makes no heading of that line.
  const rest = (title ? all.slice(1) : all).filter(isSection);
  const ruling = kind === 'foreign' ? rest : rest.filter(({ key }) => known.has(key));
  const topLevel = ruling.reduce((level, section) => Math.min(level, section.level), 6);
  const atTop = new Set(rest.filter(({ level }) => level <= topLevel).map(({ key }) => key));
  // A subheading such as "Plan" belongs to its section, unless the format's own section is nowhere else.
  const starts = rest.filter(({ key, level }) => level <= topLevel || (known.has(key) && !atTop.has(key)));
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
