import { asNumber, asString } from '../base/json';
import { clip, oneLine } from '../base/text';
import { bullet, field, inQuotes, quoted } from '../rules/handoff-entries';
import { bare, type EntryKind } from '../rules/handoff-labels';
import { transferParts } from './draft/workspace';
import { unknownIdentity } from './identity';
import { partsWith, type Handoff, type PartName } from './model';
import { bodyOf, type Outline } from './outline';
import { factsOfText } from './parse';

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
  parts.communication = [field('language', 'unspecified'), field('locale', 'unspecified')];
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
