import { MB, writeTranscript } from '../inputs/transcript';
import { BARE_NODE, race, timeNode, timeStatus } from '../measure';
import { ratioRow } from '../table';

/** Rounds that fill the code cache. */
const WARM_UPS = 3;
const ROUNDS = 21;

/** Rows for `run(change)` on a session that was read before: unchanged, after a tool call and after a prompt. */
export function warmRows(box, session, work, most, run) {
  const contenders = {
    bare: () => timeNode(box, BARE_NODE),
    prompt: () => (session.reply(), session.prompt(), run('prompt')),
    call: () => (session.call(), run('call')),
    same: () => run('call'),
  };
  race(WARM_UPS, contenders);
  const { bare, same, call, prompt } = race(ROUNDS, contenders);
  const baseline = ['`node -e 0`', bare.ms];
  return [
    ratioRow(work, same.ms, baseline, most),
    ratioRow('… after a new tool call', call.ms, baseline, most),
    ratioRow('… after a new prompt', prompt.ms, baseline, most),
  ];
}

export function warm(box) {
  const session = writeTranscript(box, 100 * MB);
  return warmRows(box, session, '`surf status`, 100 MB, read before', 2, () => timeStatus(box, session.file));
}
