// Finds the faults of a handoff's text, each with its place and, where there is one, a quick fix.

import { fencedLines, unclosedFence } from '../base/markdown';
import { countCodePoints, withThousands } from '../base/text';
import { splitBlocks, type Block } from '../rules/handoff-entries';
import { bare, isBullet, STATUS_WORDS, statusMark, statusOf, withoutBullet } from '../rules/handoff-labels';
import { findSecrets } from '../secrets/redact';
import {
  COMMON_FILE_HEADINGS,
  FILE_HEADINGS,
  PACKET_HEADINGS,
  PACKET_LIMIT,
  type Heading,
  type PartName,
} from './model';
import { frontMatterProblem, readOutline, type HandoffKind, type Outline, type OutlineSection } from './parse';
import { hasSubstance } from './substance';

export type FaultCode =
  | 'missing-section'
  | 'empty-section'
  | 'placeholder'
  | 'secret'
  | 'no-boundary'
  | 'no-evidence'
  | 'oversize'
  | 'front-matter'
  | 'newer-version'
  | 'empty-file'
  | 'no-content'
  | 'advice';

/** Lines count from 1, columns from 0 in UTF-16 units. The end is not included. */
export interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A quick fix: put `text` in place of the span. */
export interface Fix extends Span {
  title: string;
  text: string;
}

export interface Fault extends Span {
  code: FaultCode;
  severity: 'error' | 'warning';
  /** Never holds a secret. */
  message: string;
  fix?: Fix;
}

export interface Validation {
  valid: boolean;
  kind: HandoffKind;
  /** In the order of their lines. */
  errors: Fault[];
  warnings: Fault[];
}

