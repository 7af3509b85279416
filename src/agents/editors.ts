// Where VS Code and its forks keep their data.
import { resolvePath } from '../base/paths';
import type { Machine } from './agent';

/** The folder that holds one for each editor, such as `Code`. */
export function editorsFolder({ platform, home, env }: Machine): string {
  const usual = {
    linux: env.XDG_CONFIG_HOME || resolvePath(home, '.config'),
    darwin: resolvePath(home, 'Library/Application Support'),
    win32: env.APPDATA || resolvePath(home, 'AppData/Roaming'),
  }[platform];
  return env.VSCODE_APPDATA || usual;
}
