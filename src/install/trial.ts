// Starts the hook and the server as an agent would, to see that they answer.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SERVER_NAME } from '../agents/agent';
import { causeOf } from '../base/errors';
import { thisMachine } from '../base/home';
import { childEnvironment } from '../base/programs';
import { clip, oneLine } from '../base/text';
import { SECOND } from '../base/time';
import { redact } from '../secrets/redact';
import { launcherPath, startCommand, TRIAL } from './launchers';

const PATIENCE = 30 * SECOND;
const GREETING = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'surf-doctor', version: '1' } },
};

/** Why the launchers, or those of the plugin in that folder, do not work. Undefined when they do. */
export function faultInTrial(plugin?: string): string | undefined {
  const { platform } = thisMachine();
  const script = plugin && join(plugin, 'scripts', platform === 'win32' ? 'start.cmd' : 'start');
  function tryPart(part: 'hook' | 'mcp', words: string[], input: string): string | undefined {
    const path = script ?? launcherPath(`surf-${part}`, platform);
    const { command, args } = startCommand(path, platform);
    const { stdout, stderr, status, error } = spawnSync(command, [...args, ...(script ? [part] : []), ...words], {
      input,
      cwd: homedir(),
      env: childEnvironment(),
      encoding: 'utf8',
      timeout: PATIENCE,
      windowsHide: true,
    });
    if (status === 0 && stdout.includes(`"name":"${SERVER_NAME}"`)) return undefined;
    // A script that ends before it has read its input has started all the same.
    const cause = status === null && error ? causeOf(error) : lastError(stderr) || 'it gives no answer';
    return `${path} does not start ${part === 'hook' ? 'the hook' : 'the MCP server'}: ${cause.replace(/\.$/, '')}.`;
  }
  // The server comes first, because it says what is wrong where the hook stays silent.
  return tryPart('mcp', [], `${JSON.stringify(GREETING)}\n`) ?? tryPart('hook', [TRIAL], '{}');
}

/** Node prints a source line and a stack around its error. */
function lastError(stderr: string): string {
  return clip(oneLine(redact(/^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.slice(-1000))), 200);
}
