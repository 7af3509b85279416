// Showing, installing and removing the canary.
import { resolve } from 'node:path';
import { UsageError } from '../base/errors';
import { loadSettings } from '../base/settings';
import {
  addStandingCanary,
  faultInName,
  installCanary,
  rememberCanaryName,
  removeStandingCanary,
  suggestCanaryName,
} from '../health/canary';
import type { SessionView } from '../health/session-view';
import { gauges, WEAK_EVIDENCE } from '../health/status';
import { defineAction, type Context, type Result } from './action';
import { field, SESSION } from './input';
import { block, commandOffer, type Block } from './report';

const MEANING =
  'A canary tests whether the agent still follows your instructions: it starts each reply with your name, and you are warned when it forgets to.';

const INSTALL = defineAction({
  name: 'canary install',
  summary: 'Print the canary contract to send to the agent',
  input: {
    name: field.text('NAME', 'The name in the line; remembered the first time'),
    nameOnly: field.flag('The minimal form: the name alone'),
    standing: field.text('FILE', 'Write the standing form into this instruction file instead'),
    ...SESSION,
  },
  needsOnlySummary: true,
  writes: true,
  editor: { command: 'installCanary', title: 'Install Canary' },
  async run(
    { name, nameOnly, standing },
    context,
  ): Promise<Result<ReturnType<typeof installCanary | typeof addStandingCanary>>> {
    const choice = { name: await canaryName(name?.trim(), context), form: nameOnly ? 'name-only' : 'full' } as const;
    if (standing !== undefined) {
      const added = addStandingCanary(context.root, resolve(context.cwd, standing), choice);
      if (nameOnly) noteStandingName(choice.name, context);
      const headline = `Added the canary to ${added.file}.`;
      return { data: { ...choice, ...added }, report: { headline, blocks: block.lines([added.note]) } };
    }
    const view = await context.optionalSession();
    const data = installCanary(choice, view?.session.canary);
    // The contract alone goes to standard output, so that it can be piped to the clipboard.
    if (context.terminal?.isJson === false)
      context.warn(`send this to ${view ? `${view.agentName} (${view.title})` : 'the agent'}:`);
    return { data, report: { blocks: block.verbatim(data.contract) } };
  },
});

const REMOVE = defineAction({
  name: 'canary remove',
  summary: 'Take the standing canary out of an instruction file',
  input: { file: field.argument('FILE') },
  json: false,
  writes: true,
  editor: { command: 'removeStandingCanary', title: 'Remove Canary from Instruction File' },
  run({ file }, { root, cwd }) {
    const removed = removeStandingCanary(root, resolve(cwd, file));
    const headline = removed ? `Removed the canary from ${file}.` : `${file} has no canary.`;
    return { data: { removed }, report: { headline } };
  },
});

const SHOW = defineAction({
  name: 'canary show',
  input: { name: field.hidden<string>(), ...SESSION },
  chat: {
    name: 'canary',
    description: 'Have the agent start each reply with your name, and be warned when it forgets to',
    parse: (words) => ({ name: words || undefined }),
  },
  async run({ name }, context) {
    const view = await context.optionalSession();
    const state = view?.session.canary.state ?? 'absent';
    const reading = view ? (gauges(view).find(([label]) => label === 'Canary')?.[1] ?? 'unknown') : 'not installed';
    const blocks = [
      ...(state === 'alive' && name === undefined ? block.text(WEAK_EVIDENCE) : howToInstall(name, view)),
      ...block.offers(state === 'tripped' && { title: 'Get Back on Track', slash: 'recover' }),
    ];
    return { data: { state }, report: { headline: `Canary: ${reading}`, blocks } };
  },
});

export const CANARY_ACTIONS = [INSTALL, REMOVE, SHOW];

function howToInstall(typedName: string | undefined, view: SessionView | undefined): Block[] {
  const name = typedName ?? loadSettings().settings['canary.name'];
  const install = commandOffer('Install Canary', 'installCanary', ...(view ? [view.key] : []));
  if (typedName === undefined && faultInName(name)) {
    return [...block.text(MEANING), ...block.offers(install)];
  }
  const { contract } = installCanary({ name, form: 'full' }, view?.session.canary);
  return [
    ...block.text(`${MEANING} To install it, send this message to the agent:`),
    ...block.verbatim(contract),
    ...block.offers({ title: 'Copy Message', copy: contract }, install),
  ];
}

/** The given name, else the remembered one, else git's. One that the user chose is remembered the first time. */
async function canaryName(given: string | undefined, context: Context): Promise<string> {
  const { settings, problems } = loadSettings();
  const remembered = settings['canary.name'];
  if (remembered) return given ?? remembered;
  const suggested = given ?? (await suggestCanaryName(context.cwd));
  const asker = given === undefined && context.terminal?.canAsk ? context.terminal : undefined;
  const name = (await asker?.ask(`Your name for the canary${suggested ? ` [${suggested}]` : ''}:`)) || suggested;
  if (name === undefined) throw new UsageError('Git knows no name for you. Give one with --name NAME.');
  if ((asker || given !== undefined) && problems.length === 0) rememberCanaryName(name);
  return name;
}

/** No prompt asks for a standing name, so the setting is all that tells it from any other short line. */
function noteStandingName(name: string, context: Context): void {
  const { settings, problems } = loadSettings();
  if (!settings['canary.name'] && problems.length === 0) rememberCanaryName(name);
  else if (settings['canary.name'] !== name)
    context.warn(`This canary is checked only while the setting canary.name is "${name}".`);
}
