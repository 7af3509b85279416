import { splitBlocks, type Block } from '../rules/handoff-entries';
import { bare, isBullet, STATUS_WORDS, statusMark, statusOf, withoutBullet } from '../rules/handoff-labels';
import { spanOf, type Fault, type Fix } from './fault';
import { COMMON_FILE_HEADINGS, FILE_HEADINGS, PACKET_HEADINGS, type Heading } from './layout';
import type { Outline, OutlineSection } from './outline';

/** Older packets lack these. */
const LATER_ADDITIONS = ['communication', 'lifecycle'];

export function sectionFaults(outline: Outline): Fault[] {
  const { kind, lines, sections } = outline;
  const present = new Map(sections.map((section) => [section.heading?.part, section]));
  const followsFormat = COMMON_FILE_HEADINGS.filter(({ part }) => present.has(part)).length >= 5;
  if (kind === 'foreign' && !followsFormat) return adviceOn(outline);
  const expected = kind === 'packet' ? PACKET_HEADINGS : kind === 'file' ? FILE_HEADINGS : COMMON_FILE_HEADINGS;
  return expected.flatMap((heading, index): Fault[] => {
    const section = present.get(heading.part);
    const severity = kind === 'foreign' || (!section && LATER_ADDITIONS.includes(heading.part)) ? 'warning' : 'error';
    if (!section) {
      const following = expected
        .slice(index)
        .map(({ part }) => present.get(part))
        .find(Boolean);
      const message = `The section "${heading.title}" is missing.`;
      const span = spanOf(lines, following?.line ?? Math.max(0, outline.preambleLine - 1));
      return [{ ...span, code: 'missing-section', severity, message, fix: addSection(lines, heading, following) }];
    }
    if (lines.slice(section.bodyLine, section.endLine).some(saysSomething)) return [];
    const end = lines[section.bodyLine - 1]?.length ?? 0;
    const fix = {
      ...spanOf(lines, section.bodyLine - 1, end, end),
      title: `Write "${filler(heading)}"`,
      text: `\n${filler(heading)}`,
    };
    return [
      {
        ...spanOf(lines, section.line),
        code: 'empty-section',
        severity,
        message: `The section "${heading.title}" is empty.`,
        fix,
      },
    ];
  });
}

