import { resolve } from 'node:path';
import {
  addRule,
  describeRule,
  dismissRule,
  editRule,
  listRules,
  pinRule,
  previewRuleSave,
  proposedTripwire,
  rulesText,
  saveRule,
  setTripwire,
} from '../../../anchor/edit-rules';
import { SurfError } from '../../../base/errors';
import { describeTripwire, isEmptyTripwire, proposeTripwire, type PinnedRule } from '../../../rules/rule';
import { warn, type Call } from '../call';
import { confirm } from '../confirm';
import { sessionOf } from '../session-choice';

const idOf = (call: Call): string => call.arguments[0] ?? '';
const scopeOf = (call: Call): PinnedRule['scope'] => (call.flag('this-session') ? 'session' : 'workspace');

function answerPinned(call: Call, rule: PinnedRule): void {
  const proposal = proposeTripwire(rule.text);
  const lines = [`Pinned for this ${rule.scope}: ${describeRule(rule)}`];
  if (rule.tripwire) lines.push(`Its tripwire watches ${describeTripwire(rule.tripwire)}.`);
  else if (!isEmptyTripwire(proposal))
    lines.push(`It has no tripwire. To watch ${describeTripwire(proposal)}: surf rules tripwire ${rule.id}`);
  call.answer(rule, lines.join('\n'));
}

/** Without a terminal the error carries the preview, so that it is seen before `--yes` is given. */
async function requireConsent(call: Call, preview: string): Promise<void> {
  if (call.flag('yes') || (await confirm(`${preview}\nGo ahead?`))) return;
  throw new SurfError(`${preview}\nNothing was changed. Confirm with --yes.`);
}

export async function runList(call: Call): Promise<void> {
  const rules = listRules(await sessionOf(call));
  if (rules.problem) warn(rules.problem);
  call.answer(rules, rulesText(rules));
}

export async function runRecite(call: Call): Promise<void> {
  const { recital } = listRules(await sessionOf(call));
  call.answer({ recital }, recital ?? 'No rule is in force.');
}

export async function runPin(call: Call): Promise<void> {
  answerPinned(call, pinRule(await sessionOf(call), idOf(call), scopeOf(call)));
}

export async function runAdd(call: Call): Promise<void> {
  answerPinned(call, addRule(await sessionOf(call), call.arguments.join(' '), scopeOf(call)));
}

export async function runEdit(call: Call): Promise<void> {
  answerPinned(call, editRule(await sessionOf(call), idOf(call), call.arguments.slice(1).join(' ')));
}

export async function runDismiss(call: Call): Promise<void> {
  const rule = dismissRule(await sessionOf(call), idOf(call));
  call.answer(rule, `Dismissed: ${rule.text}`);
}

export async function runSave(call: Call): Promise<void> {
  const view = await sessionOf(call);
  const given = call.text('file');
  const file = given === undefined ? undefined : resolve(given);
  const saving = previewRuleSave(view, idOf(call), file);
  if (saving.present) return call.answer({ ...saving, saved: false }, `${saving.name} already has this rule.`);
  const preview = `${saving.name} ${saving.creates ? 'will be created with' : 'will have'} this section:\n\n${saving.section}\n`;
  if (call.flag('dry-run')) return call.answer({ ...saving, saved: false }, preview);
  await requireConsent(call, preview);
  call.answer({ ...saveRule(view, idOf(call), file), saved: true }, `Added to ${saving.name}:\n${saving.line}`);
}

export async function runTripwire(call: Call): Promise<void> {
  const view = await sessionOf(call);
  if (call.flag('remove')) return answerPinned(call, setTripwire(view, idOf(call), null));
  const given = { paths: call.list('path'), commands: call.list('command') };
  if (!isEmptyTripwire(given)) return answerPinned(call, setTripwire(view, idOf(call), given));
  const proposal = proposedTripwire(view, idOf(call));
  if (isEmptyTripwire(proposal))
    throw new SurfError("The rule's words suggest nothing to watch. Give --path or --command.");
  await requireConsent(call, `The tripwire would watch ${describeTripwire(proposal)}.`);
  answerPinned(call, setTripwire(view, idOf(call), proposal));
}
