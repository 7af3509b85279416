import { resolve } from 'node:path';
import { UsageError } from '../../../base/errors';
import { loadSettings } from '../../../base/settings';
import {
  addStandingCanary,
  installCanary,
  rememberCanaryName,
  removeStandingCanary,
  suggestCanaryName,
} from '../../../health/canary';
import { say, warn, type Call } from '../call';
import { ask, canAsk } from '../confirm';
import { optionalSessionOf, rootOf } from '../session-choice';

export async function runInstall(call: Call): Promise<void> {
  const choice = { name: await nameFor(call), form: call.flag('name-only') ? 'name-only' : 'full' } as const;
  const standing = call.text('standing');
  if (standing !== undefined) {
    const added = addStandingCanary(rootOf(), resolve(standing), choice);
    if (choice.form === 'name-only') noteStandingName(choice.name);
    return call.answer({ ...choice, ...added }, `Added the standing canary to ${added.file}.\n${added.note}`);
  }
  const view = await optionalSessionOf(call);
  const install = installCanary(choice, view?.session.canary);
  // The contract alone goes to standard output, so that it can be piped to the clipboard.
  if (!call.flag('json')) warn(`send this to ${view ? `${view.agentName} (${view.title})` : 'the agent'}:`);
  call.answer(install, install.contract);
}

/** No prompt asks for a standing name, so the setting is all that tells it from any other short line. */
function noteStandingName(name: string): void {
  const { settings, problems } = loadSettings();
  if (!settings['canary.name'] && problems.length === 0) rememberCanaryName(name);
  else if (settings['canary.name'] !== name)
    warn(`This canary is checked only while the setting canary.name is "${name}".`);
}

export function runRemove({ arguments: [file = ''] }: Call): void {
  const removed = removeStandingCanary(rootOf(), resolve(file));
  say(removed ? `Removed the standing canary from ${file}.` : `${file} has no standing canary.`);
}

async function nameFor(call: Call): Promise<string> {
  const { settings, problems } = loadSettings();
  const remembered = settings['canary.name'];
  const given = call.text('name')?.trim();
  if (remembered) return given ?? remembered;
  const suggested = given ?? (await suggestCanaryName(process.cwd()));
  const isAsked = given === undefined && canAsk();
  const name = (isAsked && (await ask(`Your name for the canary${suggested ? ` [${suggested}]` : ''}:`))) || suggested;
  if (name === undefined) throw new UsageError('Git knows no name for you. Give one with --name NAME.');
  if ((isAsked || given !== undefined) && problems.length === 0) rememberCanaryName(name);
  return name;
}
