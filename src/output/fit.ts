import { type Block, detailsOf, headWithPlace } from './blocks';
import { likenessOf, type Line } from './lines';

// Agents cut a tool's result at about 30,000 characters, and would cut ours in the wrong place.
const ROOM_FOR_HEADS = 15_000;
const ROOM_FOR_DETAILS = 22_000;
const ROOM = 24_000;
export const WIDEST_LINE = 400;
const MOST_ALIKE = { verdicts: 60, others: 5, inDetail: 5 };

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
  const seen = new Set<string>();
  return blocks.filter((block) => {
    // What follows the last frame may already belong to the next failure.
    const end = block.after.findLastIndex(({ kind }) => kind.endsWith('frame')) + 1 || undefined;
    const explained = block.after
      .slice(0, end)
      .filter(({ kind }) => kind !== 'blank' && kind !== 'pass' && kind !== 'chatter');
    const key = [...headWithPlace(block), ...explained].map(({ text }) => text.trim()).join('\n');
    return seen.size < seen.add(key).size;
  });
}
