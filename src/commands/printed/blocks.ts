// Groups a failure with the lines that explain it, and fits such blocks into a report.
import { mentionsTrouble } from '../line-kinds';
import { distinctBy, isFailure, isNoise, likenessOf, WIDEST_LINE, type Line } from './lines';

/** A line that reports something, with the lines that lead up to it and those that explain it. */
export interface Block {
  head: Line;
  before: Line[];
  after: Line[];
}

const LONGEST = 1000;
/** How far a block runs on through lines that nothing but their nearness ties to it. */
const MOST_LOOSE = 6;
/** And how far, when a stack frame or an expected value then shows that they were one long message. */
const MOST_BRIDGED = 60;
/** A block of this many lines is shown whole. */
const WHOLE = 30;
const MOST_DIFFERENCES = 30;
const FRAMES_AT_EACH_END = 5;

export const isDifference = ({ body }: Line): boolean => /^(?:[-+>?!](?!-{3})|[\d ]*[|│] [-+] )/.test(body);
const isCaret = ({ body }: Line): boolean => /^(?:[\d ]*[|│])?[\s|_-]*[\^~]/.test(body);

// Agents cut a tool's result at about 30,000 characters, and would cut ours in the wrong place.
const ROOM_FOR_HEADS = 15_000;
const ROOM_FOR_DETAILS = 22_000;
const ROOM = 24_000;
const MOST_ALIKE = { verdicts: 60, others: 5, inDetail: 5 };

export function findBlocks(lines: Line[]): Block[] {
  const blocks: Block[] = [];
  for (let index = 0; index < lines.length; index++) {
    const head = lines[index];
    if (!head || !(opensBlock(head) || head.kind === 'comparison')) continue;
    const after = linesAfter(lines, index, head);
    blocks.push({ head, before: linesBefore(lines, index, head), after });
    index += after.length;
  }
  return blocks;
}

function opensBlock(line: Line): boolean {
  return isFailure(line) || line.kind === 'warning' || line.kind === 'remark';
}

function linesAfter(lines: Line[], index: number, head: Line): Line[] {
  const after: Line[] = [];
  let [loose, previous, length] = [0, head, 0];
  for (let line; after.length < LONGEST && (line = lines[index + after.length + 1]); previous = line) {
    const isNested = line.indent > head.indent;
    if (line.number > previous.number + 1 || line.kind === 'totals' || (isNoise(line) && !isNested)) break;
    // `--> file:line` is the place of the message above it, and a verdict of its own only where there is none.
    if (opensBlock(line) && !(line.body.startsWith('--> ') && head.kind !== 'remark' && after.length < 3)) {
      if (!(head.kind === 'remark' && isNested)) break;
    }
    if (head.kind === 'remark' && !isNested && line.kind !== 'blank') break;
    const isTied = line.kind.endsWith('frame') || line.kind === 'comparison';
    if (isTied || (loose <= MOST_LOOSE && (line.kind === 'source' || isDifference(line)))) loose = 0;
    else if (line.kind === 'plain' && line.indent === 0) loose += previous.kind === 'blank' ? 3 : 1;
    if (loose > MOST_BRIDGED) break;
    after.push(line);
    if (line.kind !== 'blank' && loose <= MOST_LOOSE) length = after.length;
  }
  return after.slice(0, length);
}

function linesBefore(lines: Line[], index: number, head: Line): Line[] {
  const near = lines.slice(Math.max(0, index - 60), index).filter(({ number }) => head.number - number <= 60);
  // A linter lists `line:column message` under the file's name.
  if (/^\d+:\d+ /.test(head.body)) return near.filter(({ body, indent }) => body && indent < head.indent).slice(-1);
  if (head.kind === 'remark') return [];
  const filled = near.slice(-8).filter(({ kind }) => kind !== 'blank');
  const last = filled.at(-1);
  if (!last) return [];
  // Interpreters print the place, the source line and a caret above the message.
  if (head.kind === 'error' && isCaret(last)) {
    return filled.slice(-3).filter((line, at) => at > 0 || (line.kind !== 'source' && !isNoise(line)));
  }
  const context = filled.slice(filled.findLastIndex(({ kind }) => kind !== 'plain' && !kind.endsWith('frame')) + 1);
  if (head.kind === 'epilogue') return context;
  const isAdjacent = last.number === head.number - 1;
  if (head.kind === 'error') return isAdjacent && last.kind !== 'library frame' ? context.slice(-1) : [];
  // A compiler's trail from the user's code into a template, or its name for the function or the package.
  const trail = context.filter(({ kind, body }) => kind === 'frame' && body.includes('required from'));
  return isAdjacent && /:$|^# /.test(last.body) && !/^\/usr\/(?!bin)/.test(last.body)
    ? [...trail, ...context.slice(-1)]
    : trail;
}

export function headWithPlace({ head, before, after }: Block): Line[] {
  const place = /^\d+:\d+ /.test(head.body) ? before : after.slice(0, 1).filter(({ body }) => body.startsWith('-->'));
  return [head, ...place];
}

