import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliArgsFromVSCodeExecutablePath } from '@vscode/test-electron';
import which from 'which';
import { testCache } from '../../support/sandbox';

// An editor is { name, cli, program } for the desktop, or { name, cli, browser } for code-server.
// `cli` is its command line, as a list of arguments.

const DESKTOP_VERSION = '1.114.0';
const CODE_SERVER_VERSION = '4.114.0';
const INSTALL_DEADLINE = 600_000;

export class NoEditor extends Error {}

const onPath = (...names) => names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

/** Desktop VS Code where it can be downloaded and shown, else code-server. */
export async function findEditor() {
  const causes = [];
  for (const find of [desktopEditor, condaCodeServer]) {
    try {
      return await find();
    } catch (error) {
      causes.push(`  ${error.message}`);
    }
  }
  throw new NoEditor(`No editor can be had:\n${causes.join('\n')}`);
}

export async function desktopEditor(version = DESKTOP_VERSION) {
  if (process.platform === 'linux' && !process.env.DISPLAY) throw new Error('Desktop VS Code needs a display.');
  const downloaded = testCache(`vscode-${version}.downloaded`);
  if (!existsSync(downloaded)) {
    // The download retries for minutes where there is no network, so ask once, briefly.
    const releases = 'https://update.code.visualstudio.com/api/releases/stable';
    const answer = await fetch(releases, { signal: AbortSignal.timeout(5000) }).catch(() => undefined);
    if (!answer?.ok) throw new Error('Desktop VS Code cannot be downloaded.');
  }
  const program = await downloadAndUnzipVSCode({ version, cachePath: testCache('vscode'), timeout: 30_000 });
  writeFileSync(downloaded, '');
  const cli = resolveCliArgsFromVSCodeExecutablePath(program, { reuseMachineInstall: true });
  return { name: `VS Code ${version}`, cli, program };
}

/** A code-server that is installed already: `cli` starts it. */
export function codeServer(name, cli) {
  const browser = onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!browser) throw new Error('code-server needs Chromium on the PATH (apt-get install chromium).');
  return { name, cli, browser };
}

export function condaCodeServer(version = CODE_SERVER_VERSION) {
  const prefix = testCache(`code-server-${version}`);
  // The package's own launcher takes whichever Node is on the PATH, and splits arguments at spaces.
  const cli = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  const editor = codeServer(`code-server ${version}`, cli);
  installOnce(prefix, `code-server=${version}`);
  return editor;
}

/** Leaves a finished install alone, and begins again with one that was cut off. */
export function installOnce(prefix, spec, options = []) {
  const installed = join(prefix, '.installed');
  if (existsSync(installed)) return;
  installFromCondaForge(prefix, spec, options);
  writeFileSync(installed, '');
}

export function installFromCondaForge(prefix, spec, options = []) {
  const micromamba = onPath('micromamba');
  if (!micromamba) throw new Error(`Installing ${spec} needs micromamba on the PATH.`);
  console.log(`Installing ${spec} from conda-forge into ${prefix}`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', spec];
  let cause;
  for (let attempt = 0; attempt < 3; attempt++) {
    rmSync(prefix, { recursive: true, force: true });
    const { status, stderr, error } = spawnSync(micromamba, [...args, ...options], {
      encoding: 'utf8',
      timeout: INSTALL_DEADLINE,
    });
    if (status === 0) return;
    cause = error?.message ?? stderr.trim();
    if (error) break;
  }
  throw new Error(`micromamba could not install ${spec}: ${cause}`);
}
