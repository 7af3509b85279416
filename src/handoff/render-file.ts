import { renderEntries } from '../rules/handoff-entries';
import type { Entry } from '../rules/handoff-labels';
import { FILE_HEADINGS, FILE_TITLE, FORMAT_VERSION, REST_HEADING, type Heading } from './layout';
import type { Handoff, HandoffFacts, Parts } from './model';

export function renderFile({ facts, parts }: Handoff, title = FILE_TITLE): string {
  return `${renderFrontMatter(facts)}${renderFileBody(parts, title)}`;
}

export function renderFileBody(parts: Parts, title = FILE_TITLE): string {
  const sections = FILE_HEADINGS.map((heading) => renderSection(heading, parts[heading.part]));
  const extra = parts.extra.length > 0 ? [`${renderEntries(parts.extra)}\n`] : [];
  const rest = parts.rest.length > 0 ? [renderSection(REST_HEADING, parts.rest)] : [];
  return [`# ${title}\n`, ...sections, ...extra, ...rest].join('\n');
}

/** JSON is YAML. Written so, `0123456` stays a string, and the hook needs no YAML library for a checkpoint. */
export function renderFrontMatter(facts: HandoffFacts): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const lines = Object.entries({ surf: FORMAT_VERSION, ...facts }).map(
    ([key, value]) =>
      `${key}: ${JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, escape)}`,
  );
  return `---\n${lines.join('\n')}\n---\n`;
}

export function renderSection({ title, none }: Pick<Heading, 'title' | 'none'>, entries: Entry[]): string {
  return `## ${title}\n${entries.length > 0 ? renderEntries(entries) : none}\n`;
}
