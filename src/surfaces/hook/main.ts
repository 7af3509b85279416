// The agents' hook. It starts on every tool call, so it holds only the quick answer, and loads the rest on demand.
import { attempt } from '../../base/errors';
import { asObject, parseJson } from '../../base/json';
import { loadAgent, loadFull, loadShared, print, readInput } from './process';
import { isQuiet } from './quick';

async function answer(installedFor: string | undefined): Promise<void> {
  const input = readInput();
  // The full call meets any fault of the quick one again, and names it.
  if (attempt(() => isQuiet(asObject(parseJson(input)), installedFor, loadAgent))) return;
  const output = await loadFull().answerHook(input, installedFor, () => loadShared().hookTransfers());
  if (output) print(`${typeof output === 'string' ? output : JSON.stringify(output)}\n`);
}

void answer(process.argv[2])
  .catch((error: unknown) => loadFull().logHookFault(error))
  // Any exit code but 0 shows the user an error, or blocks the agent. An orderly shutdown would keep it waiting.
  .finally(() => process.exit(0));
