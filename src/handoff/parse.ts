// Reads the text of a handoff: one of our files, anyone's packet, or another tool's notes.

import * as v from 'valibot';
import { asNumber, asString } from '../base/json';
import {
  fencedLines,
  headingKey,
  readFrontMatter,
  readSections,
  type FrontMatter,
  type Section,
} from '../base/markdown';
import { clip, fingerprint, oneLine } from '../base/text';
import { bullet, field, inQuotes, parseEntries, quoted } from '../rules/handoff-entries';
import { bare, renderLine, type Entry, type EntryKind } from '../rules/handoff-labels';
import { transferParts } from './draft/workspace';
import {
  COMMON_FILE_HEADINGS,
  FACTS,
  FILE_HEADINGS,
  FORMAT_VERSION,
  HANDOFF_ID,
  PACKET_HEADINGS,
  partsWith,
  REST_HEADING,
  unknownIdentity,
  type Handoff,
  type HandoffFacts,
  type Heading,
  type PartName,
} from './model';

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

/** GSD writes `<next_action>` for a heading. HTML has no tag with an underscore, or with one of these names. */
const SECTION_TAG = /^ {0,3}<([a-z]+(?:_[a-z]+)+|blockers|context|objective|decisions)>/;
const MOST_TAGS = 100;

const FIRST_LINES = 1000;

/** The first match decides where a section of unknown layout goes. */
const PLACES: [RegExp, PartName][] = [
  [/\b(?:next|re entry|resume|start here|quick start)\b/, 'next'],
  [/\b(?:goals?|objectives?|task description|original task|mission|purpose|session info)\b|^task$/, 'request'],
  [/\b(?:criteria|definition of done|intent)\b/, 'criteria'],
  [/\b(?:dead ends?|failed|failures?|didn t work|discarded|tried|anti patterns)\b/, 'failures'],
  [
    /\b(?:constraints?|rules?|guidelines?|conventions?|important|gotchas?|context files|decisions?|required)\b/,
    'constraints',
  ],
  [/\b(?:pending|remaining|todo|to do|open|gaps?|in progress|blockers?|status|state)\b/, 'pending'],
];

