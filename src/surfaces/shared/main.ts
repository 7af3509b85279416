// One bundle for the surfaces that need nearly all of the code, so that it is shipped once. Each starts only its part.
import type { LoadTransfers } from '../hook/arrival';
import type * as Sdk from '../mcp/sdk';

export const runCommand = (): Promise<unknown> => import('../cli/all');
export const serveEditor = (): Promise<unknown> => import('../editor/worker/thread');
export const serveMcp = async (sdk: typeof Sdk): Promise<void> => (await import('../mcp/serve')).serve(sdk);
export const hookTransfers: LoadTransfers = () => import('../hook/transfers');
