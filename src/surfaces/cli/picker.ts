// A list on the terminal, from which the user picks with the arrow keys or a number.
import { on } from 'node:events';
import { emitKeypressEvents, type Key } from 'node:readline';
import { clip, plainText } from '../../base/text';

const HELP = 'Arrows or a number, then Enter. Esc cancels.';
const MOST_ROWS = 12;

/** The index of the choice, or undefined when the user cancels. Standard input and error must be a terminal. */
export async function pick(question: string, choices: string[]): Promise<number | undefined> {
  const { stdin, stderr } = process;
  const labels = choices.map((choice) => plainText(choice).replace(/\s/g, ' '));
  let [index, typed, height] = [0, '', 0];
  const draw = (lines: string[]): void => {
    const text = lines.map((line) => `${clip(line, (stderr.columns || 80) - 1)}\n`).join('');
    // Wrapping is off meanwhile, since a line of wide characters would take two rows and spoil the count.
    stderr.write(`${height > 0 ? `\x1b[${height}A` : ''}\r\x1b[J\x1b[?7l${text}\x1b[?7h`);
    height = lines.length;
  };
  emitKeypressEvents(stdin);
  stdin.setRawMode(true).resume();
  try {
    stderr.write(`${plainText(question)}\n`);
    draw(rowsAround(index, labels));
    for await (const [, key] of on(stdin, 'keypress') as AsyncIterable<[unknown, Key]>) {
      if (isCancel(key)) break;
      if (key.name === 'return' || key.name === 'enter') {
        draw([`> ${labels[index]}`]);
        return index;
      }
      const digit = /^\d$/.test(key.sequence ?? '') ? (key.sequence ?? '') : '';
      typed = digit && ([typed + digit, digit].find((number) => labels[Number(number) - 1] !== undefined) ?? '');
      index = typed ? Number(typed) - 1 : (index + stepOf(key) + labels.length) % labels.length;
      draw(rowsAround(index, labels));
    }
    draw([]);
    return undefined;
  } finally {
    stdin.setRawMode(false).pause();
  }
}

function isCancel({ name = '', ctrl }: Key): boolean {
  return ctrl ? ['c', 'd'].includes(name) : ['escape', 'q'].includes(name);
}

function stepOf({ name = '' }: Key): number {
  return ['up', 'k'].includes(name) ? -1 : ['down', 'j', 'tab'].includes(name) ? 1 : 0;
}

/** As many rows as fit on the screen, with the chosen one among them. */
function rowsAround(chosen: number, labels: string[]): string[] {
  const room = Math.max(1, Math.min(MOST_ROWS, (process.stderr.rows || 24) - 3));
  const first = Math.max(0, Math.min(chosen - Math.floor(room / 2), labels.length - room));
  const width = String(labels.length).length;
  const rows = labels.map(
    (label, index) => `${index === chosen ? '>' : ' '} ${String(index + 1).padStart(width)}. ${label}`,
  );
  const place = labels.length > room ? `${chosen + 1} of ${labels.length}. ` : '';
  return [...rows.slice(first, first + room), `  ${place}${HELP}`];
}