const MOST_OF_A_KIND = 200;
const PLACEHOLDER = /\[(?:TODO|TBD|fill)\b[^[\]]{0,200}\](?![([]|: ?\S+:\/\/)/gi;

/** Older packets lack these. */
const LATER_ADDITIONS = ['communication', 'lifecycle'];

const TOO_LITTLE = 'There is nothing here that a fresh session could go on. Say what the task is, and what comes next.';

/** What the sections hold whose titles do not say so. */
const CONTENTS: Partial<Record<PartName, string>> = {
  workspace: ' It holds the folder, branch and commit of the work.',
  lifecycle: ' It says what becomes of the old session.',
  sentinel: ' It holds the commands with which a fresh session checks the work.',
};

const WANTED: [RegExp, string][] = [
  [/\b(?:goal|objective|task|purpose|mission)s?\b/i, 'the goal'],
  [/\b(?:next|re-entry|remaining|to ?do)\b/i, 'the next step'],
  [/\b(?:verified|validation|tests?|testing|evidence)\b/i, 'what was verified, and by which command'],
  [/\b(?:branch|commit|HEAD)\b/i, 'the branch and commit'],
];

export function validateHandoff(text: string): Validation {
  return validateOutline(readOutline(text));
}

export function validateOutline(outline: Outline): Validation {
  const faults = faultsOf(outline).sort((first, second) => first.line - second.line || first.column - second.column);
  const errors = faults.filter(({ severity }) => severity === 'error');
  const warnings = faults.filter(({ severity }) => severity === 'warning');
  return { valid: errors.length === 0, kind: outline.kind, errors, warnings };
}

function faultsOf(outline: Outline): Fault[] {
  const { kind, lines } = outline;
  const top = spanOf(lines, 0);
  if (kind === 'newer')
    return [fault(top, 'newer-version', 'This handoff is from a newer version of Context Surf, so it is left alone.')];
  if (lines.every((line) => line.trim() === '')) return [fault(top, 'empty-file', 'The handoff is empty.')];
  const problem = frontMatterProblem(outline);
  const isEnough = hasSubstance(outline);
  return [
    ...(isEnough ? [] : [fault(top, 'no-content', TOO_LITTLE)]),
    ...(problem ? [fault(top, 'front-matter', `Cannot use the front matter: ${problem}.`, kind !== 'file')] : []),
    ...withCause(sectionFaults(outline), outline).filter(({ code }) => isEnough || code !== 'advice'),
    ...evidenceFaults(outline).slice(0, MOST_OF_A_KIND),
    ...placeholderFaults(outline),
    ...secretFaults(lines),
    ...(kind === 'packet' ? sizeFaults(outline) : []),
  ];
}

function fault(span: Span, code: FaultCode, message: string, isWarning = false, fix?: Fix): Fault {
  return { ...span, code, severity: isWarning ? 'warning' : 'error', message, ...(fix && { fix }) };
}

/** `index` counts from 0. Without columns, the whole line. */
function spanOf(lines: string[], index: number, column = 0, endColumn = lines[index]?.length ?? 0): Span {
  return { line: index + 1, column, endLine: index + 1, endColumn };
}

function endOfLine(lines: string[], index: number): Span {
  return spanOf(lines, index, lines[index]?.length ?? 0);
}

/** A fence that is never closed hides every section after it, which is one fault and not a dozen. */
function withCause(faults: Fault[], { lines, frontMatter }: Outline): Fault[] {
  const missing = faults.find(({ code }) => code === 'missing-section');
  const fence = missing && unclosedFence(frontMatter.body);
  if (!missing || fence === undefined) return faults;
  const message = 'This code fence is never closed, so the sections after it are missing.';
  return [fault(spanOf(lines, fence + frontMatter.bodyLine), missing.code, message, missing.severity === 'warning')];
}

function placeholderFaults({ lines, frontMatter, kind }: Outline): Fault[] {
  const { body, bodyLine } = frontMatter;
  const fenced = /\[(?:TODO|TBD|fill)\b/i.test(body) ? fencedLines(body) : new Set<number>();
  const faults: Fault[] = [];
  for (const [index, line] of lines.entries()) {
    if (index < bodyLine || !line.includes('[') || fenced.has(index - bodyLine) || /^\s*(?:[-*+] )?>/.test(line))
      continue;
    for (const { 0: found, index: column } of withoutQuotations(line).matchAll(PLACEHOLDER)) {
      if (/^\[[Tt]odo \w/.test(found)) continue;
      if (faults.length === MOST_OF_A_KIND) return faults;
      const span = spanOf(lines, index, column, column + found.length);
      const fix = { ...span, title: 'Write "unspecified"', text: 'unspecified' };
      faults.push(fault(span, 'placeholder', 'This placeholder has not been filled in.', kind === 'foreign', fix));
    }
  }
  return faults;
}

/** The line with spaces in place of its inline code and quotations. */
function withoutQuotations(line: string): string {
  const marks = [...line.matchAll(/`+|["“”]/g)];
  const closerOf = (mark: string): string => (mark === '“' ? '”' : mark);
  const lastAt = new Map(marks.map(({ 0: mark, index }) => [mark, index]));
  let plain = '';
  let closer: string | undefined;
  for (const { 0: mark, index } of marks) {
    if (closer === undefined && mark !== '”' && (lastAt.get(closerOf(mark)) ?? -1) > index) {
      plain += line.slice(plain.length, index);
      closer = closerOf(mark);
    } else if (mark === closer) {
      plain += ' '.repeat(index + mark.length - plain.length);
      closer = undefined;
    }
  }
  return plain + line.slice(plain.length);
}

function secretFaults(lines: string[]): Fault[] {
  let index = 0;
  let lineStart = 0;
  const place = (offset: number): { line: number; column: number } => {
    for (let length; offset > lineStart + (length = lines[index]?.length ?? Infinity); index++) lineStart += length + 1;
    return { line: index + 1, column: offset - lineStart };
  };
  return findSecrets(lines.join('\n'))
    .slice(0, MOST_OF_A_KIND)
    .map(({ start, end, kind }) => {
      const [from, to] = [place(start), place(end)];
      const span: Span = { ...from, endLine: to.line, endColumn: to.column };
      const fix = { ...span, title: 'Redact it', text: `[REDACTED ${kind}]` };
      return fault(span, 'secret', `This looks like a secret or personal data (${kind}).`, false, fix);
    });
}

function sizeFaults({ lines, frontMatter }: Outline): Fault[] {
  const size = countCodePoints(frontMatter.body);
  if (size <= PACKET_LIMIT) return [];
  let counted = 0;
  const index = lines.findIndex(
    (line, at) => at >= frontMatter.bodyLine && (counted += countCodePoints(line) + 1) > PACKET_LIMIT,
  );
  const message = `The text has ${withThousands(size)} characters, and passes the limit of ${withThousands(PACKET_LIMIT)} on this line.`;
  return [fault(spanOf(lines, index), 'oversize', message)];
}

function sectionFaults(outline: Outline): Fault[] {
  const { kind, lines, sections } = outline;
  const present = new Map(sections.map((section) => [section.heading?.part, section]));
  const followsFormat = COMMON_FILE_HEADINGS.filter(({ part }) => present.has(part)).length >= 5;
  if (kind === 'foreign' && !followsFormat) return adviceOn(outline);
  const expected = kind === 'packet' ? PACKET_HEADINGS : kind === 'file' ? FILE_HEADINGS : COMMON_FILE_HEADINGS;
  return expected.flatMap((heading, index): Fault[] => {
    const section = present.get(heading.part);
    const isWarning = kind === 'foreign' || (!section && LATER_ADDITIONS.includes(heading.part));
    const name = `The section "${heading.title}"`;
    const contents = CONTENTS[heading.part] ?? '';
    if (!section) {
      const [following] = expected.slice(index).flatMap(({ part }) => present.get(part) ?? []);
      const span = spanOf(lines, following?.line ?? Math.max(0, outline.preambleLine - 1));
      return [
        fault(
          span,
          'missing-section',
          `${name} is missing.${contents}`,
          isWarning,
          addSection(lines, heading, following),
        ),
      ];
    }
    if (lines.slice(section.bodyLine, section.endLine).some(saysSomething)) return [];
    const text = filler(heading);
    const fix = { ...endOfLine(lines, section.bodyLine - 1), title: `Write "${text}"`, text: `\n${text}` };
    return [fault(spanOf(lines, section.line), 'empty-section', `${name} is empty.${contents}`, isWarning, fix)];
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
  return { ...endOfLine(lines, lines.length - 1), title, text: `${lines.at(-1) ? '\n' : ''}\n${text}` };
}

function adviceOn({ lines, preambleLine }: Outline): Fault[] {
  const span = spanOf(lines, Math.max(0, preambleLine - 1));
  const unstated = WANTED.filter(([pattern]) => !lines.some((line) => pattern.test(line)));
  const messages = [
    'This is a free-form handoff. A fresh session gets it as it is, and is told that nothing in it has been checked.',
    ...unstated.map(([, what]) => `It does not seem to state ${what}.`),
  ];
  return messages.map((message) => fault(span, 'advice', message, true));
}

/** `VERIFIED` without evidence, and in a packet the boundary between the verified and the rest. */
function evidenceFaults({ kind, lines, sections }: Outline): Fault[] {
  return sections.flatMap((section) => {
    const part = section.heading?.part;
    const holdsFacts = part === 'completed' || part === 'open';
    // Elsewhere the word may open a sentence, so only the exact mark counts.
    const claims = (lead: string): boolean =>
      statusOf(lead) === 'verified' && (holdsFacts || (kind !== 'foreign' && /^[A-Z]+ ?[—–:-]/.test(bare(lead))));
    const body = lines.slice(section.bodyLine, section.endLine);
    if (kind !== 'packet' && !body.some((line) => /verified/i.test(line))) return [];
    const blocks = splitBlocks(body).map((block) => ({ ...block, line: block.line + section.bodyLine }));
    const message = 'VERIFIED needs "evidence:" with a command and its result.';
    const unproven = blocks
      .flatMap((block) => claimsIn(block, claims))
      .filter((claim) => !hasEvidence(claim))
      .map(({ line }) =>
        fault(spanOf(lines, line), 'no-evidence', message, kind === 'foreign', markUnverified(lines, line)),
      );
    return kind === 'packet' && holdsFacts ? [...unproven, ...boundaryFaults(lines, section, blocks)] : unproven;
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
  const words = `${evidence} ${quote ?? ''} ${document ?? ''}`.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();
  return !/^(?:none|n a|tbd|unknown|)$/i.test(words);
}

function boundaryFaults(lines: string[], { heading, line }: OutlineSection, blocks: Block[]): Fault[] {
  const at = (index: number, message: string, isWarning = false, toMark = index): Fault =>
    fault(spanOf(lines, index), 'no-boundary', message, isWarning, markUnverified(lines, toMark));
  const [first] = blocks;
  if (!blocks.some(({ lead }) => statusOf(lead))) {
    const message = `Nothing under "${heading?.title}" is marked VERIFIED or UNVERIFIED, so facts cannot be told from claims.`;
    return !first || /^(?:none|nothing|n\/a)\b/i.test(bare(first.lead)) ? [] : [at(line, message, false, first.line)];
  }
  return blocks.flatMap(({ lead, line: index }) => {
    if (heading?.part === 'open')
      return statusOf(lead) === 'verified' ? at(index, 'A VERIFIED line stands among the unverified ones.') : [];
    const isUnmarked = isBullet(lead) && !statusOf(lead);
    return isUnmarked ? at(index, 'This line stands among the verified ones with no mark or evidence.', true) : [];
  });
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
