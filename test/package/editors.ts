import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeServer, desktopEditor, installFromCondaForge, NoEditor } from '../editor/harness/editors';
import { testCache } from '../support/sandbox';
import { run, withRetries } from './commands';

// conda-forge has neither release of code-server, so they come from npm, and only their Node from conda-forge.
// No install script runs and nothing is compiled. The editor then has no terminals or log files, and needs none here.

export const OLDEST = {
  vscode: '1.105.1',
  codeServer: '4.105.1',
  node: '22.22',
  /** By folder: what would be fetched from GitHub, and the release that has its binaries in the registry instead. */
  replaced: { '.': { argon2: '0.44.0' }, 'lib/vscode': { '@parcel/watcher': '2.5.1' } },
};
export const NEWEST = { vscode: '1.139.1', codeServer: '4.139.1', node: '24.16', replaced: {} };

/** Desktop VS Code where it can be downloaded and shown, else code-server. */
export async function editorOf(release) {
  try {
    return await desktopEditor(release.vscode);
  } catch {
    return npmCodeServer(release);
  }
}

async function npmCodeServer(release) {
  const folder = testCache(`npm-code-server-${release.codeServer}`);
  const [node, app, installed] = ['node', 'app', '.installed'].map((name) => join(folder, name));
  let editor;
  try {
    editor = codeServer(`code-server ${release.codeServer}`, [join(node, 'bin/node'), join(app, 'out/node/entry.js')]);
    if (existsSync(installed)) return editor;
    installFromCondaForge(node, `nodejs=${release.node}`);
  } catch (error) {
    throw new NoEditor(`VS Code ${release.vscode} cannot be had: ${error.message}`);
  }
  console.log(`Installing ${editor.name} from npm into ${app}`);
  await withRetries(() => installApp(app, release));
  writeFileSync(installed, '');
  return editor;
}

async function installApp(app, { codeServer: version, replaced }) {
  rmSync(app, { recursive: true, force: true });
  mkdirSync(app);
  await run('npm', ['pack', `code-server@${version}`, '--prefix', app, '--pack-destination', app], { cwd: app });
  const archive = join(app, `code-server-${version}.tgz`);
  await run('tar', ['xzf', archive, '--strip-components=1'], { cwd: app });
  rmSync(archive);
  for (const part of ['.', 'lib/vscode']) {
    const folder = join(app, part);
    replaceDependencies(folder, replaced[part] ?? {});
    const flags = ['--omit=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
    await run('npm', ['install', '--prefix', folder, ...flags], { cwd: folder });
  }
}

/** Everything else stays as the release's shrinkwrap pins it. */
function replaceDependencies(folder, versions) {
  editJson(join(folder, 'package.json'), ({ dependencies }) => Object.assign(dependencies, versions));
  editJson(join(folder, 'npm-shrinkwrap.json'), ({ packages }) => {
    for (const name of Object.keys(versions)) delete packages[`node_modules/${name}`];
  });
}

function editJson(file, change) {
  const value = JSON.parse(readFileSync(file, 'utf8'));
  change(value);
  writeFileSync(file, JSON.stringify(value));
}
