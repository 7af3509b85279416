import { SurfError } from '../../../../base/errors';
import { settingsFor } from '../../../../base/settings';
import { workspaceRoot } from '../../../../base/workspace';
import { modeState, switchMode } from '../../../../mode/switch';
import { editorHomes } from '../../worker/chat-storage';
import type { Asking } from '../asking';
import { button, heading, list, type Reply } from '../reply';

const WANTED = new Map([
  ['', undefined],
  ['on', true],
  ['off', false],
]);

/** Without a word it toggles, as "Toggle Context Mode" does. */
export async function mode({ place, words }: Asking): Promise<Reply> {
  const [folder] = place.roots;
  const word = words.toLowerCase();
  if (folder === undefined) throw new SurfError('Open a folder first.');
  if (word !== 'status' && !WANTED.has(word)) throw new SurfError('/mode takes nothing, or one of: on, off, status.');
  const { settings } = settingsFor(workspaceRoot(folder));
  const options = { settings, homes: editorHomes(place.editorHome) };
  const onlyShows = word === 'status' || !place.isTrusted;
  const state = await (onlyShows ? modeState(folder, options) : switchMode(folder, WANTED.get(word), options));
  const [headline = '', ...lines] = state.text.split('\n');
  const hasBlock = state.instructionFiles.length > 0;
  return {
    parts: [
      heading(headline),
      ...list(undefined, [...lines, ...(state.log === null ? [] : [{ file: { path: state.log }, text: '' }])]),
      ...(state.on && !hasBlock ? [button('Make It Permanent…', 'addModeInstructions', folder)] : []),
      ...(!state.on && hasBlock ? [button('Remove the Instructions…', 'removeModeInstructions', folder)] : []),
    ],
    followups: [{ label: `Switch it ${state.on ? 'off' : 'on'}`, command: 'mode', prompt: state.on ? 'off' : 'on' }],
  };
}
