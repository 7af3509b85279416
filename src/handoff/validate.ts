import { fencedLines, unclosedFence } from '../base/markdown';
import { countCodePoints, withThousands } from '../base/text';
import { findSecrets } from '../secrets/redact';
import { evidenceFaults, sectionFaults } from './check-sections';
import { spanOf, type Fault, type Span } from './fault';
import { PACKET_LIMIT } from './layout';
import { readOutline, type HandoffKind, type Outline } from './outline';
import { frontMatterProblem } from './parse';

export interface Validation {
  valid: boolean;
  kind: HandoffKind;
  /** In the order of their lines. */
  errors: Fault[];
  warnings: Fault[];
}

const MOST_OF_A_KIND = 200;
const PLACEHOLDER = /\[(?:TODO|TBD|fill)\b[^[\]]{0,200}\](?![([]|: ?\S+:\/\/)/gi;

export function validateHandoff(text: string): Validation {
  return validateOutline(readOutline(text));
}

export function validateOutline(outline: Outline): Validation {
  const faults = faultsOf(outline).sort((first, second) => first.line - second.line || first.column - second.column);
  const errors = faults.filter(({ severity }) => severity === 'error');
  return {
    valid: errors.length === 0,
    kind: outline.kind,
    errors,
    warnings: faults.filter(({ severity }) => severity === 'warning'),
  };
}

function faultsOf(outline: Outline): Fault[] {
  const { kind, lines } = outline;
  const atTop = (code: Fault['code'], message: string, severity: Fault['severity'] = 'error'): Fault[] => [
    { ...spanOf(lines, 0), code, severity, message },
  ];
  if (kind === 'newer')
    return atTop('newer-version', 'This handoff is from a newer version of Context Surf, so it is left alone.');
  if (lines.every((line) => line.trim() === '')) return atTop('empty-file', 'The handoff is empty.');
  const problem = frontMatterProblem(outline);
  return [
    ...(problem
      ? atTop('front-matter', `Cannot use the front matter: ${problem}.`, kind === 'file' ? 'error' : 'warning')
      : []),
    ...withCause(sectionFaults(outline), outline),
    ...evidenceFaults(outline).slice(0, MOST_OF_A_KIND),
    ...placeholderFaults(outline),
    ...secretFaults(lines),
    ...(kind === 'packet' ? sizeFaults(outline) : []),
  ];
}

/** A fence that is never closed hides every section after it, which is one fault and not a dozen. */
function withCause(faults: Fault[], { lines, frontMatter }: Outline): Fault[] {
  const [missing] = faults.filter(({ code }) => code === 'missing-section');
  const fence = missing && unclosedFence(frontMatter.body);
  if (!missing || fence === undefined) return faults;
  const message = 'This code fence is never closed, so the sections after it are missing.';
  const { code, severity } = missing;
  return [{ ...spanOf(lines, fence + frontMatter.bodyLine), code, severity, message }];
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
      faults.push({
        ...span,
        code: 'placeholder',
        severity: kind === 'foreign' ? 'warning' : 'error',
        message: 'This placeholder has not been filled in.',
        fix: { ...span, title: 'Write "unspecified"', text: 'unspecified' },
      });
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
      return {
        ...span,
        code: 'secret',
        severity: 'error',
        message: `This looks like a secret or personal data (${kind}).`,
        fix,
      };
    });
}

function sizeFaults({ lines, frontMatter }: Outline): Fault[] {
  const size = countCodePoints(frontMatter.body);
  if (size <= PACKET_LIMIT) return [];
  let counted = 0;
  const index = lines.findIndex(
    (line, at) => at >= frontMatter.bodyLine && (counted += countCodePoints(line) + 1) > PACKET_LIMIT,
  );
  const message = `The packet has ${withThousands(size)} characters, and passes the limit of ${withThousands(PACKET_LIMIT)} on this line.`;
  return [{ ...spanOf(lines, index), code: 'oversize', severity: 'error', message }];
}
