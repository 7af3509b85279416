import * as v from 'valibot';
import { fingerprint } from '../base/text';
import { bullet, field, parseEntries } from '../rules/handoff-entries';
import { bare, renderLine, type Entry } from '../rules/handoff-labels';
import { IDENTITY } from './identity';
import { partsWith, type Handoff, type HandoffFacts, type PartName } from './model';
import type { Outline } from './outline';

const FIRST_LINES = 1000;

const FACTS = v.object({
  id: v.pipe(v.string(), v.regex(/^[\w-]{4,80}$/)),
  created: v.string(),
  source: v.nullable(
    v.object({
      agent: v.string(),
      sessionId: v.string(),
      transcript: v.string(),
      cwd: v.nullable(v.string()),
      turn: v.number(),
    }),
  ),
  host: v.nullable(v.string()),
  identity: v.nullable(IDENTITY),
  chosenModel: v.nullable(v.string()),
  canary: v.nullable(v.object({ name: v.string(), form: v.picklist(['full', 'name-only']), generation: v.number() })),
});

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
export function factsOfText(lines: string[], preamble: string[] = []): HandoffFacts {
  const stated = (label: string): string | undefined =>
    preamble
      .map(bare)
      .find((line) => line.toLowerCase().startsWith(`${label}:`))
      ?.slice(label.length + 1)
      .trim();
  const id = /^[\w-]{4,80}$/.exec(stated('handoff id') ?? '')?.[0];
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
