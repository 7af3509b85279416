// Serves on standard input and output.
import { PassThrough } from 'node:stream';
import { describeError } from '../../base/errors';
import { logFault } from '../../base/home';
import { oneAtATime, SECOND } from '../../base/time';
import { settleIfAwaited } from '../../transfer/settle';
import type * as Sdk from './sdk';
import { createServer } from './server';
import { findDataFolderOfPlugin, servedWorkspaces } from './workspace';

const LOOK_EVERY = 5 * SECOND;

export function serve(sdk: typeof Sdk): void {
  findDataFolderOfPlugin();

  // The transport would drop the answers that are still owed when its input ends. The process ends once they are given.
  const transport = new sdk.StdioServerTransport(process.stdin.pipe(new PassThrough(), { end: false }));

  sdk.serveStdio(() => createServer(sdk), { transport, onerror: (error) => logFault('mcp', describeError(error)) });

  // With no editor open, nothing else would see a pasted packet's verdict and consume its handoff.
  const settle = oneAtATime(async () => {
    for (const root of servedWorkspaces()) await settleIfAwaited(root);
  });
  const look = (): void => void settle().catch((error: unknown) => logFault('mcp', describeError(error)));
  setInterval(look, LOOK_EVERY).unref();
  process.stdin.once('end', look);
}
