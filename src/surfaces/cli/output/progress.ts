import { clip, counted, oneLine, plainText } from '../../../base/text';
import { SECOND } from '../../../base/time';
import { redactedStart } from '../../../secrets/redact';
import { rewriteLine } from '../rewrite-line';

/** One line on a terminal, from the first second on, so that a quiet run is not taken for a hung one. */
export function showProgress(command: string): { add: (bytes: number) => void; stop: () => void } {
  let [size, seconds] = [0, 0];
  const draw = (): void => {
    const name = redactedStart(oneLine(plainText(command)), 40);
    const line = `Running ${name}: ${++seconds} s, ${counted(size, 'byte')} of output`;
    rewriteLine(clip(line, (process.stderr.columns || 80) - 1));
  };
  const timer = process.stderr.isTTY ? setInterval(draw, SECOND) : undefined;
  return {
    add: (bytes) => void (size += bytes),
    stop() {
      clearInterval(timer);
      if (seconds > 0) rewriteLine();
      seconds = 0;
    },
  };
}
