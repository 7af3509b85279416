// `surf statusline`. An agent runs it after every message, so it starts as the hook does, from the hook's bundles.
import { attempt } from '../../base/errors';
import { asObject, parseJson } from '../../base/json';
import { loadAgent, loadFull, print, readInput } from '../hook/process';
import { quickLine } from './quick';

try {
  const input = readInput();
  // The full look meets any fault of the quick one again, and logs it.
  print(`${attempt(() => quickLine(asObject(parseJson(input)), loadAgent)) ?? loadFull().fullLine(input)}\n`);
} catch {
  attempt(() => print('ctx ?\n'));
} finally {
  // With any other exit code, the agent would drop the line.
  process.exit(0);
}
