// Installs the canary: its name, the message to send, and the standing form in an instruction file.
import { resolve } from 'node:path';
import { SurfError } from '../base/errors';
import { gitValue } from '../base/git';
import { saveUserSettings } from '../base/settings';
import { oneLine } from '../base/text';
import { writeMarkedBlock } from '../base/users-file';
import {
  canaryContract,
  nextGeneration,
  parseCanaryLine,
  STANDING_NOTE,
  standingContract,
  type Canary,
  type ContractRequest,
} from '../record/canary';

const BLOCK = 'canary';

export type CanaryChoice = Pick<ContractRequest, 'name' | 'form'>;

interface CanaryInstall extends ContractRequest {
  contract: string;
}

/** The first name that git knows the user by. */
export async function suggestCanaryName(folder: string): Promise<string | undefined> {
  const full = await gitValue(folder, 'config', 'user.name').catch(() => undefined);
  const [first = ''] = oneLine(full ?? '').split(' ');
  return faultInName(first) ? undefined : first;
}

/** Why a line with this name could not be read back. */
export function faultInName(name: string): string | undefined {
  const readsBack = name.length <= 40 && parseCanaryLine(`${name} · t1 · ctx ok`)?.name === name;
  return readsBack
    ? undefined
    : 'A name starts with a letter, and has up to 40 letters, digits, spaces, dots or hyphens.';
}

export function rememberCanaryName(name: string): void {
  saveUserSettings({ 'canary.name': checked(name) });
}

/** The message to send. Over any earlier canary it takes the next generation, or its `t1` would read as a reset. */
export function installCanary({ name, form }: CanaryChoice, current?: Canary): CanaryInstall {
  const request = { name: checked(name), form, generation: current ? nextGeneration(current) : 1 };
  return { ...request, contract: canaryContract(request) };
}

/** The block that `addStandingCanary` writes, for a preview. */
export function standingCanary({ name, form }: CanaryChoice): string {
  return standingContract({ name: checked(name), form, generation: 1 });
}

/** Puts the standing form into an instruction file of the workspace, in place of an earlier one. */
export function addStandingCanary(root: string, file: string, choice: CanaryChoice): { file: string; note: string } {
  writeMarkedBlock(root, file, BLOCK, standingCanary(choice));
  return { file: resolve(root, file), note: STANDING_NOTE };
}

/** False when the file had none. */
export function removeStandingCanary(root: string, file: string): boolean {
  return writeMarkedBlock(root, file, BLOCK, null);
}

function checked(name: string): string {
  const fault = faultInName(name);
  if (fault) throw new SurfError(`"${name}" cannot be a canary's name. ${fault}`);
  return name;
}
