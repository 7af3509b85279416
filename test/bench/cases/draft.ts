import { MB, writeTranscript } from '../inputs/transcript';
import { forgetReadings, parseLoop, race, surf, timeNode } from '../measure';
import { limitRow, ms } from '../table';

const LIMITS = { 10: 1000, 100: 3000 };

export function draft(box) {
  box.initRepository();
  return Object.entries(LIMITS).map(([size, limit]) => {
    const { file } = writeTranscript(box, size * MB, { seed: limit });
    const write = surf('handoff', 'write', '--transcript', file);
    const { cold, loop } = race(3, {
      cold: () => (forgetReadings(box), timeNode(box, write, { expect: /^Wrote / })),
      loop: () => timeNode(box, parseLoop(file)),
    });
    return limitRow(`Cold \`surf handoff write\`, ${size} MB`, ms, cold.ms, ['parse loop', loop.ms], limit);
  });
}