const LONGEST_LABEL = 100;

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
function bodyOf({ lines }: Outline, { title, line, bodyLine, endLine }: OutlineSection): string {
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

/** One of our files, or anyone's packet. With `only`, just the first lines of those parts are read. */
export function parseHandoff(outline: Outline, only?: PartName[]): Handoff {
  const { lines, sections, kind, preambleLine } = outline;
  const parts = partsWith({});
  const preamble = lines.slice(preambleLine, sections[0]?.line);
  if (kind === 'file') parts.extra = parseEntries(preamble);
  for (const { heading, title, bodyLine, endLine } of sections) {
    const part = heading?.part ?? 'extra';
    if (only && !only.includes(part)) continue;
    const entries = parseEntries(lines.slice(bodyLine, only ? Math.min(endLine, bodyLine + FIRST_LINES) : endLine));
    const isEmpty = (entry: Entry): boolean => entry.form === 'line' && renderLine(entry).trim() === heading?.none;
    parts[part] = parts[part].concat(
      heading ? [] : [field('heading', `## ${title}`)],
      entries.filter((entry) => !isEmpty(entry)),
    );
  }
  // A packet's own head is replaced when it is sent on, so where it came from moves here.
  const origin = preamble
    .map(bare)
    .filter((line) => kind === 'packet' && /^source (?:thread|host): (?!unknown)/i.test(line));
  parts.recovery.push(...origin.map((line) => bullet(`Original s${line.slice(1)}`)));
  const stored = v.safeParse(FACTS, outline.frontMatter.data);
  return { facts: kind === 'file' && stored.success ? stored.output : factsOfText(lines, preamble), parts };
}

/** Why the front matter of one of our files cannot be used. */
export function frontMatterProblem({ frontMatter, kind }: Outline): string | undefined {
  if (frontMatter.problem ?? kind !== 'file') return frontMatter.problem;
  const [issue] = v.safeParse(FACTS, frontMatter.data).issues ?? [];
  return issue && `"${v.getDotPath(issue) ?? ''}" in the front matter is missing or has the wrong form`;
}

/** A text that names no id gets one from its content, so that it is the same on every read. */
function factsOfText(lines: string[], preamble: string[] = []): HandoffFacts {
  const stated = (label: string): string | undefined =>
    preamble
      .map(bare)
      .find((line) => line.toLowerCase().startsWith(`${label}:`))
      ?.slice(label.length + 1)
      .trim();
  const id = HANDOFF_ID.exec(stated('handoff id') ?? '')?.[0];
  return {
    id: id ?? `wrapped-${fingerprint(lines.join('').replace(/\s+/g, '').toLowerCase())}`,
    created: stated('created') ?? 'unknown',
    source: null,
    host: null,
    identity: null,
    chosenModel: null,
    canary: null,
  };
}

/** Another tool's file, or a free-form note, as a handoff: every claim unverified, and the identity unknown. */
export function wrapForeign(outline: Outline, name: string): Handoff {
  const { lines, sections, preambleLine, frontMatter } = outline;
  const parts = partsWith(
    transferParts(unknownIdentity(null, 'the file that this was made from records none that can be checked')),
  );
  const between = (from: number, to?: number): string => lines.slice(from, to).join('\n').trim();
  const add = (part: PartName, kind: EntryKind, text: string, detail?: string): void => {
    if (text && !/^N\/A\b.{0,30}$/.test(text)) parts[part].push(quoted(kind, text, { detail }));
  };
  add('open', 'foreign-front-matter', between(1, Math.max(0, frontMatter.bodyLine - 1)));
  add('request', 'foreign-opening', between(preambleLine, sections[0]?.line));
  for (const section of sections) {
    const { key, title, heading, line, bodyLine, endLine } = section;
    const part =
      PLACES.find(([pattern]) => pattern.test(key))?.[1] ?? (heading?.part === 'plan' ? 'constraints' : 'open');
    // A heading can be a statement of its own, as in "Blocked on review".
    const isStatement =
      title.length > LONGEST_LABEL || (!heading && lines.slice(bodyLine, endLine).every((text) => !text.trim()));
    if (isStatement) add(part, 'foreign-statement', between(line, endLine));
    else add(part, 'foreign-section', bodyOf(outline, section), inQuotes(title));
  }
  parts.info = [
    field('task', inQuotes(foreignTask(outline) ?? name)),
    field(
      'foreign-source',
      `${inQuotes(name)}${outline.title ? ` (${inQuotes(clip(outline.title, 300))})` : ''}, which another tool or a person wrote. Nothing in it has been checked.`,
    ),
  ];
  if (parts.next.length === 0)
    parts.next = [bullet('The file names no next step. Tell the user where the work stands, and ask what comes next.')];
  return { facts: factsOfText(lines), parts };
}

/** In GSD's front matter, `task` counts the tasks of a phase and describes none. */
function gsdPosition({ phase, task, total_tasks: total }: Record<string, unknown>): string | undefined {
  const [name, current, last] = [phase, task, total].map((value) => asString(value) ?? asNumber(value)?.toString());
  if (name === undefined || task === undefined || !/^[\d.-]*$/.test(current ?? '')) return undefined;
  return `Phase ${name}${current ? `, task ${current}${last ? ` of ${last}` : ''}` : ''}`;
}

/** A `Task:` line, else the start of the goal, else the title or the first line. */
function foreignTask({ lines, sections, title, preambleLine, frontMatter }: Outline): string | undefined {
  const firstText = (from: number, to?: number): string | undefined =>
    lines
      .slice(from, to)
      .map(bare)
      .find((line) => /^[^#`<]/.test(line));
  const stated = lines
    .slice(0, preambleLine + 40)
    .map(bare)
    .find((line) => /^(?:task|goal): *\S/i.test(line));
  const goal = sections.find(({ key }) => /\b(?:goal|objective|task)\b/.test(key));
  const task =
    gsdPosition(frontMatter.data) ??
    stated?.replace(/^\w+:/, '') ??
    (goal && firstText(goal.bodyLine, goal.endLine)) ??
    title ??
    firstText(preambleLine);
  return task && clip(oneLine(task.slice(0, 2000)), 160);
}
