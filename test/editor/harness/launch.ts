import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const QUIET_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  'http.proxySupport': 'off',
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.enableExperiments': false,
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

/** What an editor keeps in a sandbox. Its debugging port appears in `debugPortFile`. */
export function editorPaths(editor, box) {
  const data = join(box.base, 'data');
  return {
    data,
    extensions: join(box.base, 'extensions'),
    log: join(box.base, 'editor.log'),
    debugPortFile: join(editor.browser ? join(box.base, 'browser') : data, 'DevToolsActivePort'),
  };
}

/** The start of a command that runs with loopback as its only network, where the system allows that. */
export function isolation() {
  const unshare = ['unshare', process.getuid?.() === 0 ? '-n' : '-rn'];
  const prefix = [...unshare, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  return spawnSync(prefix[0], [...prefix.slice(1), 'true']).status === 0 ? prefix : [];
}

/** Opens a folder or a workspace file in a real editor, with the sandbox's home and environment. */
export function launchEditor(editor, box, { open, trusted, vsix }) {
  const paths = editorPaths(editor, box);
  mkdirSync(join(paths.data, 'User'), { recursive: true });
  writeFileSync(join(paths.data, 'User/settings.json'), JSON.stringify(QUIET_SETTINGS, null, 2));
  const { DISPLAY, XAUTHORITY, SYSTEMROOT } = process.env;
  const env = { ...box.env, DISPLAY, XAUTHORITY, SYSTEMROOT, LANG: 'C.UTF-8', EXTENSIONS_GALLERY: '{}' };
  const folders = ['--user-data-dir', paths.data, '--extensions-dir', paths.extensions];
  const isolate = isolation();
  if (vsix) {
    const [program, ...args] = [...isolate, ...editor.cli, ...folders, '--install-extension', vsix];
    execFileSync(program, args, { env, stdio: 'pipe', timeout: 300_000 });
  }

  const flags = [...folders, '--disable-telemetry', ...(trusted ? ['--disable-workspace-trust'] : [])];
  const command = editor.browser ? inBrowser(editor, box, flags, open) : onDesktop(editor, flags, open);
  const [program, ...args] = [...isolate, ...command];
  const log = openSync(paths.log, 'a');
  const child = spawn(program, args, { cwd: box.base, env, detached: true, stdio: ['pipe', log, log] });
  closeSync(log);
  const ended = once(child, 'exit');
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const kill = () => hasEnded() || process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
  process.on('exit', kill);
  return {
    hasEnded,
    async close() {
      kill();
      process.off('exit', kill);
      await ended;
    },
  };
}

function onDesktop(editor, flags, open) {
  const quiet = [
    '--no-sandbox',
    '--disable-gpu-sandbox',
    '--disable-updates',
    '--skip-welcome',
    '--skip-release-notes',
  ];
  return [editor.program, ...flags, ...quiet, '--use-inmemory-secretstorage', '--remote-debugging-port=0', open];
}

function inBrowser(editor, box, flags, open) {
  const server = [...editor.cli, ...flags, '--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-update-check'];
  const browser = [
    editor.browser,
    `--user-data-dir=${join(box.base, 'browser')}`,
    '--headless',
    '--no-sandbox',
    '--no-first-run',
    '--remote-debugging-port=0',
    '--window-size=1400,1000',
    '--disable-gpu',
    '--disable-dev-shm-usage',
    '--disable-extensions',
    '--disable-crash-reporter',
    '--disable-component-update',
    '--disable-background-networking',
    '--disable-background-timer-throttling',
    '--disable-backgrounding-occluded-windows',
    '--disable-renderer-backgrounding',
    '--disable-hang-monitor',
    '--disable-popup-blocking',
  ];
  const query = new URLSearchParams({ [open.endsWith('.code-workspace') ? 'workspace' : 'folder']: open }).toString();
  return [process.execPath, join(__dirname, 'show-code-server.mjs'), JSON.stringify({ server, browser, query })];
}
