// The agents' hook. It starts on every tool call, so it holds only the quick answer, and loads the rest on demand.
import { asObject, parseJson, type JsonObject } from '../../base/json';
import { loadAgent, loadFull, print, readInput } from './process';
import { answerQuickly } from './quick';

function answer(input: string, installedFor: string | undefined): JsonObject | undefined {
  try {
    const quick = answerQuickly(asObject(parseJson(input)), installedFor, loadAgent);
    if (quick) return quick.answer;
  } catch {
    // The full call meets the same fault, and names it.
  }
  return loadFull().answerHook(input, installedFor);
}

try {
  const output = answer(readInput(), process.argv[2]);
  if (output) print(`${JSON.stringify(output)}\n`);
} catch (error) {
  loadFull().logHookFault(error);
} finally {
  // Any exit code but 0 shows the user an error, or blocks the agent. An orderly shutdown would keep it waiting.
  process.exit(0);
}
