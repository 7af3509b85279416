// Parses and renders intent frames, and finds the one that is open in a chat.
import type { Said } from '../record/task';

export type IntentFields = Partial<Record<keyof typeof INTENT_FIELDS, string>>;

interface Block extends Said {
  /** It came in a packet, and is a frame whatever its heading. */
  handed?: true;
}

interface ChatFrame extends Block {
  /** The latest `Intent Check` that questions its scope. */
  check: string | null;
}

export const INTENT_FIELDS = {
  outcome: 'Outcome',
  approach: 'Approach',
  constraints: 'Constraints',
  criteria: 'Success criteria',
  complexity: 'Estimated complexity',
} as const;

const FIELD_KEYS = Object.keys(INTENT_FIELDS) as (keyof IntentFields)[];

/** The fields of a frame, each written as a label or as a heading, with the lines that follow it. */
export function parseIntent(text: string): IntentFields {
  const fields: IntentFields = {};
  let current: keyof IntentFields | undefined;
  for (const raw of text.replaceAll('\u00a0', ' ').split('\n')) {
    const line = raw.trimEnd();
    const [label = '', ...rest] = line.replace(/\*\*|__/g, '').split(':');
    const name = label
      .slice(0, 60)
      .replace(/^[\s#*+-]+/, '')
      .replace(/[\s#]+$/, '')
      .toLowerCase();
    const key = FIELD_KEYS.find((known) => INTENT_FIELDS[known].toLowerCase() === name);
    if (key) [current, fields[key]] = [key, rest.join(':')];
    else if (/^(?:#|---)/.test(line) || (line.trim() === '' && current && fields[current]?.trim())) current = undefined;
    else if (current && line.trim() !== '') fields[current] += `\n${line}`;
  }
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, value.trim()]));
}

export function renderIntent(fields: IntentFields): string {
  const lines = FIELD_KEYS.flatMap((key) => (fields[key] ? [`**${INTENT_FIELDS[key]}:** ${fields[key]}`] : []));
  return ['## Intent Frame #1', ...lines].join('\n\n');
}

/** The latest frame of the chat that no resolution has closed. */
export function openFrameIn(blocks: Block[]): ChatFrame | null {
  let open: (ChatFrame & { number: string | undefined })[] = [];
  for (const block of blocks) {
    const [, kind = '', number] =
      /intent (frame|check|resolution)(?: *#? *(\d+))?/i.exec(block.text.slice(0, 100)) ?? [];
    const meant = open.findLast(
      (frame) => number === undefined || frame.number === undefined || frame.number === number,
    );
    if (block.handed ?? /frame/i.test(kind))
      open = [...open.filter((frame) => frame.number !== number), { ...block, number, check: null }];
    else if (/resolution/i.test(kind)) open = open.filter((frame) => frame !== meant);
    else if (meant) meant.check = block.text;
  }
  const frame = open.at(-1);
  return frame ? { turn: frame.turn, text: frame.text, handed: frame.handed, check: frame.check } : null;
}