/** False for a bare bullet, a rule, a fence and a comment. */
function saysSomething(line: string): boolean {
  return /[^\s*+>`~_-]/.test(line) && !/^\s*<!--(?:(?!-->).)*-->\s*$/.test(line);
}

/** A handoff without a goal or a next action is of no use, so those get a placeholder rather than "None". */
function filler({ part, none, title }: Heading): string {
  return part === 'request' || part === 'next' ? `[TODO: ${title.toLowerCase()}]` : none;
}

function addSection(lines: string[], heading: Heading, before: OutlineSection | undefined): Fix {
  const title = `Add the section "${heading.title}"`;
  const text = `## ${heading.title}\n${filler(heading)}\n`;
  if (before) return { ...spanOf(lines, before.line, 0, 0), title, text: `${text}\n` };
  const end = lines.at(-1)?.length ?? 0;
  return { ...spanOf(lines, lines.length - 1, end, end), title, text: `${end > 0 ? '\n' : ''}\n${text}` };
}

const WANTED: [RegExp, string][] = [
  [/\b(?:goal|objective|task|purpose|mission)s?\b/i, 'the goal'],
  [/\b(?:next|re-entry|remaining|to ?do)\b/i, 'the next step'],
  [/\b(?:verified|validation|tests?|testing|evidence)\b/i, 'what was verified, and by which command'],
  [/\b(?:branch|commit|HEAD)\b/i, 'the branch and commit'],
];

function adviceOn({ lines, preambleLine }: Outline): Fault[] {
  const span = spanOf(lines, Math.max(0, preambleLine - 1));
  const messages = [
    'This is a free-form handoff. Wrapped into a packet, its claims are UNVERIFIED and its workspace is unknown.',
    ...WANTED.filter(([pattern]) => !lines.some((line) => pattern.test(line))).map(
      ([, what]) => `It does not seem to state ${what}.`,
    ),
  ];
  return messages.map((message) => ({ ...span, code: 'advice', severity: 'warning', message }));
}

/** `VERIFIED` without evidence, and in a packet the boundary between the verified and the rest. */
export function evidenceFaults({ kind, lines, sections }: Outline): Fault[] {
  return sections.flatMap((section) => {
    const part = section.heading?.part;
    const holdsFacts = part === 'completed' || part === 'open';
    // Elsewhere the word may open a sentence, so only the exact mark counts.
    const claims = (lead: string): boolean =>
      statusOf(lead) === 'verified' && (holdsFacts || (kind !== 'foreign' && /^[A-Z]+ ?[—–:-]/.test(bare(lead))));
    const body = lines.slice(section.bodyLine, section.endLine);
    if (kind !== 'packet' && !body.some((line) => /verified/i.test(line))) return [];
    const blocks = splitBlocks(body).map((block) => ({
      ...block,
      line: block.line + section.bodyLine,
    }));
    const unproven = blocks.flatMap((block) => claimsIn(block, claims)).filter((claim) => !hasEvidence(claim));
    return [
      ...unproven.map(({ line }): Fault => ({
        ...spanOf(lines, line),
        code: 'no-evidence',
        severity: kind === 'foreign' ? 'warning' : 'error',
        message: 'VERIFIED needs "evidence:" with a command and its result.',
        fix: markUnverified(lines, line),
      })),
      ...(kind === 'packet' && holdsFacts ? boundaryFaults(lines, section, blocks) : []),
    ];
  });
}

/** The entry's claims, those of the list nested in it too, each with the lines up to the next. */
function claimsIn(block: Block, claims: (lead: string) => boolean): Block[] {
  const rows = block.lead.split('\n');
  const starts = rows.flatMap((row, index) => ((index === 0 || isBullet(row.trim())) && claims(row) ? [index] : []));
  return starts.map((start, index) => ({
    ...block,
    lead: rows.slice(start, starts[index + 1]).join('\n'),
    line: block.line + start,
  }));
}

function hasEvidence({ lead, quote, document }: Block): boolean {
  const evidence = /\bevidence\b[*_]{0,2}(?::| [—–-] )(.*)/is.exec(lead)?.[1];
  if (evidence === undefined) return false;
  return !/^(?:none|n a|tbd|unknown|)$/i.test(
    `${evidence} ${quote ?? ''} ${document ?? ''}`.replace(/[^\p{L}\p{N}]+/gu, ' ').trim(),
  );
}

function boundaryFaults(lines: string[], { heading, line }: OutlineSection, blocks: Block[]): Fault[] {
  const isOpenSection = heading?.part === 'open';
  const fault = (at: number, message: string, fix?: Fix): Fault => ({
    ...spanOf(lines, at),
    code: 'no-boundary',
    severity: 'error',
    message,
    fix,
  });
  const misplaced = isOpenSection ? blocks.filter(({ lead }) => statusOf(lead) === 'verified') : [];
  const [first] = blocks;
  const isMarked =
    !first || blocks.some(({ lead }) => statusOf(lead)) || /^(?:none|nothing|n\/a)\b/i.test(bare(first.lead));
  const message = `Nothing under "${heading?.title}" is marked VERIFIED or UNVERIFIED, so facts cannot be told from claims.`;
  const unmarked =
    isOpenSection || !blocks.some(({ lead }) => statusOf(lead))
      ? []
      : blocks.filter(({ lead }) => isBullet(lead) && !statusOf(lead));
  return [
    ...unmarked.map(({ line: at }): Fault => ({
      ...fault(at, 'This line stands among the verified ones with no mark or evidence.', markUnverified(lines, at)),
      severity: 'warning',
    })),
    ...misplaced.map(({ line: at }) =>
      fault(at, 'A VERIFIED line stands among the unverified ones.', markUnverified(lines, at)),
    ),
    ...(isMarked ? [] : [fault(line, message, markUnverified(lines, first.line))]),
  ];
}

function markUnverified(lines: string[], index: number): Fix {
  const line = lines[index] ?? '';
  const title = 'Mark as UNVERIFIED';
  if (statusOf(line) === 'verified') {
    const at = line.toUpperCase().indexOf(STATUS_WORDS.verified);
    return { ...spanOf(lines, index, at, at + STATUS_WORDS.verified.length), title, text: STATUS_WORDS.unverified };
  }
  const bulletLength = line.length - withoutBullet(line).length;
  return { ...spanOf(lines, index, 0, bulletLength), title, text: statusMark('unverified') };
}
