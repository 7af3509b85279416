import { join } from 'node:path';
import { findEditor, NoEditor } from '../../editor/harness/editors';
import { runSuites } from '../../editor/harness/run-suites';
import { limitRow, median, ms, takeFigures } from '../measure';

const STARTS = 5;

export async function editor() {
  const found = await findEditor().catch((error) => (error instanceof NoEditor ? undefined : Promise.reject(error)));
  if (!found) return [{ work: 'In the editor', measured: 'not run: no editor can be had' }];
  const figuresOf = async (grep, options) => {
    const { failures } = await runSuites(found, [join(__dirname, '../in-editor.ts')], { ...options, grep });
    if (failures.length > 0) throw new Error(failures.map(({ cause }) => cause).join('\n'));
    return takeFigures();
  };
  // The editor starts one clock for all that it activates at once, so each figure includes the loading of those before.
  // Without its activation event, the extension is activated by the driver, and by itself.
  const activation = async (options) => {
    const starts = [];
    while (starts.length < STARTS) starts.push(await figuresOf('activation', options));
    return { ours: median(starts.map(({ ours }) => ours)), others: median(starts.map(({ others }) => others)) };
  };
  const alone = await activation({ manifest: { activationEvents: [] } });
  const batch = await activation();
  const { stall, idleStall, append, command, firstPage, page, plainPage, turn } = await figuresOf('large session');
  return [
    limitRow(`Activation in ${found.name}, by itself`, ms, alone.ours, ['other extensions', alone.others], 50),
    {
      work: '… at start-up, with the loading of those before it',
      measured: ms(batch.ours),
      baseline: `other extensions: ${ms(batch.others)}`,
    },
    limitRow('Longest stall of the extension host, reading 100 MB', ms, stall, ['at rest', idleStall], 50),
    limitRow('From an append to the status bar, 100 MB', ms, append, ['a plain status item', command], 250),
    { work: "Opening that session's page", measured: ms(page), baseline: `a page of one word: ${ms(plainPage)}` },
    { work: '… for the first time', measured: ms(firstPage) },
    { work: "… from a key in its chart to that turn's dialogue", measured: ms(turn) },
  ];
}
