// Reads a session log, whether we or an agent wrote it.
import { oneLine } from '../base/text';
import { LOG_TITLE, LOG_VERSION, SECTION_TITLES, UNKNOWN, type LogLine, type SessionLog } from './session-log';

type Part = keyof typeof SECTION_TITLES | 'head' | 'other';

const PARTS = Object.keys(SECTION_TITLES) as (keyof typeof SECTION_TITLES)[];
const LONGEST_LINE = 2000;
const RULE = /^[─━═=_–—-]{3,}$/;
const BULLET = /^(?:[-*+•] ?|\d{1,3}[.)] )/;
const CLOCK = String.raw`\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d))?`;
const DATE = String.raw`\d{1,4}[-/.]\d\d?[-/.]\d{1,4}`;
const TIME = new RegExp(String.raw`^(?:\[[^\]]{0,40}\]|${DATE}(?:[T ]${CLOCK})?|${CLOCK}|${UNKNOWN}) (?:[—–-] )?`, 'i');
const NOTHING = /^[([_]?(?:none|nothing|n\/a|no \w+(?: \w+)?)(?: yet| so far)?\.?[)\]_]?$|^[—–-]$/i;

export function beginsLikeLog(start: string): boolean {
  const [first = ''] = start.trimStart().split('\n', 1);
  return `${titleIn(first)} `.startsWith(`${LOG_TITLE} `);
}

/** A log that we or an agent wrote. Undefined for another program's file, and for a newer version's log. */
export function parseLog(text: string): SessionLog | undefined {
  if (!beginsLikeLog(text)) return undefined;
  const parts = splitParts(text.trimStart().split('\n').slice(1));
  if (!PARTS.some((part) => parts.has(part))) return undefined;
  const entries = (part: Part): string[] =>
    (parts.get(part) ?? []).map(tidy).filter((line) => line && !RULE.test(line));
  const field = (label: string): string | undefined => fieldIn(entries('head'), label);
  const version = /^Context Surf, format (\d+)/i.exec(field('kept by') ?? '')?.[1];
  if (Number(version) > LOG_VERSION) return undefined;
  const items = (part: Part): string[] =>
    entries(part)
      .map((line) => line.replace(BULLET, ''))
      .filter((line) => line && !NOTHING.test(line));
  const prompt = (parts.get('lastPrompt') ?? []).join('\n').trim();
  return {
    started: field('started') ?? UNKNOWN,
    branch: field('branch') ?? UNKNOWN,
    directory: field('directory') ?? UNKNOWN,
    session: version ? (field('session') ?? '') : null,
    files: items('files').map(logLine),
    commands: items('commands').map(logLine),
    tasks: items('tasks').flatMap(task),
    lastPrompt: !version && NOTHING.test(prompt) ? '' : prompt,
    lastAction: items('lastAction').join(' '),
  };
}

const tidy = (line: string): string => oneLine(line.slice(0, LONGEST_LINE));

function titleIn(line: string): string {
  const words = oneLine(line.slice(0, 200).replace(/[#*_]/g, ' '));
  return words.replace(/ ?[([].*$|[:.]$/, '').toUpperCase();
}

function splitParts(lines: string[]): Map<Part, string[]> {
  const titles = lines.map(titleIn);
  const lastActionAt = titles.lastIndexOf(SECTION_TITLES.lastAction);
  const parts = new Map<Part, string[]>([['head', []]]);
  let current: Part = 'head';
  let awaitsRule = false;
  for (const [index, line] of lines.entries()) {
    const isUnderlined = RULE.test(tidy(lines[index + 1] ?? ''));
    const known = PARTS.find((part) => SECTION_TITLES[part] === titles[index]);
    const isExtra = /^#{1,6} /.test(line) || (isUnderlined && /^[A-Z][A-Z &/-]{2,60}$/.test(tidy(line)));
    // A prompt can quote a whole log. What follows it is the last title of its kind, or one not seen before.
    const endsPrompt = known === 'lastAction' ? index === lastActionAt : known !== undefined && !parts.has(known);
    const next: Part | undefined =
      current === 'lastPrompt' && !endsPrompt ? undefined : (known ?? (isExtra ? 'other' : undefined));
    if (next !== undefined) {
      [current, awaitsRule] = [next, true];
      if (!parts.has(current)) parts.set(current, []);
      continue;
    }
    if (!awaitsRule || !RULE.test(tidy(line))) parts.get(current)?.push(line);
    awaitsRule &&= line.trim() === '';
  }
  return parts;
}

function fieldIn(lines: string[], label: string): string | undefined {
  for (const line of lines) {
    const [, name, value] = /^([a-z ]{1,20}):(.*)/i.exec(line.replaceAll('**', '').replace(BULLET, '')) ?? [];
    if (name?.trim().toLowerCase() === label) return value?.trim().replace(/^`(.*)`$/, '$1') || undefined;
  }
  return undefined;
}

function logLine(line: string): LogLine {
  const time = TIME.exec(line)?.[0] ?? '';
  const rest = line.slice(time.length);
  const dash = / [—–] /.exec(rest) ?? / --? /.exec(rest);
  return {
    time: time.trim() || UNKNOWN,
    subject: rest.slice(0, dash?.index).replace(/^`(.*)`$/, '$1'),
    outcome: dash ? rest.slice(dash.index + dash[0].length) : '',
  };
}

/** A line without a box is an open task: losing one is worse than repeating one. */
function task(line: string): SessionLog['tasks'] {
  const [box = '', mark = ''] = /^\[ ?(.?) ?\] ?/u.exec(line) ?? [];
  const text = line.slice(box.length);
  return text && !NOTHING.test(text) ? [{ text, done: /[x✓✔✅]/iu.test(mark) }] : [];
}
