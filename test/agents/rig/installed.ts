import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { testCache } from '../../support/sandbox';

const PINS = join(__dirname, '../clients');
const PROGRAMS = ['claude', 'codex', 'copilot', 'gemini', 'opencode'];

/** Named after the lock file, so that new pins never meet an old install. */
export function clientsFolder(...parts) {
  const pins = createHash('sha256').update(readFileSync(join(PINS, 'package-lock.json')));
  return testCache(`agents-${pins.digest('hex').slice(0, 12)}`, ...parts);
}

export const clientsBin = () => clientsFolder('node_modules', '.bin');

/** The folder appears whole or not at all, so runs can share a cache. */
export function installClients() {
  if (existsSync(clientsFolder())) return;
  console.log('Installing the agents’ clients…');
  const draft = mkdtempSync(testCache('agents-draft-'));
  try {
    cpSync(PINS, draft, { recursive: true });
    // npm passes over an optional package that fails to download, and the native programs are such packages.
    const fault = [1, 2, 3].reduce((earlier) => earlier && faultOfInstall(draft), 'not tried');
    if (fault) throw new Error(`Cannot install the clients: ${fault}`);
    if (!existsSync(clientsFolder())) renameSync(draft, clientsFolder());
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function faultOfInstall(folder) {
  const modules = join(folder, 'node_modules');
  const steps = [
    ['npm', 'ci', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', folder],
    // It puts Claude Code's native program in place.
    [process.execPath, join(modules, '@anthropic-ai/claude-code/install.cjs')],
  ];
  for (const [program, ...args] of steps) {
    const { status, stderr, error } = spawnSync(program, args, { cwd: folder, encoding: 'utf8' });
    if (status !== 0) return error?.message ?? stderr;
  }
  // OpenCode's install script does just this, but also starts the client, with the network and the real home.
  const [native, launcher] = [`opencode-linux-${process.arch}/bin/opencode`, 'opencode-ai/bin/opencode.exe'];
  if (!existsSync(join(modules, native))) return `${native} is missing`;
  renameSync(join(modules, native), join(modules, launcher));
  const natives = ['@anthropic-ai/claude-code', '@openai/codex', '@github/copilot'];
  const wanted = [...PROGRAMS.map((name) => `.bin/${name}`), ...natives.map((name) => `${name}-linux-${process.arch}`)];
  const missing = wanted.find((path) => !existsSync(join(modules, path)));
  return missing && `${missing} is missing`;
}