/** The lines of a block that an engineer would read: the message, the values, the place and their own frames. */
function detailsOf({ head, before, after }: Block): Line[] {
  const isRemarkOnly = head.kind === 'remark' && !mentionsTrouble(head.body) && !/:\d+:$/.test(head.body);
  if (isRemarkOnly) return after.filter((line) => isFailure(line) || line.kind === 'comparison');
  const useful = withoutRepeats(after.filter((line, index) => isUseful(line, after[index - 1], after[index + 1])));
  if (useful.length <= WHOLE) return [...before, ...useful];

  const frames = useful.filter(({ kind }) => kind === 'frame');
  const prose = useful.filter(({ kind }) => kind !== 'frame' && kind !== 'source');
  const shownFrames = [...frames.slice(0, FRAMES_AT_EACH_END), ...frames.slice(-FRAMES_AT_EACH_END)];
  const differences = useful.filter(isDifference);
  const isSuggestion = differences.some(({ kind }) => kind === 'source');
  const shownDifferences = differences.slice(0, isSuggestion ? 6 : MOST_DIFFERENCES);
  return [
    ...before,
    ...useful.slice(0, 8),
    ...prose.slice(-3),
    ...shownFrames,
    ...useful.filter((_, index) =>
      shownFrames.some((frame) => frame === useful[index - 1] && frame.body.startsWith('File')),
    ),
    ...shownDifferences,
    // The line above a changed value often holds its key.
    ...useful.filter((_, index) => shownDifferences.some((line) => line === useful[index + 1])),
    ...useful.filter((line) => line.kind === 'comparison' || isFailure(line)).slice(0, MOST_DIFFERENCES),
    ...prose.filter((line) => !isDifference(line) && mentionsTrouble(line.body)).slice(0, 6),
  ];
}

function isUseful(line: Line, previous?: Line, next?: Line): boolean {
  if (line.kind === 'blank' || line.kind === 'library frame' || isNoise(line)) return false;
  // A frame of Python's has its source below it, and one of Go's has its function above it.
  const isBelowLibrary = previous?.kind === 'library frame';
  if (isBelowLibrary && line.kind !== 'frame' && (line.indent > previous.indent || line.kind === 'source'))
    return false;
  if (next?.kind === 'library frame' && next.indent > line.indent && /\)$|^created by|^\d+: /.test(line.body))
    return false;
  if (line.kind !== 'source') return true;
  if (isCaret(line)) return !isBelowLibrary;
  return isDifference(line) || (next !== undefined && isCaret(next)) || /^[|│].*\w|^\d+ \| >>> /.test(line.body);
}

/** Brackets and other short lines repeat for good reason. */
function withoutRepeats(lines: Line[]): Line[] {
  const seen = new Set<string>();
  const isShort = ({ body }: Line): boolean => body.length < 12 && !/^[\^~]/.test(body);
  return lines.filter((line) => isShort(line) || isDifference(line) || seen.size < seen.add(line.text).size);
}

/** Every failure gets its first line before any gets its details, and the last few go before the middle ones. */
export function fit(blocks: Block[], strays: Line[]): { shown: Set<Line>; leftOut: number } {
  const shown = new Set<Line>();
  let size = 0;
  const show = (lines: Line[], room: number): boolean => {
    const fresh = [...new Set(lines)].filter((line) => !shown.has(line));
    const cost = fresh.reduce((sum, { text }) => sum + Math.min(text.length, WIDEST_LINE) + 3, 45);
    if (size + cost > room) return false;
    size += cost;
    for (const line of fresh) shown.add(line);
    return true;
  };

  const unique = withoutRepeatedBlocks(blocks);
  const timesAlike = new Map<string, number>();
  const ranked = unique.map((block, index) => {
    const key = likenessOf(block.head) + block.after.slice(0, 2).map(likenessOf).join();
    const alike = index === unique.length - 1 ? 0 : (timesAlike.get(key) ?? 0);
    timesAlike.set(key, alike + 1);
    const isAtAnEnd = index < 10 || index >= unique.length - 3;
    const isVerdict = block.head.kind === 'verdict' || block.head.kind === 'remark';
    return { block, alike, isVerdict, rank: isAtAnEnd ? 0 : (isVerdict ? 1 : 2) + (alike > 0 ? 2 : 0) };
  });
  const headed = ranked
    .filter(({ alike, isVerdict }) => alike < (isVerdict ? MOST_ALIKE.verdicts : MOST_ALIKE.others))
    .sort((one, other) => one.rank - other.rank)
    .filter(({ block }) => show(headWithPlace(block), ROOM_FOR_HEADS));
  for (const { block, alike } of headed.sort((one, other) => one.block.head.number - other.block.head.number)) {
    if (alike < MOST_ALIKE.inDetail) show(detailsOf(block), ROOM_FOR_DETAILS);
  }
  for (const line of strays) show([line], ROOM);
  return { shown, leftOut: unique.length - headed.length };
}

function withoutRepeatedBlocks(blocks: Block[]): Block[] {
  return distinctBy(blocks, (block) => {
    // What follows the last frame may already belong to the next failure.
    const end = block.after.findLastIndex(({ kind }) => kind.endsWith('frame')) + 1 || undefined;
    const explained = block.after
      .slice(0, end)
      .filter(({ kind }) => kind !== 'blank' && kind !== 'pass' && kind !== 'chatter');
    return [...headWithPlace(block), ...explained].map(({ text }) => text.trim()).join('\n');
  });
}
